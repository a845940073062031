//! What is stored of a text follows from that text, and from no clock or accident.

use std::sync::{LazyLock, Mutex};

use base_db::{ContentHash, FactCache};
use hir_lite::lower::Builder;
use hir_lite::syntax::{Grammar, Node};
use hir_lite::{Extractor, Kind, Lowering, PreviousParse, Spec, Summary};
use proptest::prelude::*;
use proptest::sample::{Index, select};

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

/// Notes all that a lowering can see of a Python text.
#[derive(Default)]
struct Onlooker(Mutex<String>);

impl Lowering for Onlooker {
    fn spec(&self) -> &'static Spec {
        &Spec::BLANK
    }

    fn grammar(&self, _text: &str) -> &'static Grammar {
        static PATIENT: Grammar = Grammar::new(|| tree_sitter_python::LANGUAGE.into());
        &PATIENT
    }

    fn lower(&self, root: Node<'_>, _: &mut Builder<'_>) {
        let places = root.descendants().map(|it| (it.range(), it.parent().map(Node::range)));
        let comments: Vec<_> = (0..root.range().end).filter(|&at| root.is_in_comment(at)).collect();
        *self.0.lock().unwrap() = format!("{root:?} {:?} {comments:?}", Vec::from_iter(places));
    }
}

fn seen(text: &str, previous: Option<&mut PreviousParse>) -> String {
    let onlooker = Onlooker::default();
    Summary::compute(&FactCache::default(), &onlooker, ContentHash::of(text), text, previous);
    onlooker.0.into_inner().unwrap()
}

const BLOCKS: &[&str] = &[
    "class A(B):\n    # why\n    def f(self, a, b=1):\n        return g(a, [b, 2]).c  # so\n",
    "def h(x):\n    if x:\n        y = {'k': x.z(1, 2, 3)}\n    # end\n",
    "    def m(self):\n        return self.n(1) + self.o(2, 3)\n",
    "# note\n",
    "\n",
    "v = (\n",
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(64)
    })]

    #[test]
    fn a_tree_is_the_same_after_any_edits_as_at_first(
        edits in prop::collection::vec((any::<Index>(), select(BLOCKS), any::<bool>()), 1..10),
    ) {
        let (mut blocks, mut previous) = (BLOCKS[..2].repeat(3), PreviousParse::default());
        for (place, block, replaces) in edits {
            let at = place.index(blocks.len());
            blocks.splice(at..at + usize::from(replaces), [block]);
            let text = blocks.concat();
            prop_assert_eq!(seen(text.trim_end(), Some(&mut previous)), seen(text.trim_end(), None));
        }
    }
}
