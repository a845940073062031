//! What is searched for: ripgrep's matcher, and what a file must have for that to match.

use std::fmt;
use std::ops::Range;

use grep_matcher::Matcher;
use grep_regex::{ErrorKind, RegexMatcher, RegexMatcherBuilder};
use regex_syntax::hir::{Hir, HirKind};

use crate::sieve::{Gram, Sieve};

/// Room for `\w{100}` or thousands of names, and small enough to be refused in a moment.
const MAX_COMPILED_BYTES: usize = 10 << 20;

#[derive(Clone, Copy, Default)]
pub struct PatternOptions {
    pub regex: bool,
    pub ignore_case: bool,
    pub whole_word: bool,
}

/// Why a pattern cannot be searched for, as one line.
#[derive(Debug)]
pub struct PatternError(String);

impl fmt::Display for PatternError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub struct Pattern {
    pub(crate) matcher: RegexMatcher,
    needs: Needs,
}

impl Pattern {
    pub fn new(text: &str, options: PatternOptions) -> Result<Pattern, PatternError> {
        let regex = if options.regex { text.to_owned() } else { regex_syntax::escape(text) };
        let mut parser = regex_syntax::ParserBuilder::new().utf8(false).build();
        let needs = Needs::of(&parser.parse(&regex).map_err(syntax_error)?, options);
        let matcher = RegexMatcherBuilder::new()
            .case_insensitive(options.ignore_case)
            .word(options.whole_word)
            .multi_line(true)
            .line_terminator(Some(b'\n'))
            .size_limit(MAX_COMPILED_BYTES)
            .build(&regex);
        Ok(Pattern { matcher: matcher.map_err(matcher_error)?, needs })
    }

    /// Any of some texts, as whole words. `None` if there is none, or far too many.
    pub fn words<T: AsRef<str>>(words: &[T]) -> Option<Pattern> {
        let mut words: Vec<_> = words.iter().map(|it| regex_syntax::escape(it.as_ref())).collect();
        words.retain(|word| !word.is_empty());
        if words.is_empty() {
            return None;
        }
        let options = PatternOptions { regex: true, whole_word: true, ..PatternOptions::default() };
        Pattern::new(&words.join("|"), options).ok()
    }

    /// The bytes of each match in a line.
    pub fn matches_in(&self, line: &str) -> Vec<Range<usize>> {
        let mut matches = Vec::new();
        _ = self.matcher.find_iter(line.as_bytes(), |found| {
            matches.push(found.start()..found.end());
            true
        });
        matches
    }

    pub(crate) fn may_match(&self, sieve: &Sieve) -> bool {
        self.needs.are_met_by(sieve)
    }
}

fn syntax_error(error: regex_syntax::Error) -> PatternError {
    let (kind, span) = match &error {
        regex_syntax::Error::Parse(error) => (error.kind().to_string(), error.span()),
        regex_syntax::Error::Translate(error) => (error.kind().to_string(), error.span()),
        other => return PatternError(other.to_string()),
    };
    PatternError(format!("{kind}, at character {}", span.start.column))
}

fn matcher_error(error: grep_regex::Error) -> PatternError {
    PatternError(match error.kind() {
        ErrorKind::NotAllowed(_) => "it has a line break, and a match lies within one line".into(),
        ErrorKind::Regex(reason) if reason.contains("size limit") => {
            format!("it is too large: compiled, it takes over {} MiB", MAX_COMPILED_BYTES >> 20)
        }
        _ => error.to_string().lines().last().unwrap_or_default().to_owned(),
    })
}

/// What every match has in it.
enum Needs {
    Grams(Vec<Gram>),
    All(Vec<Needs>),
    Any(Vec<Needs>),
}

impl Needs {
    fn of(hir: &Hir, options: PatternOptions) -> Needs {
        let each = |parts: &[Hir]| parts.iter().map(|part| Needs::of(part, options)).collect();
        match hir.kind() {
            HirKind::Literal(literal) => {
                // Only the case of ASCII letters is the same to a sieve.
                let is_uncertain = |it: char| options.ignore_case && !it.is_ascii();
                let text = str::from_utf8(&literal.0).unwrap_or_default();
                Needs::Grams(text.split(is_uncertain).flat_map(Gram::all_in).collect())
            }
            HirKind::Concat(parts) => Needs::All(each(parts)),
            HirKind::Alternation(parts) => Needs::Any(each(parts)),
            HirKind::Capture(group) => Needs::of(&group.sub, options),
            HirKind::Repetition(repeated) if repeated.min > 0 => Needs::of(&repeated.sub, options),
            _ => Needs::Grams(Vec::new()),
        }
    }

    fn are_met_by(&self, sieve: &Sieve) -> bool {
        match self {
            Needs::Grams(grams) => sieve.may_have_all(grams),
            Needs::All(parts) => parts.iter().all(|part| part.are_met_by(sieve)),
            Needs::Any(parts) => parts.iter().any(|part| part.are_met_by(sieve)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;

    #[test]
    fn a_sieve_stops_a_word_that_its_text_lacks() {
        let sieve = Sieve::of(include_str!("search.rs"));
        let passes = |regex| {
            let options = PatternOptions { regex: true, ..PatternOptions::default() };
            Pattern::new(regex, options).unwrap().may_match(&sieve)
        };
        assert!(passes("FileHits") && passes("quokka_marmalade|FileHits") && passes("(quokka)?x"));
        assert!(!passes("quokka_marmalade") && !passes(r"FileHits\s+(quokka_marmalade)+"));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_sieve_never_stops_a_match(
            text in prop::collection::vec(select(&["task", "TASK", "taſ\u{212a}", "Éteé", "éteÉ", " ", "ab"][..]), 0..6),
            regex in prop::collection::vec(select(&["task", "taſ\u{212a}", "éteé", "ab", "|", "(?:TASK)?", "(ab)+", "."][..]), 1..4),
            ignore_case: bool,
        ) {
            let options = PatternOptions { regex: true, ignore_case, whole_word: false };
            let (text, pattern) = (text.concat(), Pattern::new(&regex.concat(), options).unwrap());
            prop_assert!(pattern.matches_in(&text).is_empty() || pattern.may_match(&Sieve::of(&text)));
        }
    }
}
