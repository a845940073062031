//! What a repository's own `config` says about ignoring files.

use std::path::{Path, PathBuf};

use super::read::read_text;

#[derive(Default)]
pub(super) struct GitSettings {
    pub(super) ignores_case: bool,
    /// Takes the place of the user's.
    pub(super) excludes_file: Option<PathBuf>,
}

impl GitSettings {
    pub(super) fn read(top: &Path, git_folder: &Path) -> GitSettings {
        let text = read_text(&git_folder.join("config")).unwrap_or_default();
        let mut settings = GitSettings::default();
        let mut in_core = false;
        for line in text.lines().map(str::trim) {
            if line.starts_with('[') {
                in_core = line.to_lowercase().starts_with("[core]");
            }
            let (key, value) = line.split_once('=').unwrap_or((line, "true"));
            let value = value.trim().trim_matches('"');
            match &*key.trim().to_lowercase() {
                "ignorecase" if in_core => {
                    settings.ignores_case =
                        matches!(&*value.to_lowercase(), "true" | "yes" | "on" | "1");
                }
                "excludesfile" if in_core => settings.excludes_file = located(top, value),
                _ => {}
            }
        }
        settings
    }
}

fn located(top: &Path, written: &str) -> Option<PathBuf> {
    let path = match written.strip_prefix("~/") {
        Some(inside) => etcetera::home_dir().ok()?.join(inside),
        None => top.join(written),
    };
    Some(dunce::canonicalize(&path).unwrap_or(path))
}
