//! Syntax that is newer than the grammars, and endings that are less usual.

use expect_test::expect;

use crate::check_edges;

#[test]
fn no_definition_or_call_is_lost() {
    check_edges(
        r##"
//- a.go
package a
type Row struct{}
func (r Row) Map[T any](f func() T) *int { return new(size()) }
func size() int { Row{}.Map(nil); return 1 }
//- a.tsx
export type * from "./b";
interface Sink<in T, out U> { put(item: T): U }
class Box { static accessor count = open(); }
function open(): any { return <a href="?a&b">a & {open()}</a>; }
async function each(sink: Sink<1, 2>) {
  await using file = open();
  for (using line of open()) sink.put(line);
  open<typeof import("./b")>();
}
//- a.py
class Box[T = int, U = list[str]]:
    def get[V = T](self): return make()
def make(): return Box().get()
//- A.java
import module java.base;
class A { record Pair(A left) {} void go(Object it) { if (it instanceof A.Pair(A left)) left.go(it); } }
//- a.kt
class Log { fun say() {} }
context(log: Log)
fun greet() { log.say() }
//- a.rs
unsafe extern "C" { pub safe fn tick(); }
fn run() { tick(); }
//- shapes.cppm
module;
export module shapes;
import std;
export namespace shapes { int area() { return 1; } }
export { int side() { return shapes::area(); } }
//- main.cu
import shapes;
void fill(int n) {}
int main() { fill<<<1, 2>>>(side()); }
//- sketch.ino
void blink() {}
void loop() { blink(); }
//- hooks.module
<?php
function hook() { hook(); }
"##,
        expect![[r#"
            A.java:2 -> A.java:2 A.go (inferred call)
            a.go:3 -> a.go:4 size (exact call)
            a.go:4 -> a.go:3 Row.Map (inferred call)
            a.kt:3 -> a.kt:1 Log.say (inferred call)
            a.py:2 -> a.py:3 make (exact call)
            a.py:3 -> a.py:1 Box (exact construction)
            a.py:3 -> a.py:2 Box.get (inferred call)
            a.rs:2 -> a.rs:1 tick (exact call)
            a.tsx:3 -> a.tsx:4 open (exact call)
            a.tsx:4 -> a.tsx:4 open (exact call)
            a.tsx:6 -> a.tsx:4 open (exact call)
            a.tsx:7 -> a.tsx:4 open (exact call)
            a.tsx:7 -> a.tsx:2 Sink.put (inferred call)
            a.tsx:8 -> a.tsx:4 open (exact call)
            hooks.module:2 -> hooks.module:2 hook (exact call)
            main.cu:3 -> main.cu:2 fill (exact call)
            main.cu:3 -> shapes.cppm:5 side (exact call)
            shapes.cppm:5 -> shapes.cppm:4 shapes.area (exact call)
            sketch.ino:2 -> sketch.ino:1 blink (exact call)
        "#]],
    );
}

#[test]
fn functions_in_tables_are_reached() {
    check_edges(
        r##"
//- a.c
struct job { int id; void (*run)(void); };
static void sweep(void) {}
static struct job jobs[] = { { 1, sweep } };
static void (*steps[])(void) = { sweep };
void start(void) { jobs[0].run(); steps[0](); }
//- a.py
def sweep(): ...
JOBS = {"sweep": sweep}
SIZES = {"one": JOBS}
def start(name): return JOBS.get(name), SIZES
//- a.ts
interface Job { run: () => void }
function sweep() {}
export const job: Job = { run: sweep };
function start(job: Job) { job.run(); }
"##,
        expect![[r#"
            a.c:3 -> a.c:2 sweep (dispatch callback)
            a.c:4 -> a.c:2 sweep (dispatch callback)
            a.c:5 -> a.c:1 job.run (inferred call)
            a.c:5 -> a.c:2 sweep (dispatch callback)
            a.c:5 -> a.c:4 steps (exact call)
            a.py:2 -> a.py:1 sweep (dispatch callback)
            a.py:3 -> a.py:2 JOBS (dispatch callback)
            a.py:4 -> a.py:2 JOBS (dispatch callback)
            a.ts:3 -> a.ts:2 sweep (dispatch callback)
            a.ts:4 -> a.ts:1 Job.run (inferred call)
            a.ts:4 -> a.ts:2 sweep (dispatch callback)
        "#]],
    );
}

#[test]
fn older_javascript_and_mixins() {
    check_edges(
        r##"
//- js/lib/scale.js
define(function () {
  function weigh() {}
  return { weigh: weigh };
});
//- js/app/till.js
define(["lib/scale"], function (scale) {
  service("Till", function () { this.price = function () { scale.weigh(); }; });
});
//- mix.ts
export const Loud = (Parent) => class extends Parent { shout() {} };
class Dog { run() {} }
class Pup extends Loud(Dog) { play() { this.shout(); this.run(); } }
"##,
        expect![[r#"
            js/app/till.js:2 -> js/app/till.js:2 price (dispatch callback)
            js/app/till.js:2 -> js/lib/scale.js:2 weigh (exact call)
            mix.ts:3 -> mix.ts:1 Loud (exact call)
            mix.ts:3 -> mix.ts:1 Loud.shout (inferred call)
            mix.ts:3 -> mix.ts:2 Dog.run (inferred call)
        "#]],
    );
}
