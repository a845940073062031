//! What the facade adds to explore: its errors, and files that are not indexed.

use codegraph_ide::{Answer, Change, Error, ExploreOptions, Host};

fn explore(query: &str) -> Result<Answer, Error> {
    let mut host = Host::new();
    let binary = "def hidden():\n\0\0\0\0";
    host.apply(Change::from_iter([("pay.py", "def pay():\n    pass\n"), ("blob.py", binary)]));
    host.snapshot().explore(query, &ExploreOptions::default())
}

#[test]
fn an_empty_or_overlong_query_is_refused() {
    assert_eq!(explore(" \n"), Err(Error::EmptyQuery));
    let refusal = explore(&"é".repeat(16_001));
    assert!(matches!(refusal, Err(Error::QueryTooLong { chars: 16_001, limit: 16_000, .. })));
    assert!(!explore(&"é".repeat(16_000)).unwrap().found);
}

#[test]
fn a_skipped_file_is_reported_when_it_could_be_the_answer() {
    let mentions_it = |query| explore(query).unwrap().markdown.contains("blob.py");
    assert!(mentions_it("blob.py") && mentions_it("hidden"));
    assert!(!mentions_it("pay"));
}
