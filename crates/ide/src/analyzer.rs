//! Joins the crate that reads files to the crate that understands them.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use base_db::{Content, FactCache, LanguageTag, Languages, SkipReason};
use hir_lite::{BufferParser, Summary};
use parking_lot::Mutex;

use crate::snapshot::panic_message;

/// People type in a few buffers at a time, and a syntax tree is 25 times the size of its text.
const MAX_KEPT_TREES: usize = 8;

pub(crate) const LANGUAGES: Languages =
    Languages { classify: hir_lite::classify, named: hir_lite::language_named };

pub(crate) struct Analyzer {
    cache: Arc<FactCache>,
    /// The parsers of the unsaved buffers that were edited last, by path, the latest at the end.
    parsers: Mutex<Vec<(String, BufferParser)>>,
}

impl Analyzer {
    pub(crate) fn new(cache: Arc<FactCache>) -> Analyzer {
        Analyzer { cache, parsers: Mutex::default() }
    }

    /// A parser is put back only if `parse` returns, so a panic leaves no broken tree behind.
    fn with_parser(&self, path: &str, parse: impl FnOnce(&mut BufferParser) -> Summary) -> Summary {
        let kept = self.parsers.lock().extract_if(.., |(other, _)| other == path).next();
        let (path, mut parser) = kept.unwrap_or_else(|| (path.to_owned(), BufferParser::default()));
        let summary = parse(&mut parser);
        let mut parsers = self.parsers.lock();
        if parsers.len() >= MAX_KEPT_TREES {
            parsers.remove(0);
        }
        parsers.push((path, parser));
        summary
    }
}

impl base_db::Analyzer for Analyzer {
    type Summary = Summary;

    fn recall(&self, language: LanguageTag, content: &Content) -> Option<Summary> {
        Summary::cached(self.cache.for_content(content), language, content.hash()?)
    }

    fn analyze(
        &self,
        path: &str,
        language: LanguageTag,
        content: &Content,
        text: &str,
    ) -> Result<Summary, SkipReason> {
        let Some(hash) = content.hash() else { return Ok(Summary::default()) };
        let cache = self.cache.for_content(content);
        let summarize = || {
            if content.is_unsaved() {
                self.with_parser(path, |parser| parser.compute(cache, language, hash, text))
            } else {
                Summary::compute(cache, language, hash, text)
            }
        };
        panic::catch_unwind(AssertUnwindSafe(summarize))
            .map_err(|payload| SkipReason::Crashed(panic_message(&*payload)))
    }
}
