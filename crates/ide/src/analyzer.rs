//! Joins the crate that reads files to the crate that understands them.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use base_db::{Content, FactCache, LanguageTag, Languages, SkipReason};
use hir_lite::{PreviousParse, StoredFiles, Summary};
use parking_lot::Mutex;

use crate::snapshot::panic_message;

/// People and agents edit a few files at a time, and a syntax tree is 25 times the size of its text.
const MAX_KEPT_TREES: usize = 8;
/// A larger file that changes on disk was written by a generator, which leaves little to reuse.
const MAX_KEPT_SAVED_BYTES: usize = 512 << 10;
/// A summary takes about a third of its text. All but the largest projects are indexed in one round.
const MAX_PENDING_BYTES: usize = 48 << 20;

pub(crate) const LANGUAGES: Languages = Languages {
    classify: |path, first_line| languages::ALL.classify(path, first_line),
    named: |name| languages::ALL.named(name),
    lookalikes: &languages::LOOKALIKES,
};

pub(crate) struct Analyzer {
    cache: Arc<FactCache>,
    /// The trees of the files that were edited last, by path, the latest at the end.
    trees: Mutex<Vec<(String, PreviousParse)>>,
    /// Whether the first index is built, so that a file which changes is likely to change again.
    expects_edits: bool,
    /// Until the first index is built.
    pub(crate) stored: Option<StoredFiles>,
    /// How much text has been analysed since the summaries were last taken.
    pub(crate) pending_bytes: AtomicUsize,
}

impl Analyzer {
    pub(crate) fn new(cache: Arc<FactCache>) -> Analyzer {
        let (trees, pending_bytes) = Default::default();
        Analyzer { cache, trees, expects_edits: false, stored: None, pending_bytes }
    }

    /// Whether the summaries should become postings before more are made.
    pub(crate) fn is_full(&self) -> bool {
        self.pending_bytes.load(Relaxed) >= MAX_PENDING_BYTES
    }

    pub(crate) fn expect_edits(&mut self) {
        self.expects_edits = true;
    }

    /// A tree is put back only if `parse` returns, so a panic leaves no broken one behind.
    fn with_tree(&self, path: &str, parse: impl FnOnce(&mut PreviousParse) -> Summary) -> Summary {
        let kept = self.trees.lock().extract_if(.., |(other, _)| other == path).next();
        let (path, mut tree) = kept.unwrap_or_else(|| (path.to_owned(), PreviousParse::default()));
        let summary = parse(&mut tree);
        let mut trees = self.trees.lock();
        if trees.len() >= MAX_KEPT_TREES {
            trees.remove(0);
        }
        trees.push((path, tree));
        summary
    }
}

impl base_db::Analyzer for Analyzer {
    type Summary = Summary;

    fn recall(&self, path: &str, language: LanguageTag, content: &Content) -> Option<Summary> {
        let (language, hash) = (languages::ALL.get(language)?, content.hash()?);
        let stored = self.stored.as_ref().and_then(|files| files.summary(path, language, hash));
        stored.or_else(|| Summary::cached(self.cache.for_content(content), language, hash))
    }

    fn analyze(
        &self,
        path: &str,
        language: LanguageTag,
        content: &Content,
        text: &str,
    ) -> Result<Summary, SkipReason> {
        let (Some(language), Some(hash)) = (languages::ALL.get(language), content.hash()) else {
            return Ok(Summary::default());
        };
        let _span = tracing::debug_span!("extract", file = path).entered();
        self.pending_bytes.fetch_add(text.len(), Relaxed);
        let cache = self.cache.for_content(content);
        let summarize = || {
            if content.is_unsaved() || (self.expects_edits && text.len() <= MAX_KEPT_SAVED_BYTES) {
                self.with_tree(path, |tree| {
                    Summary::compute(cache, language, hash, text, Some(tree))
                })
            } else {
                Summary::compute(cache, language, hash, text, None)
            }
        };
        panic::catch_unwind(AssertUnwindSafe(summarize))
            .map_err(|payload| SkipReason::Crashed(panic_message(&*payload).into()))
    }
}
