use expect_test::expect;

use crate::{check_edges, check_outline};

#[test]
fn definitions_of_every_form() {
    check_outline(
        r#"
//- Kite.swift
let breeze = 3
protocol Flying {
    associatedtype Tail
    var height: Int { get }
    func rise()
}
actor Kite {
    var string = 0, knots = 1
    init() {}
    deinit {}
    subscript(knot: Int) -> Int { knot }
}
extension Kite {
    enum Shape { case box, delta(span: Int) }
    var height: Int {
        func guess() -> Int { 1 }
        return guess()
    }
    static func == (a: Kite, b: Kite) -> Bool { true }
}
"#,
        expect![[r#"
            Kite.swift:1-1 constant breeze
            Kite.swift:2-6 interface Flying
            Kite.swift:3-3 type Flying.Tail
            Kite.swift:4-4 property Flying.height
            Kite.swift:5-5 method Flying.rise
            Kite.swift:7-12 class Kite
            Kite.swift:8-8 field Kite.string
            Kite.swift:8-8 field Kite.knots
            Kite.swift:9-9 constructor Kite.init
            Kite.swift:10-10 method Kite.deinit
            Kite.swift:11-11 method Kite.subscript
            Kite.swift:14-14 enum Kite.Shape
            Kite.swift:14-14 variant Shape.box
            Kite.swift:14-14 variant Shape.delta
            Kite.swift:15-18 property Kite.height
            Kite.swift:16-16 function height.guess
            Kite.swift:19-19 method Kite.==
        "#]],
    );
}

#[test]
fn labels_static_members_and_extensions() {
    check_edges(
        r#"
//- Sources/Inn/Door.swift
protocol Lockable {}
extension Lockable {
    func lock() {}
}
struct Safe {
    private func lock() {}
}
extension URL {
    func lock() {}
}
//- Sources/Inn/Inn.swift
final class Inn: Lockable {
    static let main = Inn()
    var annex = Inn()
    static func book(room: Int) {}
    static func book(table: Int, late: Bool = false) {}
    func close() {
        lock()
        Inn.main.annex.close()
        Self.book(table: 1)
        URL(string: "").lock()
    }
}
"#,
        expect![[r#"
            Sources/Inn/Inn.swift:2 -> Sources/Inn/Inn.swift:1 Inn (exact construction)
            Sources/Inn/Inn.swift:3 -> Sources/Inn/Inn.swift:1 Inn (exact construction)
            Sources/Inn/Inn.swift:7 -> Sources/Inn/Door.swift:3 Lockable.lock (exact call)
            Sources/Inn/Inn.swift:8 -> Sources/Inn/Inn.swift:6 Inn.close (inferred call)
            Sources/Inn/Inn.swift:9 -> Sources/Inn/Inn.swift:5 Inn.book (exact call)
            Sources/Inn/Inn.swift:10 -> Sources/Inn/Door.swift:9 URL.lock (inferred call)
        "#]],
    );
}

#[test]
fn a_module_prefers_its_own_definitions() {
    check_edges(
        r#"
//- Sources/North/Wind.swift
public func blow() {}
//- Sources/South/Deep/Wind.swift
func blow() {}
//- Sources/South/Sail.swift
import North
func sail() {
    blow()
    fake()
}
//- Tests/SouthTests/Fake.swift
func fake() {}
"#,
        expect![[r#"
            Sources/South/Sail.swift:3 -> Sources/South/Deep/Wind.swift:1 blow (exact call)
        "#]],
    );
}

#[test]
fn bindings_patterns_and_closures() {
    check_edges(
        r#"
//- Post.swift
struct Card { func send() -> Int { 0 } }
struct Parcel { func send() -> Int { 0 } }
enum Mail { case card(Card), parcel(weight: Int, Parcel) }
func wrap(_ size: Int, then done: (Result<Parcel, Error>) -> Void) {}
func post(mail: Mail, cards: [Card], spare: Parcel?) {
    switch mail {
    case .card(let item): item.send()
    case let .parcel(_, item): item.send()
    }
    guard let spare, let card = cards.first else { return }
    let total = 1 + spare.send() + card.send()
    cards.forEach { $0.send() }
    wrap(1) { result in
        if case .success(let parcel) = result { parcel.send() }
    }
}
"#,
        expect![[r#"
            Post.swift:7 -> Post.swift:1 Card.send (inferred call)
            Post.swift:8 -> Post.swift:2 Parcel.send (inferred call)
            Post.swift:11 -> Post.swift:2 Parcel.send (inferred call)
            Post.swift:11 -> Post.swift:1 Card.send (inferred call)
            Post.swift:12 -> Post.swift:1 Card.send (inferred call)
            Post.swift:13 -> Post.swift:4 wrap (exact call)
            Post.swift:14 -> Post.swift:2 Parcel.send (inferred call)
        "#]],
    );
}

#[test]
fn a_leading_dot_takes_the_expected_type() {
    check_edges(
        r#"
//- Paint.swift
struct Tint {
    init(hue: Int) {}
    static func mixed() -> Tint { .init(hue: 1) }
}
struct Gloss {
    static func mixed() -> Gloss { fatalError() }
}
func paint(tint: Tint, gloss: Gloss) {
    paint(tint: .mixed(), gloss: .mixed())
    let next: Gloss = .mixed()
}
"#,
        expect![[r#"
            Paint.swift:3 -> Paint.swift:2 Tint.init (inferred call)
            Paint.swift:9 -> Paint.swift:8 paint (exact call)
            Paint.swift:9 -> Paint.swift:3 Tint.mixed (inferred call)
            Paint.swift:9 -> Paint.swift:6 Gloss.mixed (inferred call)
            Paint.swift:10 -> Paint.swift:6 Gloss.mixed (inferred call)
        "#]],
    );
}

#[test]
fn a_leading_dot_picks_the_overload() {
    check_edges(
        r#"
//- Trip.swift
struct Rail { static func night() -> Rail { fatalError() } }
struct Road { static func scenic() -> Road { fatalError() } }
struct Plan { var road: Road { fatalError() } }
func go(_ way: Rail) {}
func go(_ way: @autoclosure () -> Road) {}
func leave(plans: [Plan]) -> Result<Void, Error> {
    go(.scenic())
    go(plans.map(\.road)[0])
    return .success(())
}
"#,
        expect![[r#"
            Trip.swift:7 -> Trip.swift:5 go (exact call)
            Trip.swift:7 -> Trip.swift:2 Road.scenic (inferred call)
            Trip.swift:8 -> Trip.swift:5 go (exact call)
            Trip.swift:8 -> Trip.swift:3 Plan.road (dispatch implied)
        "#]],
    );
}

#[test]
fn a_call_through_a_protocol_reaches_its_witnesses() {
    check_edges(
        r#"
//- Bells.swift
protocol Ringing { func ring() }
extension Ringing { func ring() {} }
struct Gong: Ringing { func ring() {} }
struct Chime: Ringing {}
func sound(bell: any Ringing) {
    bell.ring()
    Chime.init().ring()
    let gongs = [Gong]()
    gongs[0].ring()
}
"#,
        expect![[r#"
            Bells.swift:6 -> Bells.swift:1 Ringing.ring (inferred call)
            Bells.swift:6 -> Bells.swift:2 Ringing.ring (dispatch override)
            Bells.swift:6 -> Bells.swift:3 Gong.ring (dispatch override)
            Bells.swift:7 -> Bells.swift:4 Chime (exact construction)
            Bells.swift:7 -> Bells.swift:2 Ringing.ring (inferred call)
            Bells.swift:9 -> Bells.swift:3 Gong.ring (inferred call)
        "#]],
    );
}

#[test]
fn what_cannot_be_overridden_is_not_dispatched() {
    check_edges(
        r#"
//- a.swift
class B {
  private func setup() {}
  func go() { setup() }
}
class D : B {
  private func setup() {}
}
"#,
        expect![[r#"
            a.swift:3 -> a.swift:2 B.setup (exact call)
        "#]],
    );
}

#[test]
fn all_cases_and_a_constrained_element() {
    check_edges(
        r#"
//- a.swift
struct User { func save() {} }
enum Color: CaseIterable { case red
  func save() {} }
extension Array where Element == User {
  func all() { for u in self { u.save() } }
}
func f() { for c in Color.allCases { c.save() } }
"#,
        expect![[r#"
            a.swift:5 -> a.swift:1 User.save (inferred call)
            a.swift:7 -> a.swift:3 Color.save (inferred call)
        "#]],
    );
}
