//! Whether a file is source, and in which language, or a manifest.

use base_db::{LanguageTag, Role};

use super::{LANGUAGES, Spec};
use crate::paths;

/// `first_line` identifies a script that has no extension.
pub fn classify(path: &str, first_line: Option<&str>) -> Option<Role> {
    let file_name = paths::file_name(path);
    let extension = file_name.rsplit_once('.').map(|(_, extension)| extension);
    let interpreter = first_line.and_then(interpreter);
    let claims = |spec: &&Spec| {
        extension.is_some_and(|extension| {
            spec.extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
        }) || interpreter.is_some_and(|interpreter| spec.interpreters.contains(&interpreter))
    };
    match LANGUAGES.iter().map(|language| language.spec()).find(claims) {
        Some(spec) => Some(Role::Source(LanguageTag(spec.name))),
        None => LANGUAGES
            .iter()
            .any(|language| language.is_manifest(file_name))
            .then_some(Role::Manifest),
    }
}

/// `python` from `#!/usr/bin/env -S python3.12 -u`.
fn interpreter(first_line: &str) -> Option<&str> {
    let mut words = first_line.strip_prefix("#!")?.split_whitespace().map(paths::file_name);
    let program =
        words.find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))?;
    Some(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}
