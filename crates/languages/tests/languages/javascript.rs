//! JavaScript: CommonJS, prototypes and JSDoc.

use expect_test::expect;

use crate::{check_edges, check_outline};

#[test]
fn definitions_by_assignment() {
    check_outline(
        r#"
//- a.js
function Queue() { this.items = []; }
Queue.prototype.add = function () {};
Queue.empty = function () {};
exports.drain = () => {};
class Timer { constructor() { this.due = 0; this.fire = this.fire.bind(this); } fire() {} }
"#,
        expect![[r#"
            a.js:1-1 class Queue
            a.js:1-1 constructor Queue.constructor
            a.js:1-1 field Queue.items
            a.js:2-2 method Queue.add
            a.js:3-3 method Queue.empty
            a.js:4-4 function drain
            a.js:5-5 class Timer
            a.js:5-5 constructor Timer.constructor
            a.js:5-5 method Timer.fire
            a.js:5-5 field Timer.due
        "#]],
    );
}

#[test]
fn commonjs_exports() {
    check_edges(
        r#"
//- sum.js
module.exports = function sum() {};
//- text.js
function pad() {}
module.exports = { pad, trim() {}, cut: require("./sum") };
//- log.js
class Log { write() {} }
module.exports = new Log();
//- main.js
const add = require("./sum");
const { pad, trim: strip } = require("./text");
const text = require("./text");
add();
pad();
strip();
text.cut();
require("./log").write();
"#,
        expect![[r#"
            log.js:2 -> log.js:1 Log (exact construction)
            main.js:4 -> sum.js:1 sum (exact call)
            main.js:5 -> text.js:1 pad (exact call)
            main.js:6 -> text.js:2 trim (exact call)
            main.js:7 -> sum.js:1 sum (exact call)
            main.js:8 -> log.js:1 Log.write (exact call)
        "#]],
    );
}

#[test]
fn an_export_is_not_a_name_in_its_own_file() {
    check_edges(
        r#"
//- a.js
const hash = require("hash");
exports.hash = function () { return hash(); };
exports.twice = function () { return exports.hash(); };
"#,
        expect![[r#"
            a.js:3 -> a.js:2 hash (exact call)
        "#]],
    );
}

#[test]
fn prototypes_and_attached_methods() {
    check_edges(
        r#"
//- a.js
function Stream() {}
Stream.prototype.close = function () {};
function Pipe() { Stream.call(this); this.source = new Stream(); }
util.inherits(Pipe, Stream);
Pipe.prototype.end = function () {
  this.close();
  this.source.close();
};
var server = (module.exports = {});
server.listen = function () { this.bind(); };
server.bind = function () { new Pipe().end(); };
"#,
        expect![[r#"
            a.js:3 -> a.js:1 Stream (exact construction)
            a.js:3 -> a.js:1 Stream.constructor (inferred call)
            a.js:3 -> a.js:1 Stream (exact construction)
            a.js:3 -> a.js:1 Stream.constructor (inferred call)
            a.js:6 -> a.js:2 Stream.close (inferred call)
            a.js:7 -> a.js:2 Stream.close (inferred call)
            a.js:10 -> a.js:11 server.bind (inferred call)
            a.js:11 -> a.js:3 Pipe (exact construction)
            a.js:11 -> a.js:3 Pipe.constructor (inferred call)
            a.js:11 -> a.js:5 Pipe.end (inferred call)
        "#]],
    );
}

#[test]
fn object_literals_keep_their_methods_apart() {
    check_edges(
        r#"
//- a.js
export const oven = { open() {}, warm() { this.open(); } };
export const fridge = { open() {} };
export function cupboard() { return { open() {} }; }
//- b.js
import { fridge, cupboard } from "./a.js";
fridge.open();
cupboard().open();
open();
"#,
        expect![[r#"
            a.js:1 -> a.js:1 oven.open (inferred call)
            a.js:3 -> a.js:3 cupboard.open (dispatch callback)
            b.js:2 -> a.js:2 fridge.open (inferred call)
            b.js:3 -> a.js:3 cupboard (exact call)
            b.js:3 -> a.js:3 cupboard.open (inferred call)
        "#]],
    );
}

#[test]
fn super_finds_the_nearest_ancestor() {
    check_edges(
        r#"
//- a.js
class Boat { constructor() {} steer() {} }
class Yacht extends Boat {}
class Ketch extends Yacht {
  constructor() { super(); }
  steer() { super.steer(); }
}
"#,
        expect![[r#"
            a.js:4 -> a.js:1 Boat.constructor (inferred call)
            a.js:5 -> a.js:1 Boat.steer (inferred call)
        "#]],
    );
}

#[test]
fn jsdoc_types() {
    check_edges(
        r#"
//- a.js
export class Lamp { dim() {} }
/**
 * @param {Lamp[]} lamps
 * @returns {Lamp}
 */
export function first(lamps) { lamps[0].dim(); }
first().dim();
"#,
        expect![[r#"
            a.js:6 -> a.js:1 Lamp.dim (inferred call)
            a.js:7 -> a.js:6 first (exact call)
            a.js:7 -> a.js:1 Lamp.dim (inferred call)
        "#]],
    );
}

#[test]
fn classic_scripts_share_globals_and_modules_do_not() {
    check_edges(
        r#"
//- util.js
function shout() {}
//- page.js
shout();
//- module.js
export const loud = shout();
"#,
        expect![[r#"
            page.js:1 -> util.js:1 shout (exact call)
        "#]],
    );
}

#[test]
fn a_required_class_is_constructed() {
    check_edges(
        r#"
//- gate.js
module.exports = class Gate { open() {} };
//- main.js
const Barrier = require("./gate");
new Barrier().open();
"#,
        expect![[r#"
            main.js:2 -> gate.js:1 Gate (exact construction)
            main.js:2 -> gate.js:1 Gate.open (inferred call)
        "#]],
    );
}

#[test]
fn a_copy_of_a_modules_member_is_that_member() {
    check_edges(
        r#"
//- text.js
exports.pad = function () {};
//- main.js
const text = require("./text"), path = require("path");
const { pad } = text;
const join = path.join;
pad();
join();
"#,
        expect![[r#"
            main.js:4 -> text.js:1 pad (exact call)
        "#]],
    );
}
