use codegraph_ide::{Error, Snapshot, SymbolQuery, Trace, TraceOptions};
use expect_test::{Expect, expect};

use crate::SHOP;

fn trace(snapshot: &Snapshot, from: &str, to: &str) -> Result<Trace, Error> {
    snapshot.trace(&SymbolQuery::new(from), &SymbolQuery::new(to), &TraceOptions::default())
}

fn check(fixture: &str, from: &str, to: &str, expect: Expect) {
    crate::check(fixture, |snapshot| Ok(trace(snapshot, from, to)?.render(None)), expect);
}

const DIAMOND: &str = "
//- a.py
def start(): left(); right(); start(); far()
def left(): end()
def right(): end()
def far(): left()
def end(): pass
";

#[test]
fn a_path_crosses_dispatch() {
    check(
        SHOP,
        "checkout",
        "Share.charge",
        expect![[r#"
        # 1 shortest path from checkout (shop/cart.py:7) to Share.charge (shop/fees.py:15)

        1. checkout (shop/cart.py:7)
             shop/cart.py:8: return total(Flat(), amount)
        2. total (shop/cart.py:4)
             shop/cart.py:5: return up(amount) + up(fee.charge(amount))  [through Fee.charge]
        3. Share.charge (shop/fees.py:15)
    "#]],
    );
}

#[test]
fn every_shortest_path_and_no_longer_one() {
    check(
        DIAMOND,
        "start",
        "end",
        expect![[r#"
        # 2 shortest paths from start (a.py:1) to end (a.py:5)

        1. start (a.py:1)
             a.py:1: def start(): left(); right(); start(); far()
        2. left (a.py:2)
             a.py:2: def left(): end()
        3. end (a.py:5)

        1. start (a.py:1)
             a.py:1: def start(): left(); right(); start(); far()
        2. right (a.py:3)
             a.py:3: def right(): end()
        3. end (a.py:5)
    "#]],
    );
}

#[test]
fn without_a_path_the_trail_ends_at_the_unresolved_call() {
    let fixture = "
//- a.py
def start(job): log(); submit(job)
def log(): pass
def submit(job): job.perform()
class Job:
    def perform(self): pass
def other(): Job().perform()
";
    check(
        fixture,
        "start",
        "perform",
        expect![[r#"
        # No static call path from start (a.py:1) to Job.perform (a.py:5)

        ## Where the trail ends, nearest the target

        1. start (a.py:1)
             a.py:1: def start(job): log(); submit(job)
        2. submit (a.py:3)

        ## Unresolved calls on the trail, which may go to the target
          a.py:3: def submit(job): job.perform()

        ## The target's callers
          other (a.py:6)
    "#]],
    );
}

#[test]
fn giving_up_is_not_the_same_as_no_path() {
    let mut options = TraceOptions::default();
    options.max_steps = 1;
    let (from, to) = (SymbolQuery::new("start"), SymbolQuery::new("end"));
    crate::check(
        DIAMOND,
        |it| Ok(it.trace(&from, &to, &options)?.render(None)),
        expect![[r#"
        # No static call path within 1 call from start (a.py:1) to end (a.py:5)

        ## Where the trail ends, nearest the target

        1. start (a.py:1)
             a.py:1: def start(): left(); right(); start(); far()
        2. left (a.py:2)

        1. start (a.py:1)
             a.py:1: def start(): left(); right(); start(); far()
        2. right (a.py:3)

        1. start (a.py:1)
             a.py:1: def start(): left(); right(); start(); far()
        2. far (a.py:4)

        ## The target's callers
          left (a.py:2)
          right (a.py:3)
    "#]],
    );
}

#[test]
fn mermaid_draws_each_definition_once() {
    crate::check(
        DIAMOND,
        |it| Ok(trace(it, "start", "end")?.mermaid()),
        expect![[r#"
        flowchart TD
            n0["start<br/>a.py:1"]
            n1["left<br/>a.py:2"]
            n2["end<br/>a.py:5"]
            n3["right<br/>a.py:3"]
            n0 --> n1
            n1 --> n2
            n0 --> n3
            n3 --> n2
    "#]],
    );
}

#[test]
fn mermaid_keeps_names_as_text() {
    let fixture = "//- <b>\"];`#.py\ndef __a__(): b()\ndef b(): pass\n";
    crate::check(
        fixture,
        |it| Ok(trace(it, "__a__", "b")?.mermaid()),
        expect![[r##"
        flowchart TD
            n0["#95;#95;a#95;#95;<br/>#60;b#62;#34;#93;#59;#96;#35;.py:1"]
            n1["b<br/>#60;b#62;#34;#93;#59;#96;#35;.py:2"]
            n0 --> n1
    "##]],
    );
}

#[test]
fn paths_beyond_the_limit_are_counted() {
    let snapshot = crate::host(DIAMOND).snapshot();
    let (from, to) = (SymbolQuery::new("start"), SymbolQuery::new("end"));
    for max_paths in [0, 1] {
        let mut options = TraceOptions::default();
        options.max_paths = max_paths;
        let text = snapshot.trace(&from, &to, &options).unwrap().render(None);
        assert!(text.starts_with(&format!("# {max_paths} of 2 shortest paths")), "{text}");
    }
}

#[test]
fn a_miss_lists_the_callers_of_only_some_of_very_many_namesakes() {
    let module = |n| (format!("m{n}.py"), "def end(): pass\ndef run(): end()\n");
    let mut host = codegraph_ide::Host::new();
    host.apply((0..100).map(module).chain([("a.py".into(), "def start(): pass\n")]).collect());
    let miss = trace(&host.snapshot(), "start", "end").unwrap();
    assert_eq!(miss.target_callers.len(), 40);
    assert!(miss.render(None).contains("60 of the lists of the callers of `end`"));
}
