//! From a text to what is stored of it: its facts, and their summary for the index.
//!
//! This module and those that it imports shape the stored bytes, so `build.rs` fingerprints them.
//! Of a [`Spec`] they read only what [`cache_key`] hashes.

mod cached;
mod conflicts;
mod keys;
pub(crate) mod sketched;
mod spellings;
mod summary;

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use base_db::{CacheKey, ContentHash, LanguageTag};
use xxhash_rust::{const_xxh3, xxh3};

pub(crate) use self::cached::CachedFacts;
use self::conflicts::{Settled, settle_conflicts};
pub use self::keys::Key;
pub(crate) use self::keys::{TABLES, Table};
pub use self::summary::Summary;
pub(crate) use self::summary::{Shift, extended_name};
use crate::Spec;
use crate::facts::{FileFacts, Problem, Terms};
use crate::lower::{Builder, Constructs};
use crate::spec::LetterCase;
use crate::syntax::{Grammar, Node, PreviousParse};

/// Where a file's facts come from. Nothing that reads them knows how they were found.
pub trait Extractor: Sync {
    fn spec(&self) -> &'static Spec;

    /// Describes [`Builder::text`], from that text alone. A file of which nothing is said still has
    /// its search terms.
    fn extract(&self, builder: &mut Builder<'_>, previous: Option<&mut PreviousParse>);

    /// For tools that measure or check a grammar.
    fn as_lowering(&self) -> Option<&dyn Lowering> {
        None
    }
}

/// An [`Extractor`] that walks a syntax tree.
pub trait Lowering: Sync {
    fn spec(&self) -> &'static Spec;

    fn grammar(&self, text: &str) -> &'static Grammar;

    /// Blanks out what would derail the grammar. Every offset must stay where it is.
    fn prepare<'t>(&self, text: &'t str) -> Cow<'t, str> {
        Cow::Borrowed(text)
    }

    fn lower(&self, root: Node<'_>, builder: &mut Builder<'_>);

    /// With these, its files get a sketch for the rules of frameworks to read.
    fn constructs(&self) -> Option<&'static Constructs> {
        None
    }
}

impl<L: Lowering> Extractor for L {
    fn spec(&self) -> &'static Spec {
        Lowering::spec(self)
    }

    fn extract(&self, builder: &mut Builder<'_>, previous: Option<&mut PreviousParse>) {
        let text = builder.text();
        let lower = |builder: &mut Builder<'_>, root: Node<'_>| {
            self.lower(root, builder);
            if let Some(constructs) = self.constructs() {
                builder.sketch(root, constructs);
            }
        };
        builder.parse(self.grammar(text), &self.prepare(text), previous, lower);
    }

    fn as_lowering(&self) -> Option<&dyn Lowering> {
        Some(self)
    }
}

/// Never panics: a file on which its extractor does has no facts but its problem.
pub(crate) fn facts(
    extractor: &dyn Extractor,
    text: &str,
    previous: Option<&mut PreviousParse>,
) -> FileFacts {
    let extracted = catch_unwind(AssertUnwindSafe(|| describe(extractor, text, previous)));
    extracted.unwrap_or_else(|_| {
        let mut facts = FileFacts::default();
        facts.source_map.problem = Some(Problem::Crashed);
        facts
    })
}

fn describe(
    extractor: &dyn Extractor,
    text: &str,
    previous: Option<&mut PreviousParse>,
) -> FileFacts {
    let spec = extractor.spec();
    let settled = extractor.as_lowering().and_then(|lowering| settle_conflicts(lowering, text));
    let text = settled.as_ref().map_or(text, |settled| &settled.text);
    let mut builder = Builder::new(spec.global_namespace(), text);
    extractor.extract(&mut builder, previous);
    let mut facts = builder.finish();
    // A search must not confirm what is masked.
    if let Cow::Owned(masked) = base_db::masked_source(LanguageTag(spec.name), text) {
        facts.terms = Terms::collect(&masked, &facts.items, &facts.source_map);
        facts.sketch.mask(text, &masked);
    }
    if spec.letter_case == LetterCase::Ignored {
        facts.bodies.spellings = spellings::of_sites(text, &facts.source_map);
    }
    if let Some(Settled { line, .. }) = settled
        && matches!(facts.source_map.problem, None | Some(Problem::SyntaxError { .. }))
    {
        facts.source_map.problem = Some(Problem::SyntaxError { line });
    }
    facts
}

pub(crate) fn cache_key(what: &str, extractor: &dyn Extractor, hash: ContentHash) -> CacheKey {
    const BUILD: u64 = const_xxh3::xxh3_64(env!("EXTRACTOR_VERSION").as_bytes())
        ^ const_xxh3::xxh3_64(base_db::MASKING_VERSION.as_bytes()).rotate_left(1);
    let spec = extractor.spec();
    // The standard library's tables say what a letter is, and so what a word is.
    let (major, minor, patch) = char::UNICODE_VERSION;
    let marks = [major, minor, patch, spec.letter_case as u8];
    let texts = [spec.version, spec.name, spec.ecosystem, what].map(str::as_bytes);
    let parts = texts.into_iter().chain([&marks[..]]);
    let seed = parts.fold(BUILD, |seed, part| xxh3::xxh3_64_with_seed(part, seed));
    CacheKey(xxh3::xxh3_128_with_seed(&hash.0, seed))
}
