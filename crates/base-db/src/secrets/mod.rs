//! Keeps secrets out of answers: which files are never read, and what is masked in the others.
//!
//! Masking leaves every line where it is, and takes time in step with the text.

mod examples;
mod files;
mod keys;
mod kubernetes;
mod rules;
mod tokens;
mod values;
mod yaml;

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use regex::Regex;
use xxhash_rust::xxh3;

pub use self::files::is_copy;
pub(crate) use self::files::{is_secret_file, is_secret_folder};
use crate::{CacheKey, FactCache, Format, Genre, LanguageTag, Layout};

/// Stands for each line of a secret.
const MASK: &str = "<masked>";

/// Hardly a page or a part of one has none of these.
#[rustfmt::skip]
const HTML_TAGS: &[&str] = &[
    "<html", "<div", "<span", "<p>", "<p ", "<a ", "<li", "<td", "<h1", "<h2", "<form", "<input",
    "<label", "<button", "<script",
];

/// Shorter source is searched for secrets as fast as the cache is.
const MIN_KEPT_SOURCE_BYTES: usize = 16 << 10;

/// Changes with the rules.
pub const MASKING_VERSION: &str = env!("MASKING_VERSION");

/// What takes the place of a secret.
#[derive(Clone, Copy)]
enum Mask {
    Word,
    /// For a file that is parsed, whose offsets must stay.
    SameLength,
}

/// How a file writes its values, and so which rules look for secrets in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Notation {
    /// A program. Whoever edits it needs its exact text, so only unmistakable forms are masked.
    Source,
    /// Text in which a key says little: translations, styles, lock files.
    Words,
    /// Documents, pages and notebooks, in which settings stand among sentences and code.
    Mixed,
    Schema,
    Script,
    Data,
    Settings,
    /// An example of a file of secrets, in which someone may have left any real value.
    Example,
}

/// The text of a file as it may be shown. Where its secrets are is kept in `cache`, if that pays.
pub(crate) fn shown<'a>(
    path: &str,
    format: Format,
    language: Option<LanguageTag>,
    text: &'a str,
    cache: &FactCache,
) -> Cow<'a, str> {
    let notation = Notation::of_file(path, format, language, text);
    let secrets = if notation == Notation::Source && text.len() < MIN_KEPT_SOURCE_BYTES {
        secrets_in(text, notation)
    } else {
        kept_secrets_in(text, notation, cache)
    };
    masked(text, secrets, if language.is_some() { Mask::SameLength } else { Mask::Word })
}

/// Source with stars for its secrets, and every offset as it was. What is stored of it must have
/// [`MASKING_VERSION`] in its key.
pub fn masked_source(language: LanguageTag, text: &str) -> Cow<'_, str> {
    let notation = Notation::of_genre(Format::genre_of(language.0));
    masked(text, secrets_in(text, notation), Mask::SameLength)
}

/// Whether these bytes of a shown text, in any letter case, may have some of a mask among them.
pub fn may_touch_mask(bytes: &[u8]) -> bool {
    bytes.iter().any(|byte| b"*<>".contains(byte))
        || MASK.as_bytes().windows(bytes.len()).any(|part| part.eq_ignore_ascii_case(bytes))
}

impl Notation {
    fn of_file(path: &str, format: Format, language: Option<LanguageTag>, text: &str) -> Notation {
        if files::is_example(path) {
            return Notation::Example;
        }
        let genre = language.map_or(format.genre, |language| Format::genre_of(language.0));
        let is_html = || HTML_TAGS.iter().any(|tag| text.contains(tag));
        match (genre, format.name) {
            // Nobody edits a backup, and settings are often written in code.
            (Genre::Code, _) if files::is_copy(path) => Notation::Settings,
            _ if language.is_some() => Notation::of_genre(genre),
            (_, "notebook") => Notation::Mixed,
            (_, "lock file") | (Genre::Code, _) => Notation::Words,
            // A template that makes no page makes settings.
            (Genre::Template, _) if format.layout == Layout::Regions && !is_html() => {
                Notation::Settings
            }
            _ => Notation::of_genre(genre),
        }
    }

    fn of_genre(genre: Genre) -> Notation {
        match genre {
            Genre::Code => Notation::Source,
            Genre::Style | Genre::Translation => Notation::Words,
            Genre::Template | Genre::Prose => Notation::Mixed,
            Genre::Schema => Notation::Schema,
            Genre::Script => Notation::Script,
            Genre::Data => Notation::Data,
            Genre::Settings => Notation::Settings,
        }
    }
}

/// Compiling the rules for settings takes longer than most questions do.
fn kept_secrets_in(text: &str, notation: Notation, cache: &FactCache) -> Vec<Range<usize>> {
    let seed = xxh3::xxh3_64_with_seed(MASKING_VERSION.as_bytes(), notation as u64);
    let key = CacheKey(xxh3::xxh3_128_with_seed(text.as_bytes(), seed));
    if let Some(secrets) = cache.get(key).and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
        return secrets;
    }
    let secrets = secrets_in(text, notation);
    if let Ok(bytes) = postcard::to_stdvec(&secrets) {
        cache.insert(key, &bytes);
    }
    secrets
}

/// In order, and with no two that overlap.
fn secrets_in(text: &str, notation: Notation) -> Vec<Range<usize>> {
    let mut secrets = tokens::secrets_in(text);
    secrets.extend(rules::secrets_in(text, notation));
    match notation {
        Notation::Example => secrets.extend(examples::values_in(text)),
        Notation::Settings | Notation::Script | Notation::Mixed | Notation::Data => {
            secrets.extend(kubernetes::secrets_in(text));
        }
        Notation::Source | Notation::Words | Notation::Schema => {}
    }
    merged(secrets)
}

fn masked(text: &str, secrets: Vec<Range<usize>>, mask: Mask) -> Cow<'_, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        shown.push_str(&text[done..secret.start]);
        done = secret.end;
        for line in text[secret].split_inclusive('\n') {
            let secret = line.trim();
            let stand_in = match mask {
                Mask::Word if !secret.is_empty() => MASK.to_owned(),
                _ => "*".repeat(secret.len()),
            };
            shown.push_str(&line.replacen(secret, &stand_in, 1));
        }
    }
    Cow::Owned(shown + &text[done..])
}

fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| (range.start, Reverse(range.end)));
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    ranges
}

/// Each line from an offset on, without its end, and where it starts.
fn lines_from(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> {
    text[start..].split('\n').scan(start, |next, line| {
        let start = *next;
        *next += line.len() + 1;
        Some((start, line))
    })
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the tests compile every pattern")
}

#[cfg(test)]
mod tests;
