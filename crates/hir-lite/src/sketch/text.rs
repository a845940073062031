//! The text that an expression stands for, with holes for what only the running program knows.

use base_db::{Db, File};

use super::values::Following;
use super::{Expr, Form, Frame, string_words};
use crate::wiring::HOLE;
use crate::{Def, ItemRef};

/// No key or path is longer, so a longer text counts as unknown.
const MAX_BYTES: usize = 2_000;
/// Calls that give the text of their receiver, or else of their argument.
#[rustfmt::skip]
const CONVERSIONS: [&str; 8] =
    ["toString", "ToString", "to_string", "to_owned", "as_str", "to_s", "str", "string"];
/// The modules whose `join` puts slashes between its arguments.
const PATH_MODULES: [&str; 6] = ["path", "filepath", "posix", "posixpath", "url", "Path"];

/// What is in the name of something that gives a path or a key.
#[rustfmt::skip]
const TEXT_WORDS: [&str; 10] =
    ["url", "uri", "path", "prefix", "route", "base", "root", "endpoint", "topic", "api"];

impl<'db> Expr<'db> {
    /// Whether it is worth working out as a path, going by how it is written.
    pub fn may_be_path(self) -> bool {
        let shows_it = |it: Expr<'db>| {
            let is_constant = it.form() == Form::Name && !it.name().contains(char::is_lowercase);
            it.value().label().contains('/') || is_constant || is_named_for_text(it.name())
        };
        is_named_for_text(self.name()) || self.value().descendants().any(shows_it)
    }

    pub fn is_string(self) -> bool {
        matches!(self.form(), Form::Text | Form::Symbol | Form::Prose | Form::Template)
    }

    /// `None` unless it is known to be a string.
    pub fn text(self) -> Option<String> {
        Evaluation(Following::new()).text(self)
    }

    pub fn text_or_hole(self) -> String {
        or_hole(self.text())
    }
}

struct Evaluation(Following);

impl Evaluation {
    fn text(&mut self, expr: Expr<'_>) -> Option<String> {
        self.0.spend()?;
        let text = match expr.form() {
            Form::Text | Form::Symbol => expr.phrase().word.to_string(),
            Form::Prose => HOLE.to_owned(),
            Form::Template => expr.children().map(|piece| or_hole(self.text(piece))).collect(),
            Form::Sum => self.joined(expr.children().collect(), "")?,
            Form::Choice => expr.children().find_map(|it| self.text(it))?,
            Form::Call => self.computed(expr)?,
            Form::Name => self.named(expr)?,
            _ => return None,
        };
        (text.len() <= MAX_BYTES).then_some(text)
    }

    fn joined(&mut self, pieces: Vec<Expr<'_>>, between: &str) -> Option<String> {
        let texts: Vec<_> = pieces.into_iter().map(|piece| self.text(piece)).collect();
        if texts.iter().all(Option::is_none) {
            return None;
        }
        Some(texts.into_iter().map(or_hole).collect::<Vec<_>>().join(between))
    }

    fn computed(&mut self, call: Expr<'_>) -> Option<String> {
        let receiver = call.receiver().map_or("", Expr::name);
        match call.name() {
            "Sprintf" | "sprintf" | "format" | "Format" => self.formatted(call),
            "join" | "Join" | "JoinPath" if PATH_MODULES.contains(&receiver) => {
                let path = self.joined(call.args(), "/")?;
                Some(if path.contains("://") { path } else { path.replace("//", "/") })
            }
            // A setting counts as its default.
            "getenv" | "env" => self.text(call.arg(1)?),
            "get" if receiver == "environ" => self.text(call.arg(1)?),
            "strip" | "lstrip" | "rstrip" | "trim" => self.text(call.receiver()?),
            "nameof" => Some(call.arg(0)?.name().to_owned()),
            name if CONVERSIONS.contains(&name) => self.text(call.receiver().or(call.arg(0))?),
            _ if let Some(default) = call.option(&["default"]) => self.text(default),
            // Most such calls get a record's data, and resolving them all would cost too much.
            name if call.receiver().is_some()
                && call.entries().is_empty()
                && !is_named_for_text(name) =>
            {
                None
            }
            _ => {
                let frame = Frame::of_call(call, call.function()?);
                let [result] = frame.scope().results()[..] else { return None };
                self.text(result)
            }
        }
    }

    /// `Sprintf("/a/%d", id)`.
    fn formatted(&mut self, call: Expr<'_>) -> Option<String> {
        let mut args = call.receiver().filter(|it| it.is_string()).into_iter().chain(call.args());
        let template = self.text(args.next()?)?;
        let marked = ["%s", "%d", "%v"].iter().fold(template, |text, it| text.replace(it, "{}"));
        let mut pieces = marked.split("{}");
        let mut text = pieces.next()?.to_owned();
        for piece in pieces {
            text += &or_hole(args.next().and_then(|it| self.text(it)));
            text += piece;
        }
        Some(text)
    }

    fn named(&mut self, name: Expr<'_>) -> Option<String> {
        let value = self.0.step(name)?;
        let text = self.text(value);
        if text.as_ref().is_some_and(|it| !it.starts_with(HOLE)) {
            let may_be_skipped =
                name.binding().and_then(Expr::branch).is_some_and(|it| !it.holds(name));
            let earlier =
                name.earlier_value().filter(|_| may_be_skipped).and_then(|it| self.text(it));
            return match earlier {
                Some(earlier) if earlier.is_empty() => Some(earlier),
                Some(earlier) if Some(&earlier) != text.as_ref() => Some(HOLE.to_owned()),
                _ => text,
            };
        }
        // What is computed under a condition has a plain default, as a rule.
        let default = name.earlier_value().and_then(|it| self.text(it));
        default.filter(|it| text.is_some() || it.trim_matches('/').is_empty()).or(text)
    }
}

fn is_named_for_text(name: &str) -> bool {
    let name = name.to_lowercase();
    TEXT_WORDS.iter().any(|it| name.contains(it))
}

fn or_hole(text: Option<String>) -> String {
    text.unwrap_or_else(|| HOLE.to_owned())
}

/// The values of a file that are made of a piece, and are strings with a word.
pub(super) fn constants_with(db: &dyn Db, file: File, piece: &str, word: &str) -> Vec<Def> {
    let has = |text: &str, word: &str| string_words(text).any(|it| it.eq_ignore_ascii_case(word));
    let is_piece = |it: Expr<'_>| it.name() == piece || (it.is_string() && has(it.label(), piece));
    let bindings = Expr::root(db, file).into_iter().flat_map(Expr::children);
    let constant = |binding: Expr<'_>| {
        let value = binding.held().filter(|it| it.descendants().any(is_piece))?;
        let spans = &crate::parse::source_map(db, file).items;
        let mut named = ItemRef::root(db, file).file_items().zip(spans.iter());
        let (item, _) =
            named.find(|(it, span)| it.kind.is_value() && span.name.touches(binding.offset()))?;
        has(&value.text()?, word).then(|| item.def())
    };
    bindings.filter(|it| it.form() == Form::Binding).filter_map(constant).collect()
}
