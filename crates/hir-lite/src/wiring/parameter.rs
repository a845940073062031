//! One parameter of a route's pattern, and the values that it takes.

use std::sync::OnceLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::HOLE;

const UUID_LENGTHS: [usize; 2] = [32, 36];

/// A regex that a parameter's whole value must match.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Constraint {
    pub parameter: String,
    pub regex: String,
}

pub(super) struct Parameter {
    pub(super) takes: Takes,
    /// Few routes are ever tried, so it is compiled then. One that cannot be is passed over.
    regex: Option<(String, OnceLock<Option<Regex>>)>,
}

/// The least particular first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Takes {
    /// Slashes too, or nothing.
    Anything,
    Segment,
    /// A segment that fits a regex.
    Some,
    Uuid,
    Digits,
}

impl Parameter {
    /// Takes one off the start of `rest`, and says whether it may be left out.
    pub(super) fn read(
        rest: &mut &str,
        constraints: &[Constraint],
        after_parameter: bool,
    ) -> Option<(Parameter, bool)> {
        let (text, after) = rest.split_at(length(rest, after_parameter)?);
        *rest = after;
        if text == HOLE && after.len() > 1 {
            return Some((
                Parameter { takes: Takes::Anything, regex: None },
                after.starts_with('/'),
            ));
        }
        let words = || text.split(|it| !is_letter(it));
        let stated = constraints.iter().find(|it| words().any(|word| word == it.parameter));
        let regex = stated.map(|it| it.regex.clone()).or_else(|| written_regex(text));
        let is_typed = |types: &[&str]| {
            text.contains(':') && !text.starts_with(':') && words().any(|it| types.contains(&it))
        };
        let takes = match regex.as_deref() {
            Some("\\d+" | "[0-9]+") => Takes::Digits,
            Some(regex) if may_take_slash(regex) => Takes::Anything,
            Some("[^/]+") => Takes::Segment,
            Some(_) => Takes::Some,
            None if is_typed(&["int", "long"]) => Takes::Digits,
            None if is_typed(&["uuid", "guid"]) => Takes::Uuid,
            None if ["*", "...", "<path:", ":path}", "+"].iter().any(|it| text.contains(it)) => {
                Takes::Anything
            }
            None => Takes::Segment,
        };
        let has_default = text.starts_with('{') && regex.is_none() && text.contains(['=', '?']);
        let is_optional = has_default
            || text.ends_with('?')
            || text.contains(">?")
            || (text.starts_with("[[") || (text.starts_with(':') && text.ends_with('*')));
        let regex = regex.filter(|it| !it.contains(HOLE)).map(|it| (it, OnceLock::new()));
        Some((Parameter { takes, regex }, is_optional))
    }

    /// How much of the start of `text` it can take.
    pub(super) fn lengths<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        let segment = text.find('/').unwrap_or(text.len());
        let most = if self.takes == Takes::Anything { text.len() } else { segment };
        (0..=most).filter(move |&length| text.get(..length).is_some_and(|it| self.takes(it)))
    }

    fn takes(&self, value: &str) -> bool {
        if value == HOLE {
            return true;
        }
        if let Some(regex) = self.compiled() {
            return regex.is_match(value)
                || (self.takes == Takes::Anything && self.fits_filled(value));
        }
        match self.takes {
            Takes::Anything => true,
            _ if value.is_empty() => false,
            Takes::Segment | Takes::Some => true,
            Takes::Digits => value.bytes().all(|byte| byte.is_ascii_digit()),
            Takes::Uuid => {
                UUID_LENGTHS.contains(&value.len())
                    && value.bytes().all(|it| it.is_ascii_hexdigit() || it == b'-')
            }
        }
    }

    /// A hole among several segments may be a number or a word.
    fn fits_filled(&self, value: &str) -> bool {
        let fits =
            |filling| self.compiled().is_some_and(|it| it.is_match(&value.replace(HOLE, filling)));
        value.contains(HOLE) && (fits("1") || fits("en"))
    }

    fn compiled(&self) -> Option<&Regex> {
        let (source, compiled) = self.regex.as_ref().filter(|_| self.takes != Takes::Digits)?;
        let source = source.trim_start_matches('^').trim_end_matches('$');
        compiled.get_or_init(|| Regex::new(&format!("(?i)^(?:{source})$")).ok()).as_ref()
    }
}

/// That of the parameter which `text` starts with.
fn length(text: &str, after_parameter: bool) -> Option<usize> {
    let name_end = |text: &str| text.find(|it| !is_letter(it)).unwrap_or(text.len());
    match text.chars().next()? {
        '{' => closed(text, '{', '}'),
        '<' => closed(text, '<', '>'),
        '[' => closed(text, '[', ']'),
        // `(v4|latest)`.
        '(' => closed(text, '(', ')')
            .filter(|&it| text[..it].contains('|') && !text[..it].contains(['/', '<'])),
        '*' => {
            let name = text.trim_start_matches('*');
            Some(text.len() - name.len() + name_end(name))
        }
        // After a parameter, a colon starts a custom verb: `{name}:publish`.
        ':' if !after_parameter
            && text[1..].starts_with(|it: char| it.is_alphabetic() || it == '_') =>
        {
            let name = 1 + name_end(&text[1..]);
            let after = &text[name..];
            let constraint = match after.chars().next() {
                _ if after.starts_with("(.*") => closed(after, '(', ')')?,
                Some('(') if !after[1..].starts_with(['/', '.']) => closed(after, '(', ')')?,
                Some('{') if !after.starts_with("{/") && !after.starts_with("{.:") => {
                    closed(after, '{', '}')?
                }
                _ => 0,
            };
            Some(name + constraint + usize::from(after[constraint..].starts_with(['?', '*', '+'])))
        }
        _ => None,
    }
}

/// That of `:id(\d+)`, `:id{\d+}`, `{id:\d+}`, `{id<\d+>}` or `{name=users/*}`.
fn written_regex(parameter: &str) -> Option<String> {
    if parameter.starts_with('(') {
        return Some(parameter.to_owned());
    }
    let named = parameter.strip_prefix([':', '{'])?.trim_start_matches(is_letter).trim_start();
    let (mark, inside) = named.split_at_checked(1)?;
    let regex = match mark {
        "(" | "{" | "<" => &inside[..inside.rfind([')', '}', '>'])?],
        ":" | "=" => inside.strip_suffix('}')?.trim(),
        _ => return None,
    };
    let regex = if mark == "<" { regex.rsplit_once('>').map_or(regex, |it| it.0) } else { regex };
    let is_call =
        regex.trim_start_matches(is_letter).starts_with(['(', ':']) && !regex.starts_with('(');
    match mark {
        "=" if regex.contains('*') => Some(regex.replace("**", ".+").replace('*', "[^/]+")),
        "=" => None,
        // A word is the name of a type or of a field.
        ":" if is_call
            || regex.trim_end_matches('?').chars().all(|it| is_letter(it) || it == '.') =>
        {
            None
        }
        _ => Some(regex.to_owned()),
    }
}

fn may_take_slash(regex: &str) -> bool {
    let outside =
        ["[^/", "[^\\/", "\\."].iter().fold(regex.to_owned(), |rest, it| rest.replace(it, ""));
    [".+", ".*", "/"].iter().any(|mark| outside.contains(mark))
}

fn is_letter(it: char) -> bool {
    it.is_alphanumeric() || it == '_'
}

/// The length of what `text` starts with, up to the bracket that closes it.
pub(super) fn closed(text: &str, open: char, close: char) -> Option<usize> {
    let mut depth = 0;
    let (end, _) = text.char_indices().find(|&(_, c)| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    })?;
    Some(end + 1)
}
