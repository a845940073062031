//! From text to search terms: identifiers are split into words, and words are stemmed.

use std::cell::RefCell;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Name;

/// Longer words are data, such as hashes, and nobody searches for them.
const MAX_WORD_BYTES: usize = 40;
/// A shorter stem that ends in `or` is a word of its own, as `error` and `color` are.
const MIN_ROOT_BYTES: usize = 5;
/// Shorter numbers are everywhere; longer ones are codes that people search for.
const MIN_NUMBER_DIGITS: usize = 3;
/// More than the vocabulary of a large project, and a bound on what data files can add.
const MAX_CACHED_WORDS: usize = 1 << 16;

/// The hash of a stemmed word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub(crate) u32);

thread_local! {
    /// Stemming costs a hundred times what looking up the result does.
    static TERMS: RefCell<FxHashMap<Name, Option<Term>>> = RefCell::default();
}

impl Term {
    /// `None` for a word that is useless in a search.
    pub fn of(word: &str) -> Option<Term> {
        if !(2..=MAX_WORD_BYTES).contains(&word.len()) {
            return None;
        }
        TERMS.with_borrow_mut(|terms| {
            let key = Name::new(word);
            if let Some(&term) = terms.get(&key) {
                return term;
            }
            if terms.len() == MAX_CACHED_WORDS {
                terms.clear();
            }
            *terms.entry(key).or_insert_with(|| term(&word.to_lowercase()))
        })
    }

    /// Two words written as one, since one author's `FileName` is another's `filename`.
    pub fn of_pair(first: &str, second: &str) -> Option<Term> {
        Term::of(&smol_str::SmolStr::from_iter([first, second]))
    }

    /// The words of a name, and each two neighbours as one.
    pub fn of_name(name: &str) -> impl Iterator<Item = Term> {
        let pairs = words(name).zip(words(name).skip(1));
        let pairs = pairs.filter_map(|(first, second)| Term::of_pair(first, second));
        words(name).filter_map(Term::of).chain(pairs)
    }
}

/// Each line of the file is a word, and then the irregular forms and abbreviations that mean it.
static FORMS: LazyLock<FxHashMap<Term, Term>> = LazyLock::new(|| {
    let mut meanings = FxHashMap::default();
    for (word, forms) in include_str!("forms.txt").lines().filter_map(|line| line.split_once(' ')) {
        // The stemmer finds no plural in a word without vowels.
        let stems = forms.split(' ').flat_map(|form| [stem(form), stem(&format!("{form}s"))]);
        let meaning = stem(word);
        meanings.extend(stems.map(|form| (form, meaning)));
    }
    meanings
});

fn term(word: &str) -> Option<Term> {
    let stem = (!is_stop_word(word)).then(|| stem(word))?;
    Some(FORMS.get(&stem).copied().unwrap_or(stem))
}

fn stem(word: &str) -> Term {
    let stem = Stemmer::create(Algorithm::English).stem(word);
    // The stemmer knows that a scheduler schedules, but not that a selector selects.
    let stem = stem.strip_suffix("or").filter(|root| root.len() >= MIN_ROOT_BYTES).unwrap_or(&stem);
    Term(Name::new(stem).short())
}

/// Whether a word in lower case only holds a sentence together.
pub fn is_stop_word(word: &str) -> bool {
    const STOP_WORDS: &str = "a about also an and any are as at be been being but by can could did \
        do does doing for from had has have how i if in into is it its me my no not of on onto or \
        our should so such than that the their them then there these they this those through to up \
        us via was we were what when where whether which while who why will with would you your";
    static SET: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    SET.contains(word)
}

/// The numbers and runs of letters in a text, split where case changes: `parseHTTPHeader` has three.
///
/// Scripts that put no spaces between words give one word for each character.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let (word, tail) = next_word(rest)?;
        rest = tail;
        Some(word)
    })
}

fn next_word(mut text: &str) -> Option<(&str, &str)> {
    loop {
        let start =
            text.bytes().position(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())?;
        text = &text[start..];
        let first = text.chars().next()?;
        if first.is_ascii_digit() {
            let digits = text.bytes().take_while(u8::is_ascii_digit).count();
            let (number, tail) = text.split_at(digits);
            if digits >= MIN_NUMBER_DIGITS {
                return Some((number, tail));
            }
            text = tail;
            continue;
        }
        if first.is_uppercase() || first.is_lowercase() {
            return Some(text.split_at(cased_word_length(text)));
        }
        let (character, tail) = text.split_at(first.len_utf8());
        if first.is_alphabetic() {
            return Some((character, tail));
        }
        text = tail;
    }
}

fn cased_word_length(text: &str) -> usize {
    let lower_start = run_length(text, u8::is_ascii_uppercase, char::is_uppercase);
    let (capitals, rest) = text.split_at(lower_start);
    let lower = run_length(rest, u8::is_ascii_lowercase, char::is_lowercase);
    match capitals.char_indices().next_back() {
        // The last capital starts the next word, unless only a plural's `s` follows.
        Some((last, _)) if last > 0 && lower > 0 && &rest[..lower] != "s" => last,
        _ => lower_start + lower,
    }
}

/// The bytes at the start of a text that pass a test. Nearly all are ASCII, which needs no decoding.
fn run_length(text: &str, ascii: impl Fn(&u8) -> bool, other: impl Fn(char) -> bool) -> usize {
    let length = text.bytes().take_while(ascii).count();
    match text.as_bytes().get(length) {
        Some(byte) if !byte.is_ascii() => text.len() - text.trim_start_matches(other).len(),
        _ => length,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &[&str]) {
        assert_eq!(words(text).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn splits_identifiers() {
        check(
            "parseHTTPHeader(MAX_SIZE2, URLs, 404)",
            &["parse", "HTTP", "Header", "MAX", "SIZE", "URLs", "404"],
        );
        check("größeÄndern → 计算", &["größe", "Ändern", "计", "算"]);
    }

    #[test]
    fn forms_of_a_word_are_one_term() {
        assert_eq!(Term::of("Retries"), Term::of("retrying"));
        assert_eq!(Term::of_pair("File", "Name"), Term::of("filenames"));
        assert_eq!(Term::of("selector"), Term::of("selects"));
        assert_eq!(Term::of("woken"), Term::of("wakes"));
        assert_eq!(Term::of("msgs"), Term::of("message"));
        assert_ne!(Term::of("retry"), Term::of("reply"));
        assert_eq!(Term::of("The"), None);
    }
}
