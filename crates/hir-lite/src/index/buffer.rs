//! Summaries of text that is being edited.

use base_db::{ContentHash, FactCache, LanguageTag};

use super::Summary;
use crate::lower::lower_file;
use crate::syntax::PreviousParse;

/// Parses one editor buffer again and again, reusing its last tree.
#[derive(Default)]
pub struct BufferParser(PreviousParse);

impl BufferParser {
    /// Like [`Summary::compute`], but the summary is not cached: the next keystroke replaces it.
    pub fn compute(
        &mut self,
        cache: &FactCache,
        language: LanguageTag,
        hash: ContentHash,
        text: &str,
    ) -> Summary {
        Summary::keeping_facts(
            &lower_file(language, text, Some(&mut self.0)),
            cache,
            language,
            hash,
        )
    }
}
