//! Whether a file is source, and in which language, or a manifest.

use base_db::{LanguageTag, Role};

use super::LanguageSet;
use crate::{Spec, paths};

impl LanguageSet {
    /// `first_line` identifies a file whose name does not.
    pub fn classify(self, path: &str, first_line: Option<&str>) -> Option<Role> {
        let file_name = paths::file_name(path);
        let extension = file_name.rsplit_once('.').map(|(_, extension)| extension);
        let interpreter = first_line.and_then(interpreter);
        let claims = |spec: &&Spec| {
            extension.is_some_and(|extension| {
                spec.extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
            }) || interpreter.is_some_and(|interpreter| spec.interpreters.contains(&interpreter))
                || spec
                    .opening
                    .zip(first_line)
                    .is_some_and(|(opening, line)| line.starts_with(opening))
        };
        if let Some(spec) = self.0.iter().map(|language| language.spec()).find(claims) {
            return Some(Role::Source(LanguageTag(spec.name)));
        }
        if self.0.iter().any(|language| language.is_manifest(file_name)) {
            return Some(Role::Manifest);
        }
        None
    }
}

/// `python` from `#!/usr/bin/env -S python3.12 -u`.
fn interpreter(first_line: &str) -> Option<&str> {
    let mut words = first_line.strip_prefix("#!")?.split_whitespace().map(paths::file_name);
    let program =
        words.find(|word| *word != "env" && !word.starts_with('-') && !word.contains('='))?;
    Some(program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
}
