//! What is stored of a text follows from that text, and from no clock or accident.

use std::sync::LazyLock;

use base_db::{ContentHash, FactCache};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Grammar, Node};
use hir_lite::{Extractor, Kind, Lowering, PreviousParse, Spec, Summary};

/// Python's top-level statements, with a limit that a small text reaches.
struct Impatient;

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let mut grammar = Grammar::new(|| tree_sitter_python::LANGUAGE.into());
    grammar.max_work = 200;
    grammar
});

impl Lowering for Impatient {
    fn spec(&self) -> &'static Spec {
        &Spec::BLANK
    }

    fn grammar(&self, _text: &str) -> &'static Grammar {
        &GRAMMAR
    }

    fn lower(&self, root: Node<'_>, builder: &mut Builder<'_>) {
        assert!(!root.text().contains("crash"), "no memory is left");
        for statement in root.children() {
            builder.define(Kind::Variable, statement, statement, |_| {});
        }
    }
}

fn summary(text: &str, previous: Option<&mut PreviousParse>) -> Summary {
    Summary::compute(&FactCache::default(), &Impatient, ContentHash::of(text), text, previous)
}

/// All that is said of such a file is its problem, and it has no word that is a search term.
fn is_given_up(summary: &Summary) -> bool {
    static GIVEN_UP: LazyLock<Summary> =
        LazyLock::new(|| self::summary(&"a\n".repeat(100_000), None));
    *summary == *GIVEN_UP
}

#[test]
fn a_parse_is_limited_by_its_operations_and_by_the_text_that_it_reads_again() {
    assert!(!is_given_up(&summary(&"a\n".repeat(100), None)));
    assert!(is_given_up(&summary(&"a\n".repeat(10_000), None)));

    // At each comment in a block, the lexer looks past all that follow it.
    let comment = format!("    #{}\n", " ".repeat(200));
    assert!(!is_given_up(&summary(&format!("a = '''{}'''\n", comment.repeat(200)), None)));
    assert!(is_given_up(&summary(&format!("if a:\n    a\n{}    a\n", comment.repeat(200)), None)));
}

#[test]
fn edits_do_not_carry_a_file_past_the_limit() {
    let mut previous = PreviousParse::default();
    let mut last = Summary::default();
    for lines in 1..40 {
        let text = format!("a = [{}]\n", "a, ".repeat(100)).repeat(lines);
        last = summary(&text, Some(&mut previous));
        assert_eq!(last, summary(&text, None), "{lines} lines");
    }
    assert!(is_given_up(&last));
}

#[test]
fn a_crash_is_not_cached() {
    let cache = FactCache::default();
    let is_cached = |extractor: &dyn Extractor, text| {
        Summary::compute(&cache, extractor, ContentHash::of(text), text, None);
        Summary::cached(&cache, extractor, ContentHash::of(text)).is_some()
    };
    assert!(is_cached(&Impatient, "calm"));
    assert!(!is_cached(&Impatient, "crash"));
}
