//! Objective-C: messages, and calls to and from C and Swift.

use expect_test::expect;

use crate::check_edges;

#[test]
fn messages_go_by_type_and_selector() {
    check_edges(
        r##"
//- Oven.h
#import <Foundation/Foundation.h>
NS_ASSUME_NONNULL_BEGIN
typedef NS_ENUM(NSInteger, Heat) { HeatLow };
@protocol Timed
- (void)ring;
@end
@interface Oven : NSObject <Timed>
@property (nonatomic) id<Timed> timer;
- (void)bake:(int)count;
- (void)bake:(int)count at:(Heat)heat NS_SWIFT_NAME(bake(_:at:));
@end
int weigh(void);
NS_ASSUME_NONNULL_END
//- Oven.m
#import "Oven.h"
#import "Shop-Swift.h"
@implementation Oven
- (void)ring { [[[Till alloc] init] open]; [Till close]; }
- (void)bake:(int)count { [self bake:weigh() at:HeatLow]; }
- (void)bake:(int)count at:(Heat)heat { [_timer ring]; }
int weigh(void) { return 1; }
@end
@implementation Oven (Cleaning)
+ (void)wipe { [[[Oven alloc] init] bake:1]; [[Oven new] ring]; }
@end
//- Till.swift
class Till: NSObject {
    func open() { Oven().bake(weigh(), at: 1) }
    static func close() {}
}
"##,
        expect![[r#"
            Oven.m:4 -> Till.swift:2 Till.open (inferred call)
            Oven.m:4 -> Till.swift:3 Till.close (exact call)
            Oven.m:5 -> Oven.m:6 Oven.bake (inferred call)
            Oven.m:5 -> Oven.m:7 weigh (exact call)
            Oven.m:6 -> Oven.h:5 Timed.ring (inferred call)
            Oven.m:6 -> Oven.m:4 Oven.ring (dispatch override)
            Oven.m:10 -> Oven.m:5 Oven.bake (inferred call)
            Oven.m:10 -> Oven.m:4 Oven.ring (inferred call)
            Till.swift:2 -> Oven.h:7 Oven (exact construction)
            Till.swift:2 -> Oven.m:6 Oven.bake (inferred call)
            Till.swift:2 -> Oven.m:7 weigh (exact call)
        "#]],
    );
}

#[test]
fn a_category_reaches_the_subclasses_of_a_class_from_outside() {
    check_edges(
        r##"
//- a.m
#if SHOP_MAC
#ifndef UIView
#define UIView NSView
#endif
#endif
@implementation UIView (Shop)
+ (void)shop_reset {}
- (void)shop_fade { [[self class] shop_reset]; }
@end
void run(UIButton *button) { [button shop_fade]; }
"##,
        expect![[r#"
            a.m:8 -> a.m:7 UIView.shop_reset (exact call)
            a.m:10 -> a.m:8 UIView.shop_fade (inferred call)
        "#]],
    );
}
