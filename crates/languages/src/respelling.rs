//! Shows a grammar older syntax in the place of what it cannot parse. Every offset stays, and a
//! lowering still reads the text as it was written.

use std::borrow::Cow;
use std::sync::OnceLock;

use regex::Regex;

/// A pattern finds one place at a time in a list, such as that of a type's parameters.
const MAX_PASSES: usize = 8;

pub(crate) struct Respelling {
    /// Each pattern's first group gives way to the stand-in, which spaces fill up.
    rules: &'static [(&'static str, &'static str)],
    patterns: OnceLock<Vec<Regex>>,
}

impl Respelling {
    pub(crate) const fn new(rules: &'static [(&'static str, &'static str)]) -> Respelling {
        Respelling { rules, patterns: OnceLock::new() }
    }

    pub(crate) fn apply<'t>(&self, text: impl Into<Cow<'t, str>>) -> Cow<'t, str> {
        let compile = |(pattern, _): &(&str, &str)| {
            Regex::new(pattern).expect("the tests compile every pattern")
        };
        let patterns = self.patterns.get_or_init(|| self.rules.iter().map(compile).collect());
        let mut text = text.into();
        for (pattern, (_, stand_in)) in patterns.iter().zip(self.rules) {
            for _ in 0..MAX_PASSES {
                let Some(respelled) = respell(&text, pattern, stand_in) else { break };
                text = Cow::Owned(respelled);
            }
        }
        text
    }
}

fn respell(text: &str, pattern: &Regex, stand_in: &str) -> Option<String> {
    let mut respelled = String::new();
    for place in pattern.captures_iter(text).filter_map(|found| found.get(1)) {
        respelled.push_str(&text[respelled.len()..place.start()]);
        let blanks = place.as_str().bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        respelled.extend(stand_in.chars().chain(blanks.skip(stand_in.len())).take(place.len()));
    }
    let rest = &text[respelled.len()..];
    (!respelled.is_empty()).then(|| respelled + rest)
}
