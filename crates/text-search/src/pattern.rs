//! What is searched for: ripgrep's matcher, and what a file must have for that to match.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use grep_matcher::Matcher;
use grep_regex::{ErrorKind, RegexMatcher, RegexMatcherBuilder};
use memchr::memmem::Finder;
use regex_syntax::hir::{Hir, HirKind};

use crate::sieve::{self, Gram, Sieve};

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
    /// Whether the matcher is for a text whose ASCII letters are in lower case.
    is_lowered: bool,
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
        Ok(Pattern { matcher: matcher.map_err(matcher_error)?, needs, is_lowered: false })
    }

    /// Any of some texts, in any case. `None` if there is none, or far too many.
    pub fn any_case(texts: &[&str]) -> Option<Pattern> {
        let escaped = texts.iter().map(|text| regex_syntax::escape(&text.to_ascii_lowercase()));
        let regex = escaped.reduce(|all, text| all + "|" + &text)?;
        // Plain texts compile and match several times as fast as their letters' classes do.
        let is_lowered = regex.is_ascii();
        let options = PatternOptions { regex: true, ignore_case: !is_lowered, whole_word: false };
        Some(Pattern { is_lowered, ..Pattern::new(&regex, options).ok()? })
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
        _ = self.matcher.find_iter(self.haystack(line).as_bytes(), |found| {
            matches.push(found.start()..found.end());
            true
        });
        matches
    }

    /// What the matcher is to be run on. It has the offsets of `text`.
    pub(crate) fn haystack<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.is_lowered { text.to_ascii_lowercase().into() } else { text.into() }
    }

    pub(crate) fn may_match(&self, sieve: &Sieve) -> bool {
        self.needs.are_met(&|grams, _| sieve.may_have_all(grams))
    }

    /// Whether it may match an unmasked text once that is masked. Like a sieve, it goes only by
    /// what no mask can supply, so the secrets have no say in a result.
    pub(crate) fn may_match_shown(&self, unmasked: &str) -> bool {
        let text = sieve::folded(unmasked);
        self.needs.are_met(&|_, runs| runs.iter().all(|run| run.find(&text).is_some()))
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
    /// The grams of a text, and the stretches that they are from.
    Text {
        grams: Vec<Gram>,
        runs: Vec<Finder<'static>>,
    },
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
                let parts = text.split(is_uncertain);
                let runs = parts.clone().flat_map(sieve::unmasked_runs);
                Needs::Text {
                    grams: parts.flat_map(Gram::all_in).collect(),
                    runs: runs.map(|run| Finder::new(&run).into_owned()).collect(),
                }
            }
            HirKind::Concat(parts) => Needs::All(each(parts)),
            HirKind::Alternation(parts) => Needs::Any(each(parts)),
            HirKind::Capture(group) => Needs::of(&group.sub, options),
            HirKind::Repetition(repeated) if repeated.min > 0 => Needs::of(&repeated.sub, options),
            _ => Needs::All(Vec::new()),
        }
    }

    fn are_met(&self, has: &impl Fn(&[Gram], &[Finder<'_>]) -> bool) -> bool {
        match self {
            Needs::Text { grams, runs } => has(grams, runs),
            Needs::All(parts) => parts.iter().all(|part| part.are_met(has)),
            Needs::Any(parts) => parts.iter().any(|part| part.are_met(has)),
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

    #[test]
    fn an_unmasked_text_rules_a_pattern_out_only_by_what_no_mask_supplies() {
        let passes = |pattern| {
            let pattern = Pattern::new(pattern, PatternOptions::default()).unwrap();
            pattern.may_match_shown("password: hunter2\nword: pass")
        };
        assert!(passes("password: <masked>") && passes("masked") && passes("word: *****"));
        assert!(!passes("password: pass") && !passes("token: <masked>"));
    }

    #[test]
    fn texts_match_in_any_case_and_as_they_are_written() {
        let found = |texts: &[&str], line| Pattern::any_case(texts).unwrap().matches_in(line);
        assert_eq!(found(&["a.B", "cd"], "é A.b axb CD"), [3..6, 11..13]);
        assert_eq!(found(&["cd", "été"], "ÉTÉ Cd"), [0..5, 6..8]);
        assert!(Pattern::any_case(&[]).is_none());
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
            let passes = pattern.may_match(&Sieve::of(&text)) && pattern.may_match_shown(&text);
            prop_assert!(pattern.matches_in(&text).is_empty() || passes);
        }
    }
}
