use expect_test::expect;

use crate::{check_edges, check_outline};

#[test]
fn definitions_of_every_form() {
    check_outline(
        r#"
//- lib.rs
#[derive(Clone)]
pub struct Point(u8);
enum Shape { Dot, Line { length: u8 } }
trait Draw {
    type Pen;
    fn draw(&self);
}
impl Draw for Point {
    type Pen = ();
    fn draw(&self) {
        fn nested() {}
    }
}
const LIMIT: u8 = 1;
static mut COUNT: u8 = 0;
mod inner { pub fn within() {} }
extern "C" { fn native(); }
macro_rules! twice { ($e:expr) => { $e; $e }; }
with_feature! {
    fn wrapped() {}
}
cfg_if! {
    if #[cfg(unix)] { fn usual() {} } else { fn other() {} }
}
fn generate() { quote! { fn not_here() {} }; }
"#,
        expect![[r#"
            lib.rs:1-2 struct Point
            lib.rs:2-2 field Point.0
            lib.rs:3-3 enum Shape
            lib.rs:3-3 variant Shape.Dot
            lib.rs:3-3 variant Shape.Line
            lib.rs:3-3 field Line.length
            lib.rs:4-7 interface Draw
            lib.rs:5-5 type Draw.Pen
            lib.rs:6-6 method Draw.draw
            lib.rs:9-9 type Point.Pen
            lib.rs:10-12 method Point.draw
            lib.rs:11-11 function draw.nested
            lib.rs:14-14 constant LIMIT
            lib.rs:15-15 variable COUNT
            lib.rs:16-16 module inner
            lib.rs:16-16 function inner.within
            lib.rs:17-17 function native
            lib.rs:18-18 macro twice
            lib.rs:20-20 function wrapped
            lib.rs:23-23 function usual
            lib.rs:23-23 function other
            lib.rs:25-25 function generate
        "#]],
    );
}

#[test]
fn module_tree_and_use_trees() {
    check_edges(
        r#"
//- src/lib.rs
mod mill;
#[path = "odd/place.rs"]
mod moved;
pub fn top() {}
//- src/mill/mod.rs
mod grind;
pub use self::grind::grind;
pub fn stop() {}
//- src/mill/grind.rs
pub fn grind() {
    super::stop();
    super::super::top();
}
mod inline {
    use super::*;
    fn again() {
        super::grind();
        grind();
    }
}
//- src/odd/place.rs
use crate::mill::{self, stop as halt};
fn run() {
    mill::grind();
    halt();
}
"#,
        expect![[r#"
            src/mill/grind.rs:2 -> src/mill/mod.rs:3 stop (exact call)
            src/mill/grind.rs:3 -> src/lib.rs:4 top (exact call)
            src/mill/grind.rs:8 -> src/mill/grind.rs:1 grind (exact call)
            src/mill/grind.rs:9 -> src/mill/grind.rs:1 grind (exact call)
            src/odd/place.rs:3 -> src/mill/grind.rs:1 grind (exact call)
            src/odd/place.rs:4 -> src/mill/mod.rs:3 stop (exact call)
        "#]],
    );
}

#[test]
fn crates_of_a_workspace() {
    check_edges(
        r#"
//- Cargo.toml
[workspace.dependencies]
net = { package = "fishing-net", path = "net" }
//- net/Cargo.toml
[package]
name = "fishing-net"
//- net/src/lib.rs
mod mesh { pub fn weave() {} }
pub use mesh::weave as make;
#[macro_export]
macro_rules! cast { () => { $crate::make() }; }
//- net/tests/use.rs
fn test() { fishing_net::make(); }
//- boat/Cargo.toml
[package]
name = "boat"
[dependencies]
net.workspace = true
//- boat/src/main.rs
fn make() {}
fn main() {
    net::make();
    net::cast!();
}
//- stranger/Cargo.toml
[package]
name = "stranger"
//- stranger/src/lib.rs
fn run() {
    cast!();
    net::make();
}
"#,
        expect![[r#"
            boat/src/main.rs:3 -> net/src/lib.rs:1 mesh.weave (exact call)
            boat/src/main.rs:4 -> net/src/lib.rs:4 cast (exact call)
            net/src/lib.rs:4 -> net/src/lib.rs:1 mesh.weave (exact call)
            net/tests/use.rs:1 -> net/src/lib.rs:1 mesh.weave (exact call)
        "#]],
    );
}

#[test]
fn types_flow_through_wrappers_patterns_and_closures() {
    check_edges(
        r#"
//- lib.rs
use std::sync::{Arc, Mutex};
struct Bell;
impl Bell {
    fn new() -> Self { Bell }
    fn clear(&self) {}
}
enum Slot<T> { Full(T), Named { bell: Bell } }
async fn fetch() -> std::io::Result<Box<Bell>> { todo!() }
async fn run(shared: Arc<Mutex<Option<Bell>>>, bells: Vec<Bell>, slot: Slot<Bell>) {
    if let Some(bell) = &*shared.lock().unwrap() { bell.clear(); }
    for (_, bell) in bells.iter().enumerate() { bell.clear(); }
    bells.iter().for_each(|bell| bell.clear());
    match slot {
        Slot::Full(bell) => bell.clear(),
        Slot::Named { bell } => bell.clear(),
    }
    fetch().await?.clear();
    Arc::new(Bell::new()).clone().clear();
    bells.clear();
    Vec::new();
}
"#,
        expect![[r#"
            lib.rs:10 -> lib.rs:5 Bell.clear (inferred call)
            lib.rs:11 -> lib.rs:5 Bell.clear (inferred call)
            lib.rs:12 -> lib.rs:5 Bell.clear (inferred call)
            lib.rs:14 -> lib.rs:5 Bell.clear (inferred call)
            lib.rs:15 -> lib.rs:5 Bell.clear (inferred call)
            lib.rs:17 -> lib.rs:8 fetch (exact call)
            lib.rs:17 -> lib.rs:5 Bell.clear (inferred call)
            lib.rs:18 -> lib.rs:4 Bell.new (exact call)
            lib.rs:18 -> lib.rs:5 Bell.clear (inferred call)
        "#]],
    );
}

#[test]
fn trait_calls_go_to_the_impl_or_dispatch() {
    check_edges(
        r#"
//- lib.rs
mod parts;
trait Ring { fn ring(&self); }
struct Bell<T>(T);
impl<A> Ring for Bell<A> { fn ring(&self) { self.swing() } }
fn run<R>(bell: Bell<u8>, any: &dyn Ring, bound: R) where R: Ring {
    bell.ring();
    any.ring();
    bound.ring();
}
//- parts.rs
impl<B> crate::Bell<B> { pub fn swing(&self) {} }
"#,
        expect![[r#"
            lib.rs:4 -> parts.rs:1 Bell.swing (inferred call)
            lib.rs:6 -> lib.rs:4 Bell.ring (inferred call)
            lib.rs:7 -> lib.rs:2 Ring.ring (inferred call)
            lib.rs:7 -> lib.rs:4 Bell.ring (dispatch override)
            lib.rs:8 -> lib.rs:2 Ring.ring (inferred call)
            lib.rs:8 -> lib.rs:4 Bell.ring (dispatch override)
        "#]],
    );
}

#[test]
fn a_trait_extends_foreign_types_only_where_it_is_imported() {
    check_edges(
        r#"
//- lib.rs
mod ext;
mod with;
fn without(file: std::fs::File) { file.drain(); }
//- ext.rs
pub trait Drain { fn drain(&self) {} }
impl<T: std::io::Read> Drain for T {}
//- with.rs
use crate::ext::Drain as _;
fn with(file: std::fs::File) { file.drain(); }
"#,
        expect![[r#"
            with.rs:2 -> ext.rs:1 Drain.drain (inferred call)
        "#]],
    );
}

#[test]
fn a_pinned_value_keeps_its_own_methods() {
    check_edges(
        r#"
//- lib.rs
use std::pin::Pin;
trait Pump { fn pump(self: Pin<&mut Self>); }
impl<P> Pump for Pin<P> { fn pump(self: Pin<&mut Self>) {} }
struct Well;
impl Pump for Well { fn pump(self: Pin<&mut Self>) {} }
pin_project! { struct Farm { #[pin] well: Well } }
impl Farm {
    fn water(self: Pin<&mut Self>) { self.project().well.as_mut().pump(); }
}
"#,
        expect![[r#"
            lib.rs:8 -> lib.rs:5 Well.pump (inferred call)
        "#]],
    );
}

#[test]
fn calls_in_macros_count_and_locals_shadow() {
    check_edges(
        r#"
//- lib.rs
struct Oven;
impl Oven { fn heat(&self) -> u8 { 0 } }
fn weigh() -> u8 { 0 }
fn run(oven: Oven) {
    assert_eq!(oven.heat(), weigh(), "{}", 1);
    select! { degrees = oven.heat() => { weigh() } }
    let weigh = || 1;
    weigh();
}
"#,
        expect![[r#"
            lib.rs:5 -> lib.rs:2 Oven.heat (inferred call)
            lib.rs:5 -> lib.rs:3 weigh (exact call)
            lib.rs:6 -> lib.rs:2 Oven.heat (inferred call)
            lib.rs:6 -> lib.rs:3 weigh (exact call)
        "#]],
    );
}

#[test]
fn the_usual_configuration_wins() {
    check_edges(
        r#"
//- lib.rs
#[cfg(windows)]
#[path = "windows.rs"]
mod system;
#[cfg(unix)]
#[path = "unix.rs"]
mod system;
#[cfg(test)]
fn close() {}
#[cfg(not(test))]
use system::close;
#[cfg(feature = "trace")]
fn note() {}
#[cfg(not(feature = "trace"))]
fn note() {}
fn run() {
    system::open();
    close();
    note();
}
//- windows.rs
pub fn open() {}
//- unix.rs
pub fn open() {}
pub fn close() {}
"#,
        expect![[r#"
            lib.rs:16 -> unix.rs:1 open (exact call)
            lib.rs:17 -> unix.rs:2 close (exact call)
            lib.rs:18 -> lib.rs:14 note (exact call)
        "#]],
    );
}

#[test]
fn cycles_end() {
    check_edges(
        r#"
//- a.rs
#[path = "b.rs"]
mod b;
pub use b::*;
type Loop = Loop;
pub fn found(value: Loop) { value.lost(); crate::lost(); }
//- b.rs
#[path = "a.rs"]
mod a;
pub use a::*;
fn run() { found(); lost(); }
"#,
        expect![[r#"
            b.rs:4 -> a.rs:5 found (exact call)
        "#]],
    );
}

#[test]
fn later_code_types_a_local_and_a_trait_path_finds_the_impl() {
    check_edges(
        r#"
//- lib.rs
trait Ring { fn ring(&self); }
struct Bell;
impl Ring for Bell { fn ring(&self) {} }
fn run() {
    let late;
    late = Bell;
    late.ring();
    let mut bells = Vec::new();
    bells.push(late);
    bells[0].ring();
    Ring::ring(&Bell);
}
"#,
        expect![[r#"
            lib.rs:7 -> lib.rs:3 Bell.ring (inferred call)
            lib.rs:10 -> lib.rs:3 Bell.ring (inferred call)
            lib.rs:11 -> lib.rs:3 Bell.ring (exact call)
        "#]],
    );
}

#[test]
fn a_namesake_does_not_hide_a_built_in_container() {
    check_edges(
        r#"
//- Cargo.toml
[package]
name="p"
//- src/lib.rs
struct Team;
impl Team { fn save(&self) {} }
struct Slice; struct Array; struct Future;
fn f(s: &[Team], a: [Team; 2]) {
  s[0].save();
  for t in a { t.save() }
}
async fn m() -> Team { Team }
async fn g() { m().await.save() }
"#,
        expect![[r#"
            src/lib.rs:5 -> src/lib.rs:2 Team.save (inferred call)
            src/lib.rs:6 -> src/lib.rs:2 Team.save (inferred call)
            src/lib.rs:9 -> src/lib.rs:8 m (exact call)
            src/lib.rs:9 -> src/lib.rs:2 Team.save (inferred call)
        "#]],
    );
}

#[test]
fn arguments_choose_among_impls_of_one_trait() {
    check_edges(
        r#"
//- Cargo.toml
[package]
name = "p"
//- src/lib.rs
pub struct Error;
pub struct Parse;
impl From<Parse> for Error { fn from(e: Parse) -> Self { Error } }
impl From<std::io::Error> for Error { fn from(e: std::io::Error) -> Self { Error } }
pub struct Net;
impl From<Net> for Error { fn from(e: Net) -> Self { Error } }
fn f(e: std::io::Error, n: Net) {
    Error::from(e);
    Error::from(n);
}
"#,
        expect![[r#"
            src/lib.rs:8 -> src/lib.rs:4 Error.from (exact call)
            src/lib.rs:9 -> src/lib.rs:6 Error.from (exact call)
        "#]],
    );
}

#[test]
fn a_placeholder_takes_its_type_from_the_value() {
    check_edges(
        r#"
//- lib.rs
struct User { team: Team }
struct Team;
impl Team { fn save(&self) {} }
fn f(users: Vec<User>) {
    let teams: Vec<_> = users.iter().map(|user| &user.team).collect();
    for team in teams { team.save() }
}
"#,
        expect![[r#"
            lib.rs:6 -> lib.rs:3 Team.save (inferred call)
        "#]],
    );
}
