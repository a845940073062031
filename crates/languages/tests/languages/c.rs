use expect_test::expect;

use crate::{check_edges, check_outline};

#[test]
fn definitions_of_every_form() {
    check_outline(
        r#"
//- shapes.c
#define LIMIT 4
#define TWICE(x) \
    ((x) * 2)
typedef struct { int x, *y; } point;
typedef struct node node;
struct node {
    union { int leaf; node *next; };
    void (*visit)(node *);
};
enum color { RED, GREEN };
typedef int (*compare)(int, int);
static int counts[LIMIT];
int area(point *p);
char *name(void) { int local; }
int old(a) int a; { return a; }
"#,
        expect![[r#"
            shapes.c:1-1 constant LIMIT
            shapes.c:2-3 macro TWICE
            shapes.c:4-4 struct point
            shapes.c:4-4 field point.x
            shapes.c:4-4 field point.y
            shapes.c:6-9 struct node
            shapes.c:7-7 field node.leaf
            shapes.c:7-7 field node.next
            shapes.c:8-8 field node.visit
            shapes.c:10-10 enum color
            shapes.c:10-10 variant color.RED
            shapes.c:10-10 variant color.GREEN
            shapes.c:11-11 type compare
            shapes.c:12-12 variable counts
            shapes.c:13-13 function area
            shapes.c:14-14 function name
            shapes.c:15-15 function old
        "#]],
    );
}

#[test]
fn macros_around_definitions_hide_none() {
    check_outline(
        r#"
//- odd.c
COLD word_t first(NOTHING) { return 0; }
static noinline int __init second(char __user *buffer) __acquires(lock) { return 0; }
EXPORT(point *) third(void) { return 0; }
__printf(1, 2) void fourth(const char *format, ...) {}
UNUSED(static void fifth(void)) {}
REGISTER(first)
int table[4] __read_mostly;
static DEFINE_LOCK(table_lock);
struct ALIGNED packet { group(header, int from; int to;); } __packed;
typedef int (WINAPI *callback)(int);
HANDLER2(sixth, int, code, char *, text)
{
}
"#,
        expect![[r#"
            odd.c:1-1 function first
            odd.c:2-2 function second
            odd.c:3-3 function third
            odd.c:4-4 function fourth
            odd.c:5-5 function fifth
            odd.c:7-7 variable table
            odd.c:8-8 variable table_lock
            odd.c:9-9 struct packet
            odd.c:9-9 field packet.from
            odd.c:9-9 field packet.to
            odd.c:10-10 type callback
            odd.c:11-13 function sixth
        "#]],
    );
}

#[test]
fn a_call_goes_to_the_body_that_the_linker_would_take() {
    check_edges(
        r#"
//- include/lib/door.h
void open_door(void);
static inline void knock(void) {}
//- src/door.c
#include <lib/door.h>
static void creak(void) {}
void open_door(void) { creak(); }
//- src/main.c
#include "lib/door.h"
static void creak(void);
int main(void) {
    open_door();
    knock();
    creak();
    whistle();
    poll();
}
static void creak(void) {}
//- src/other.c
static void whistle(void) {}
//- compat/poll.h
int poll(void);
//- compat/poll.c
#include "poll.h"
int poll(void) { return 0; }
"#,
        expect![[r#"
            src/door.c:3 -> src/door.c:2 creak (exact call)
            src/main.c:4 -> src/door.c:3 open_door (exact call)
            src/main.c:5 -> include/lib/door.h:2 knock (exact call)
            src/main.c:6 -> src/main.c:10 creak (exact call)
        "#]],
    );
}

#[test]
fn every_branch_is_read() {
    check_edges(
        r#"
//- a.h
#ifndef A_H
#define A_H
#ifdef WITH_LOG
void note(void);
#else
static inline void note(void) {}
#endif
#endif
//- log.c
void note(void) {}
//- a.c
#include "a.h"
#ifdef _WIN32
static void nap(void) { note(); }
#else
static void nap(void) {}
#endif
#if 0
It's prose { here.
#endif
void run(int a) {
#if FAST
    if (a) {
#else
    if (!a) {
#endif
        nap();
    }
}
void after(void) { run(1); }
"#,
        expect![[r#"
            a.c:3 -> log.c:1 note (exact call)
            a.c:16 -> a.c:5 nap (exact call)
            a.c:19 -> a.c:10 run (exact call)
        "#]],
    );
}

#[test]
fn macros_call_and_are_called() {
    check_edges(
        r#"
//- a.c
void visit(int);
void visit(int item) {}
#define for_each(item, list) for (item = 0; item < list; item++)
#define VISIT_ALL(list) visit(list)
void run(int list) {
    int item;
    for_each(item, list) {
        visit(owner_of(item, struct node, link));
    }
    VISIT_ALL(list);
}
"#,
        expect![[r#"
            a.c:4 -> a.c:2 visit (exact call)
            a.c:7 -> a.c:3 for_each (exact call)
            a.c:8 -> a.c:2 visit (exact call)
            a.c:10 -> a.c:4 VISIT_ALL (exact call)
        "#]],
    );
}

#[test]
fn a_function_pointer_dispatches_to_what_is_stored_in_it() {
    check_edges(
        r#"
//- ops.h
struct ops { int (*read)(void); };
struct other { int (*read)(void); };
struct device { const struct ops *ops; };
//- disk.c
#include "ops.h"
static int disk_read(void) { return 0; }
static int tape_read(void) { return 0; }
static int stray_read(void) { return 0; }
const struct ops disk = { .read = disk_read };
const struct other stray = { .read = stray_read };
void setup(struct ops *ops) { ops->read = &tape_read; }
//- core.c
#include "ops.h"
int fetch(struct device *device) { return device->ops->read(); }
"#,
        expect![[r#"
            core.c:2 -> ops.h:1 ops.read (inferred call)
            core.c:2 -> disk.c:2 disk_read (dispatch callback)
            core.c:2 -> disk.c:3 tape_read (dispatch callback)
            disk.c:5 -> disk.c:2 disk_read (dispatch callback)
            disk.c:6 -> disk.c:4 stray_read (dispatch callback)
            disk.c:7 -> disk.c:3 tape_read (dispatch callback)
        "#]],
    );
}

#[test]
fn macros_that_stand_for_members_hide_no_others() {
    check_outline(
        r#"
//- a.h
enum code {
    EACH_CODE(NAME)
    LAST_CODE = LIMIT(1)
};
struct handle {
    COMMON_FIELDS
    int own;
    PRIVATE_FIELDS
};
struct bare { COMMON_FIELDS };
"#,
        expect![[r#"
            a.h:1-4 enum code
            a.h:3-3 variant code.LAST_CODE
            a.h:5-9 struct handle
            a.h:7-7 field handle.own
            a.h:10-10 struct bare
        "#]],
    );
}

#[test]
fn a_local_function_pointer() {
    check_edges(
        r#"
//- a.c
int real(int x) { return x; }
void z(void) {
  int (*fp)(int) = real;
  fp(1);
}
void changed(int (*other)(int)) {
  int (*fp)(int) = real;
  fp = other;
  fp(1);
}
"#,
        expect![[r#"
            a.c:3 -> a.c:1 real (dispatch callback)
            a.c:4 -> a.c:1 real (dispatch callback)
            a.c:7 -> a.c:1 real (dispatch callback)
        "#]],
    );
}

#[test]
fn another_systems_definitions_come_last_and_its_stand_ins_not_at_all() {
    check_edges(
        r##"
//- port.h
int tick(void);
#ifdef _WIN32
#define getpid _getpid
#endif
//- aix.c
int tick(void) { return strlen(""); }
int strlen(const char *text) { return 0; }
//- linux.c
int tick(void) { return 2; }
//- main.c
#include "port.h"
int main(void) { return tick() + getpid() + strlen(""); }
"##,
        expect![[r#"
            aix.c:1 -> aix.c:2 strlen (exact call)
            main.c:2 -> linux.c:1 tick (exact call)
        "#]],
    );
}
