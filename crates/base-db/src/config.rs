//! `codegraph.json`. A mistake is reported with its line, and the rest of the file still applies.

use std::cmp::Reverse;
use std::fmt;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use jsonc_parser::ast::{ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use crate::{LanguageTag, printable};

pub(crate) const CONFIG_FILE: &str = "codegraph.json";

#[derive(Default)]
pub(crate) struct Config {
    /// Indexed even though `.gitignore` or a built-in rule leaves them out.
    pub(crate) include: Patterns,
    pub(crate) exclude: Patterns,
    pub(crate) deprioritize: Patterns,
    pub(crate) entry_points: EntryPoints,
    pub(crate) dependencies: Dependencies,
    /// Lower-case name endings with their dot, the longest first.
    extensions: Vec<(String, LanguageTag)>,
    pub(crate) problems: Vec<ConfigProblem>,
}

/// A mistake in `codegraph.json`. It displays as `codegraph.json:LINE: MESSAGE`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct ConfigProblem {
    /// The line, counting from one.
    pub line: u32,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for ConfigProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{CONFIG_FILE}:{}: {}", self.line, self.message)
    }
}

impl Config {
    pub(crate) fn parse(text: &str, language_named: fn(&str) -> Option<LanguageTag>) -> Config {
        let mut reader = Reader { text, problems: Vec::new() };
        let mut config = Config::default();
        for setting in reader.settings() {
            match setting.name.as_str() {
                "include" => config.include = reader.patterns(&setting),
                "exclude" => config.exclude = reader.patterns(&setting),
                "deprioritize" => config.deprioritize = reader.patterns(&setting),
                "extensions" => config.extensions = reader.extensions(&setting, language_named),
                "entryPoints" => config.entry_points = reader.entry_points(&setting),
                "dependencies" => config.dependencies = reader.dependencies(&setting),
                "$schema" => {}
                other => reader.report(
                    setting.start(),
                    format!(
                        "unknown setting {other:?}: \
                         use include, exclude, deprioritize, extensions, entryPoints or dependencies"
                    ),
                ),
            }
        }
        reader.problems.sort_by_key(|problem| problem.line);
        Config { problems: reader.problems, ..config }
    }

    pub(crate) fn unreadable(reason: impl fmt::Display) -> Config {
        let problem = ConfigProblem { line: 1, message: format!("not read: {reason}") };
        Config { problems: vec![problem], ..Config::default() }
    }

    pub(crate) fn language_of(&self, path: &str) -> Option<LanguageTag> {
        if self.extensions.is_empty() {
            return None;
        }
        let name = path.rsplit('/').next()?.to_lowercase();
        self.extensions.iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, tag)| *tag)
    }
}

/// Whether installed libraries are read.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum Dependencies {
    /// Wherever their tools keep them.
    #[default]
    Found,
    /// The same, with Python's in the environment at this path.
    Environment(String),
    Off,
}

/// The definitions that the project says are called from outside.
#[derive(Clone, Default)]
pub struct EntryPoints {
    files: Patterns,
    names: Patterns,
    /// Compiled patterns cannot be compared, so their text is.
    written: String,
}

impl EntryPoints {
    /// Whether something outside loads this file.
    pub fn has_file(&self, path: &str) -> bool {
        self.files.covers(path, PathKind::File)
    }

    /// Whether something outside calls what has this bare or qualified name.
    pub fn has_name(&self, name: &str) -> bool {
        self.names.names(name, PathKind::File)
    }
}

impl PartialEq for EntryPoints {
    fn eq(&self, other: &EntryPoints) -> bool {
        self.written == other.written
    }
}

/// A list of patterns in the syntax of `.gitignore`, relative to the root.
#[derive(Clone, Default)]
pub(crate) struct Patterns {
    matcher: Option<Gitignore>,
    /// The patterns that are not negated.
    positive: Vec<String>,
}

/// A pattern that ends in `/` matches only a folder.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PathKind {
    File,
    Folder,
}

impl PathKind {
    pub(crate) fn is_folder(self) -> bool {
        self == PathKind::Folder
    }
}

impl Patterns {
    /// Whether the patterns match this very path.
    pub(crate) fn names(&self, path: &str, kind: PathKind) -> bool {
        self.matcher
            .as_ref()
            .is_some_and(|matcher| matcher.matched(path, kind.is_folder()).is_ignore())
    }

    /// Whether the patterns match this path or a folder above it.
    pub(crate) fn covers(&self, path: &str, kind: PathKind) -> bool {
        let matcher = self.matcher.as_ref();
        matcher.is_some_and(|it| it.matched_path_or_any_parents(path, kind.is_folder()).is_ignore())
    }

    /// Whether a pattern spells out `folder` on its way to something inside it.
    pub(crate) fn leads_through(&self, folder: &str) -> bool {
        self.positive.iter().any(|pattern| {
            let rest = pattern.trim_start_matches('/').strip_prefix(folder);
            rest.is_some_and(|rest| rest.starts_with('/'))
        })
    }

    /// Whether a pattern could match something inside `folder`.
    pub(crate) fn may_match_in(&self, folder: &str) -> bool {
        self.positive.iter().any(|pattern| {
            let is_anchored = pattern.trim_end_matches('/').contains('/');
            let parts = pattern.trim_matches('/').split('/');
            let literal = parts.take_while(|part| !part.contains(['*', '?', '[', '{', '\\']));
            !is_anchored || literal.zip(folder.split('/')).all(|(part, name)| part == name)
        })
    }
}

struct Reader<'a> {
    text: &'a str,
    problems: Vec<ConfigProblem>,
}

impl<'a> Reader<'a> {
    fn settings(&mut self) -> Vec<ObjectProp<'a>> {
        match parse_to_ast(self.text, &CollectOptions::default(), &ParseOptions::default()) {
            Ok(parsed) => match parsed.value {
                Some(Value::Object(object)) => return object.properties,
                Some(other) => self.report(other.start(), "expected an object of settings".into()),
                None => {}
            },
            Err(error) => {
                self.report(error.range().start, format!("{}; the file is not used", error.kind()));
            }
        }
        Vec::new()
    }

    fn dependencies(&mut self, setting: &ObjectProp<'_>) -> Dependencies {
        match &setting.value {
            Value::BooleanLit(flag) if flag.value => Dependencies::Found,
            Value::BooleanLit(_) => Dependencies::Off,
            Value::StringLit(path) => Dependencies::Environment(path.value.to_string()),
            other => {
                let message = "dependencies must be false, or the path of a Python environment";
                self.report(other.start(), message.into());
                Dependencies::Off
            }
        }
    }

    fn patterns(&mut self, setting: &ObjectProp<'_>) -> Patterns {
        let name = setting.name.as_str();
        let Value::Array(list) = &setting.value else {
            self.report(setting.value.start(), format!("{name} must be a list of patterns"));
            return Patterns::default();
        };
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        let mut positive = Vec::new();
        for element in &list.elements {
            let Value::StringLit(pattern) = element else {
                self.report(element.start(), format!("a pattern of {name} must be a string"));
                continue;
            };
            // People write `./src` for what `.gitignore` spells `/src`.
            let pattern = &*pattern.value;
            let pattern = if pattern.starts_with("./") { &pattern[1..] } else { pattern };
            match builder.add_line(None, pattern) {
                Ok(_) if pattern.starts_with('!') => {}
                Ok(_) => positive.push(pattern.to_owned()),
                Err(error) => self.report(element.start(), error.to_string()),
            }
        }
        let matcher = builder.build().map_err(|error| self.report(list.start(), error.to_string()));
        Patterns { matcher: matcher.ok(), positive }
    }

    fn entry_points(&mut self, setting: &ObjectProp<'_>) -> EntryPoints {
        let Value::Object(lists) = &setting.value else {
            let message = r#"entryPoints must be an object such as {"names": ["on_*"]}"#;
            self.report(setting.value.start(), message.into());
            return EntryPoints::default();
        };
        let written = lists.text(self.text).to_owned();
        let mut entry_points = EntryPoints { written, ..EntryPoints::default() };
        for list in &lists.properties {
            match list.name.as_str() {
                "files" => entry_points.files = self.patterns(list),
                "names" => entry_points.names = self.patterns(list),
                other => {
                    let message = format!("unknown list {other:?}: use files or names");
                    self.report(list.start(), message);
                }
            }
        }
        entry_points
    }

    fn extensions(
        &mut self,
        setting: &ObjectProp<'_>,
        language_named: fn(&str) -> Option<LanguageTag>,
    ) -> Vec<(String, LanguageTag)> {
        let Value::Object(map) = &setting.value else {
            let message = r#"extensions must be an object such as {".inc": "php"}"#;
            self.report(setting.value.start(), message.into());
            return Vec::new();
        };
        let mut extensions = Vec::new();
        for entry in &map.properties {
            let extension = entry.name.as_str().trim_start_matches(['*', '.']).to_lowercase();
            let name = entry.value.as_string_lit().map(|name| name.value.to_lowercase());
            match name.as_deref().and_then(language_named) {
                Some(_) if extension.is_empty() || extension.contains('/') => {
                    let message = format!("{:?} is not an extension", entry.name.as_str());
                    self.report(entry.start(), message);
                }
                Some(language) => extensions.push((format!(".{extension}"), language)),
                None => {
                    let message = format!("unknown language {}", entry.value.text(self.text));
                    self.report(entry.value.start(), message);
                }
            }
        }
        extensions.sort_by_key(|(ending, _)| Reverse(ending.len()));
        extensions
    }

    fn report(&mut self, offset: usize, message: String) {
        let line = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() as u32 + 1;
        self.problems.push(ConfigProblem { line, message: printable(&message).into_owned() });
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};

    use super::*;

    const PHP: LanguageTag = LanguageTag("php");

    fn check(text: &str, problems: Expect) -> Config {
        let config = Config::parse(text, |name| (name == "php").then_some(PHP));
        problems.assert_eq(&config.problems.iter().map(|it| format!("{it}\n")).collect::<String>());
        config
    }

    #[test]
    fn mistakes_have_their_line_and_the_rest_applies() {
        let config = check(
            r#"{ // Comments and trailing commas are fine.
                "exclude": ["./old", 7, "a[", "*.gen.php",],
                "exlude": [],
                "include": "lib",
                "extensions": {"INC": "PHP", ".x": "cobol", "": "php"},
            }"#,
            expect![[r#"
                codegraph.json:2: a pattern of exclude must be a string
                codegraph.json:2: error parsing glob 'a[': unclosed character class; missing ']'
                codegraph.json:3: unknown setting "exlude": use include, exclude, deprioritize, extensions, entryPoints or dependencies
                codegraph.json:4: include must be a list of patterns
                codegraph.json:5: unknown language "cobol"
                codegraph.json:5: "" is not an extension
            "#]],
        );
        assert!(config.exclude.covers("old/a.php", PathKind::File));
        assert!(config.exclude.covers("src/a.gen.php", PathKind::File));
        assert!(!config.exclude.covers("src/old/a.php", PathKind::File));
        assert_eq!(config.language_of("a.Inc"), Some(PHP));
    }

    #[test]
    fn entry_points_are_files_and_names() {
        let config = check(
            r#"{"entryPoints": {"files": ["hooks/"], "names": ["on_*"], "paths": []}}"#,
            expect![[r#"
                codegraph.json:1: unknown list "paths": use files or names
            "#]],
        );
        assert!(config.entry_points.has_file("hooks/a.py"));
        assert!(config.entry_points.has_name("on_save"));
        assert!(!config.entry_points.has_name("save"));
    }

    #[test]
    fn broken_syntax_is_reported() {
        check(
            "{\n\"exclude\": [\"a\"\n}",
            expect![[r#"
                codegraph.json:3: Unexpected close brace; the file is not used
            "#]],
        );
    }

    #[test]
    fn deep_nesting_does_not_overflow_the_stack() {
        assert_eq!(Config::parse(&"[".repeat(100_000), |_| None).problems.len(), 1);
    }
}
