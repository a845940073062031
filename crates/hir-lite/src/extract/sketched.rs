//! The index keys by which the rules of frameworks find their files.

use super::Key;
use crate::Name;
use crate::facts::{FileFacts, Form, Import, Origin, Phrase, Role, string_words};

/// A library is told by so many segments, as in `github.com/gin-gonic/gin`.
const IMPORT_SEGMENTS: usize = 4;

/// A constant's text is put together in no more steps.
const MAX_PIECE_DEPTH: usize = 8;

/// Stands in [`Key::Quotes`] for any string that may be a URL.
pub(crate) const ANY_URL: &str = "/";

pub(super) fn keys(facts: &FileFacts) -> Vec<Key> {
    let mut keys = Vec::new();
    if facts.sketch.phrases.is_empty() {
        return keys;
    }
    for import in &facts.items.imports {
        keys.extend(prefixes(imported(import)).map(Key::Imports));
    }
    let is_keyword = |it: &Phrase| facts.sketch.phrases[it.parent as usize].form == Form::Call;
    for phrase in &facts.sketch.phrases {
        let name = || Name::new(&phrase.word);
        if phrase.has_text() && is_in_constant(facts, phrase) {
            keys.extend(string_words(&phrase.word).map(|word| constant_key(Name::caseless(word))));
        } else if phrase.form == Form::Name && is_in_constant(facts, phrase) {
            keys.push(built_on_key(name()));
        }
        match phrase.form {
            Form::Call => keys.push(Key::Calls(name())),
            Form::OwnMember => keys.push(Key::ComputesMember),
            Form::Attribute => keys.push(Key::Attribute(name())),
            Form::Name if phrase.role == Role::Receiver && phrase.bound.is_some() => {
                keys.push(Key::Receiver(name()))
            }
            Form::Name if phrase.role == Role::Label && is_keyword(phrase) => {
                keys.extend(string_words(&phrase.word).map(word_key));
            }
            Form::Text | Form::Symbol => {
                keys.extend(string_words(&phrase.word).map(word_key));
                if phrase.word.starts_with('/') || phrase.word.contains("://") {
                    keys.push(word_key(ANY_URL));
                }
            }
            _ => {}
        }
    }
    keys
}

/// Whether a phrase is a piece of what a name outside any function is given.
fn is_in_constant(facts: &FileFacts, piece: &Phrase) -> bool {
    let phrases = &facts.sketch.phrases;
    let outer = |it: &&Phrase| (it.parent != 0).then(|| &phrases[it.parent as usize]);
    let mut around = std::iter::successors(Some(piece), outer).skip(1).take(MAX_PIECE_DEPTH);
    let holder = around
        .find(|it| !matches!(it.form, Form::Sum | Form::Template | Form::Choice | Form::Call));
    piece.role != Role::Receiver
        && holder.is_some_and(|it| it.form == Form::Binding && it.parent == 0)
}

/// That of a file with a constant whose value has a string with this caseless word.
pub(crate) fn constant_key(word: Name) -> Key {
    Key::Quotes(Name::known("=").join(word))
}

/// That of a file with a constant whose value has this name in it.
pub(crate) fn built_on_key(name: Name) -> Key {
    Key::Quotes(Name::known("+").join(name))
}

pub(crate) fn word_key(word: &str) -> Key {
    Key::Quotes(Name::caseless(word))
}

/// The key of every file that imports a module, or anything in it.
pub(crate) fn import_key(module: &str) -> Key {
    Key::Imports(module_name(module))
}

/// `None` for an import from the project itself, which may pass on any library's names.
pub(crate) fn is_of_library(import: &Import, modules: &[&str]) -> Option<bool> {
    let own: Vec<_> = prefixes(imported(import)).collect();
    let is_its = |module: &&str| own.contains(&module_name(module));
    (!own.is_empty()).then(|| modules.iter().any(is_its))
}

fn module_name(module: &str) -> Name {
    prefixes(segments(module).collect()).last().unwrap_or_default()
}

fn imported(import: &Import) -> Vec<Name> {
    let path = import.path.iter().copied();
    match &import.origin {
        Origin::Specifier(relative) if relative.starts_with('.') => Vec::new(),
        Origin::Specifier(module) => segments(module).chain(path).collect(),
        Origin::Scope | Origin::Global => path.collect(),
    }
}

fn segments(module: &str) -> impl Iterator<Item = Name> {
    module.split(['/', '.', '*']).filter(|it| !it.is_empty()).map(Name::new)
}

fn prefixes(segments: Vec<Name>) -> impl Iterator<Item = Name> {
    segments.into_iter().take(IMPORT_SEGMENTS).scan(Name::default(), |prefix, segment| {
        *prefix = prefix.join(segment);
        Some(*prefix)
    })
}
