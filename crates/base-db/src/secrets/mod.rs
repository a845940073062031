//! Masks the secrets in settings and scripts. Every line stays where it is.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::Genre::{
    self, Code, Data, Prose, Schema, Script, Settings, Style, Template, Translation,
};

/// Stands for each line of a secret.
const MASK: &str = "<masked>";

/// What takes the place of a secret.
#[derive(Clone, Copy)]
pub(crate) enum Mask {
    Word,
    /// For a file that is parsed, whose offsets must stay.
    SameLength,
}

/// A key that may name a secret. [`names_secret`] decides.
const KEY: &str = r"(?<key>[a-z0-9_.-]*(?:pass|pwd|secret|token|credential|key)[a-z0-9_.-]*)";
const QUOTED: &str = r#""""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'"#;

const ANY_FILE: &[Genre] =
    &[Code, Script, Schema, Template, Style, Settings, Prose, Translation, Data];

/// The files in which a secret is looked for, what leads up to it, and its own form.
#[rustfmt::skip]
const RULES: &[(&[Genre], &str, &str)] = &[
    // `password: two words`, to the end of the line or of its continuations.
    (&[Settings], r#"^[ \t]*(?:- +)?["']?{KEY}["']?[ \t]*[:=][ \t]*"#, r"{QUOTED}|(?:.*\\\n)*.*"),
    // `{"token": "x"}`, `Server=db;Password=x`, `export TOKEN=x`.
    (&[Settings, Data], r#"{KEY}\\?["']?[ \t]*(?:=>|[:=])[ \t]*"#, r#"{QUOTED}|\[[^\]\n]*\]|[^\s"',;&<})]+"#),
    (&[Script], r"{KEY}=", r#"{QUOTED}|[^\s"';&)]+"#),
    (&[Script], r#"{KEY}["']?[ \t]*(?:[:?]?=|:)?[ \t]"#, r"{QUOTED}"),
    (&[Script], r"^(?:export +)?{KEY}[ \t]*[:?]?=[ \t]+", r".+"),
    (&[Script, Settings], r"(?:^[ \t]*ENV +|--){KEY} +", r#"{QUOTED}|[^\s"'-]\S*"#),
    // `requirepass x`.
    (&[Settings], r"^[ \t]*{KEY}[ \t]+", r"(?:{QUOTED}|[^\s=:]\S*);?$"),
    // `<password>x</password>`, `<key>Token</key><string>x</string>`.
    (&[Settings], r"<{KEY}(?: [^>\n]*[^/>\n])?>\s*", r"<!\[CDATA\[(?s:.*?)\]\]>|[^<]+"),
    (&[Settings], r"<key>{KEY}</key>\s*<string>", r"[^<]+"),
    // `name: DB_PASSWORD` and then `value: x`, in YAML, JSON or XML.
    (&[Settings], r#"(?:name|key)"? *[:=] *["']?{KEY}["']?[\s,>]*["<]?value"? *[:=>] *"#, r"{QUOTED}|[^\n<]+"),
    (&[Schema], r"(?:password|identified by) +(?:= *)?", r"'(?:[^'\n]|'')*'"),
    // `postgres://user:x@host`.
    (ANY_FILE, r#"://[^\s:/@"']*:"#, r#"(?<value>[^\s/"']+)@"#),
    (ANY_FILE, r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----", r"(?:[A-Za-z0-9+/=\s\\:,]|-[^-])+"),
];

/// A word that ends in one of these names a secret: `PGPASSWORD`, `authtoken`.
#[rustfmt::skip]
const SECRET_ENDINGS: &[&str] = &[
    "password", "passwords", "passwd", "passphrase", "secret", "token", "credential", "credentials",
    "apikey", "privatekey", "secretkey", "accesskey", "requirepass",
];
const SECRET_WORDS: &[&str] = &["pass", "pwd"];
/// These make the `key` that follows them a secret.
#[rustfmt::skip]
const KINDS_OF_KEY: &[&str] = &[
    "private", "api", "access", "account", "app", "auth", "client", "encryption", "license", "master",
    "signing", "ssh",
];
/// A key that ends in one of these says something about a secret, and does not hold it.
#[rustfmt::skip]
const DESCRIPTIONS: &[&str] = &[
    "age", "class", "count", "days", "dir", "enabled", "endpoint", "expiration", "expires", "expiry",
    "field", "file", "header", "label", "length", "lifetime", "limit", "minutes", "name", "path",
    "policy", "prefix", "ref", "required", "seconds", "size", "timeout", "ttl", "type", "uri", "url",
];

/// A value that is no secret: a switch, a version, a structure, or the name of where the secret is.
static HARMLESS: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"(?i:true|false|null|none|nil|yes|no|on|off|~)?,?(?:[ \t]+#.*)?$",
        r"[\^~][0-9]+\.[0-9.]+$",
        r#"# |[|>][-+]?$|\{$|\{[ "{}]|\[\],?$|=[ =]"#,
        r"\$[{(]|\$[A-Z_][A-Z0-9_]*$|\$[0-9]$|<%|#\{|%\(|%[A-Za-z_]+[%(]",
        r"![A-Za-z]+ |(?:var|local|data|module)\.[a-z_]|(?:env|getenv|file)\(",
    ];
    compile(&format!("^(?:{})", forms.join("|")))
});
/// What a reference falls back on: `${DB_PASSWORD:-x}`.
static FALLBACK: LazyLock<Regex> =
    LazyLock::new(|| compile(r"^\$\{[A-Za-z0-9_.]+(?::[-=]?|-)([^}$?=-][^}]*)"));

struct Rule {
    genres: &'static [Genre],
    lead: Regex,
    value: Regex,
}

static COMPILED: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let rule = |&(genres, lead, value): &(_, &str, &str)| Rule {
        genres,
        lead: compile(&format!("(?im){}", lead.replace("{KEY}", KEY))),
        value: compile(&format!(r"(?m)\A(?:{})", value.replace("{QUOTED}", QUOTED))),
    };
    RULES.iter().map(rule).collect()
});

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the tests compile every pattern")
}

pub(crate) fn masked(text: &str, genre: Genre, mask: Mask) -> Cow<'_, str> {
    let rules = COMPILED.iter().filter(|rule| rule.genres.contains(&genre));
    let mut secrets: Vec<_> = rules.flat_map(|rule| rule.secrets_in(text)).collect();
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    secrets.sort_by_key(|secret| (secret.start, std::cmp::Reverse(secret.end)));
    let mut shown = String::with_capacity(text.len());
    let mut done = 0;
    for Range { start, end } in secrets {
        if end <= done {
            continue;
        }
        shown.push_str(&text[done..start.max(done)]);
        for line in text[start.max(done)..end].split_inclusive('\n') {
            let secret = line.trim();
            let stand_in = match mask {
                Mask::Word if !secret.is_empty() => MASK.to_owned(),
                _ => "*".repeat(secret.len()),
            };
            shown.push_str(&line.replacen(secret, &stand_in, 1));
        }
        done = end;
    }
    Cow::Owned(shown + &text[done..])
}

impl Rule {
    fn secrets_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut secrets = Vec::new();
        let mut at = 0;
        while let Some(lead) = self.lead.captures_at(text, at) {
            at = lead.get_match().end();
            if lead.name("key").is_some_and(|key| !names_secret(key.as_str())) {
                continue;
            }
            let Some(value) = self.value.captures(&text[at..]) else { continue };
            let value = value.name("value").unwrap_or(value.get_match());
            let value = at + value.start()..at + value.end();
            at = value.end;
            let starts_line =
                text[..lead.get_match().start()].bytes().last().is_none_or(|it| it == b'\n');
            if starts_line && opens_block(&text[value.clone()]) {
                let block = block_under(text, lead.get_match().start(), value);
                at = block.last().map_or(at, |line| line.end);
                secrets.extend(block.into_iter().filter_map(|line| secret_part(text, line)));
            } else {
                secrets.extend(secret_part(text, value));
            }
        }
        secrets
    }
}

fn names_secret(key: &str) -> bool {
    let mut spaced = String::new();
    for (letter, previous) in key.chars().zip(" ".chars().chain(key.chars())) {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(letter.to_ascii_lowercase());
    }
    let words: Vec<_> =
        spaced.split(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty()).collect();
    let is_secret = |word: &&str| {
        SECRET_WORDS.contains(word) || SECRET_ENDINGS.iter().any(|ending| word.ends_with(ending))
    };
    let is_secret_key =
        |pair: &[&str]| KINDS_OF_KEY.contains(&pair[0]) && matches!(pair[1], "key" | "keys");
    (words.iter().any(is_secret) || words.windows(2).any(is_secret_key))
        && !words.last().is_some_and(|last| DESCRIPTIONS.contains(last))
}

/// Whether the value is on the lines below.
fn opens_block(value: &str) -> bool {
    matches!(value.trim_end().trim_end_matches(['-', '+']), "" | "|" | ">" | "[")
}

/// The values on the lines that are indented under a key. Keys among them are judged on their own.
fn block_under(text: &str, line_start: usize, opener: Range<usize>) -> Vec<Range<usize>> {
    let margin = |line: &str| line.len() - line.trim_start_matches([' ', '\t', '-']).len();
    let is_text = text[opener.clone()].starts_with(['|', '>']);
    let outer = margin(&text[line_start..]);
    let mut values = Vec::new();
    let mut start = opener.end;
    for line in text[opener.end..].split_inclusive('\n') {
        let value = line[margin(line)..].trim_end().trim_end_matches(',');
        let is_key = !is_text && (value.ends_with([':', '{']) || value.contains(": "));
        if !value.is_empty() && (margin(line) <= outer || is_key) {
            break;
        }
        values.push(start + margin(line)..start + margin(line) + value.len());
        start += line.len();
    }
    values
}

/// What is to be masked of a value: nothing, its fallback, or all that is inside its quotes.
fn secret_part(text: &str, value: Range<usize>) -> Option<Range<usize>> {
    let whole = text[value.clone()].trim_end();
    let is_enclosed = |quote: &&str| {
        whole.len() >= 2 * quote.len() && whole.starts_with(quote) && whole.ends_with(quote)
    };
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(is_enclosed).map_or(0, str::len);
    let (start, inner) = (value.start + quote, &whole[quote..whole.len() - quote]);
    if let Some(fallback) = FALLBACK.captures(inner).and_then(|it| it.get(1)) {
        return Some(start + fallback.start()..start + fallback.end());
    }
    (!HARMLESS.is_match(inner)).then(|| start..start + inner.len())
}

#[cfg(test)]
mod tests;
