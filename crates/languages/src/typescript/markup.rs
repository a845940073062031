//! Scans the HTML of a single-file component for its scripts, its tags and the code between them.

use std::borrow::Cow;

use hir_lite::facts::TextRange;
use hir_lite::syntax::{Grammar, Token};

/// How code is written in markup.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Braces {
    /// `{code}`, in text and in tags.
    Single,
    /// `{{ code }}`, in text only.
    Double,
}

pub(crate) enum Markup<'t> {
    Open(Tag<'t>),
    Close(&'t str),
    Code(Token<'t>),
    Script(Tag<'t>, TextRange),
}

pub(crate) struct Tag<'t> {
    pub(crate) name: Token<'t>,
    pub(crate) attributes: Vec<(Token<'t>, Option<Token<'t>>)>,
    /// What stands in single braces anywhere in the tag.
    pub(crate) code: Vec<Token<'t>>,
    pub(crate) is_empty: bool,
}

impl<'t> Tag<'t> {
    pub(crate) fn attribute(&self, name: &str) -> Option<Token<'t>> {
        self.attributes
            .iter()
            .find(|(key, _)| key.text == name)
            .map(|&(key, value)| value.unwrap_or(key))
    }
}

/// Elements that have no closing tag.
const VOID_ELEMENTS: [&str; 8] = ["area", "br", "col", "hr", "img", "input", "link", "source"];

pub(crate) struct Scanner<'t> {
    text: &'t str,
    at: usize,
    braces: Braces,
    /// A script that stands before the markup, in no tag.
    frontmatter: Option<TextRange>,
}

impl<'t> Iterator for Scanner<'t> {
    type Item = Markup<'t>;

    fn next(&mut self) -> Option<Markup<'t>> {
        loop {
            self.at += self.rest().find(['<', '{'])?;
            if self.eat("<!--") {
                self.until("-->");
            } else if self.eat("</") {
                return Some(Markup::Close(self.until(">").text.trim()));
            } else if self.braces == Braces::Double && self.eat("{{") {
                return Some(Markup::Code(self.until("}}")));
            } else if self.braces == Braces::Single && self.eat("{") {
                return Some(Markup::Code(self.braced()));
            } else if self.eat("{")
                || (self.eat("<") && !self.rest().starts_with(char::is_alphabetic))
            {
                continue;
            } else {
                let tag = self.tag();
                match tag.name.text {
                    "script" if !tag.is_empty => {
                        return Some(Markup::Script(tag, self.until("</script").range));
                    }
                    "style" if !tag.is_empty => _ = self.until("</style"),
                    _ => return Some(Markup::Open(tag)),
                }
            }
        }
    }
}

impl<'t> Scanner<'t> {
    pub(crate) fn new(text: &'t str, braces: Braces) -> Scanner<'t> {
        Scanner { text, at: 0, braces, frontmatter: None }
    }

    /// Passes over the code between two lines of `---`, if the text starts with that.
    pub(crate) fn after_frontmatter(mut self) -> Scanner<'t> {
        self.skip_space();
        if self.eat("---") {
            self.frontmatter = Some(self.until("\n---").range);
        }
        self
    }

    pub(crate) fn grammar(self) -> &'static Grammar {
        let has_jsx = self
            .scripts()
            .any(|(tag, _)| tag.attribute("lang").is_some_and(|lang| lang.text.ends_with("sx")));
        if has_jsx { &super::TSX_GRAMMAR } else { &super::TYPESCRIPT_GRAMMAR }
    }

    /// The text with everything but its scripts blanked out.
    pub(crate) fn scripts_only(self) -> Cow<'t, str> {
        let text = self.text;
        let mut kept = String::with_capacity(text.len());
        let blank_to = |kept: &mut String, end: usize| {
            let start = kept.len();
            kept.extend(
                text.bytes()
                    .take(end)
                    .skip(start)
                    .map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
            );
        };
        for script in self.frontmatter.into_iter().chain(self.scripts().map(|(_, code)| code)) {
            blank_to(&mut kept, script.start as usize);
            kept.push_str(script.slice(text));
            // Two scripts may share a line.
            kept.extend((kept.len() < text.len()).then_some('\n'));
        }
        blank_to(&mut kept, text.len());
        Cow::Owned(kept)
    }

    pub(crate) fn scripts(self) -> impl Iterator<Item = (Tag<'t>, TextRange)> {
        self.filter_map(|markup| match markup {
            Markup::Script(tag, code)
                if tag.attribute("type").is_none_or(|ty| !ty.text.contains("json")) =>
            {
                Some((tag, code))
            }
            _ => None,
        })
    }

    fn tag(&mut self) -> Tag<'t> {
        let name = self.word(&['/', '>']);
        let mut tag = Tag {
            name,
            attributes: Vec::new(),
            code: Vec::new(),
            is_empty: VOID_ELEMENTS.contains(&name.text),
        };
        loop {
            self.skip_space();
            if self.rest().is_empty() || self.eat(">") {
                return tag;
            } else if self.eat("/") {
                tag.is_empty = true;
            } else if self.braces == Braces::Single && self.eat("{") {
                tag.code.push(self.braced());
            } else {
                let key = self.word(&['=', '/', '>']);
                self.skip_space();
                let value = self.eat("=").then(|| self.value(&mut tag.code));
                tag.attributes.push((key, value));
            }
        }
    }

    fn value(&mut self, code: &mut Vec<Token<'t>>) -> Token<'t> {
        self.skip_space();
        let has_code = self.braces == Braces::Single;
        if has_code && self.eat("{") {
            let value = self.braced();
            code.push(value);
            return value;
        }
        let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.eat(quote)) else {
            return self.word(&['>']);
        };
        let start = self.at;
        while let Some(found) = self.rest().find(|c| quote.starts_with(c) || (has_code && c == '{'))
        {
            self.at += found + 1;
            if self.text[..self.at].ends_with(quote) {
                return self.token(start, self.at - 1);
            }
            code.push(self.braced());
        }
        self.token(start, start)
    }

    /// The code up to the brace that closes the one just read.
    fn braced(&mut self) -> Token<'t> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let mut depth = 1;
        while let Some(&byte) = bytes.get(self.at) {
            self.at += 1;
            match byte {
                b'{' => depth += 1,
                b'}' if depth == 1 => return self.token(start, self.at - 1),
                b'}' => depth -= 1,
                // A quote with no partner on its line is an apostrophe, in a comment or a pattern.
                b'"' | b'\'' => {
                    let end = memchr::memchr2(byte, b'\n', &bytes[self.at..])
                        .map(|length| self.at + length);
                    self.at = end.filter(|&end| bytes[end] == byte).map_or(self.at, |end| end + 1);
                }
                _ => {}
            }
        }
        self.token(start, self.at)
    }

    fn word(&mut self, stops: &[char]) -> Token<'t> {
        let start = self.at;
        self.at += self
            .rest()
            .find(|c: char| c.is_whitespace() || stops.contains(&c))
            .unwrap_or(self.rest().len());
        self.token(start, self.at)
    }

    /// The text before `end`, which is passed over too.
    fn until(&mut self, end: &str) -> Token<'t> {
        let start = self.at;
        self.at += self.rest().find(end).unwrap_or(self.rest().len());
        let before = self.token(start, self.at);
        self.eat(end);
        before
    }

    fn skip_space(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.at += if found { expected.len() } else { 0 };
        found
    }

    fn rest(&self) -> &'t str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn token(&self, start: usize, end: usize) -> Token<'t> {
        let range = TextRange { start: start as u32, end: end as u32 };
        Token { text: range.slice(self.text), range }
    }
}
