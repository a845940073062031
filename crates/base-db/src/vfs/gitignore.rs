//! The ignore rules in force in a folder, as git would apply them, with or without a repository.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::git_settings::GitSettings;
use super::path::folders_above;
use super::read::read_text;
use crate::config::PathKind;
use crate::hash_of;

pub(super) const GITIGNORE: &str = ".gitignore";
pub(super) const GIT: &str = ".git";

/// A stack of ignore files, the nearest on top. Folders share the layers above them.
#[derive(Clone, Default)]
pub(super) struct Ignores {
    top: Option<Arc<Layer>>,
    ignores_case: bool,
    /// A hash of all the layers.
    pub(super) fingerprint: u64,
}

struct Layer {
    text: String,
    /// A folder whose listing is kept may never need it.
    matcher: OnceLock<Gitignore>,
    base: Base,
    outer: Ignores,
}

/// How to make a path relative to the folder of an ignore file.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Base {
    /// The folder is the root or inside it: drop this many bytes.
    Inside(usize),
    /// The folder is above the root: put this in front.
    Above(String),
}

impl Ignores {
    /// Adds the `.gitignore` of `folder`.
    pub(super) fn with_file(&self, folder: &str, text: &str) -> Ignores {
        self.with_layer(Base::Inside(if folder.is_empty() { 0 } else { folder.len() + 1 }), text)
    }

    /// Adds the root's `.gitignore`, without its catch-all patterns if they would leave nothing, as
    /// in a source package whose file was written for the packager's own repository.
    pub(super) fn with_root_file(&self, text: &str, listing: &[&str]) -> Ignores {
        let whole = self.with_file("", text);
        let mut visible = listing.iter().filter(|name| !name.starts_with('.'));
        if visible.any(|name| {
            !whole.ignores(name, PathKind::Folder) || !whole.ignores(name, PathKind::File)
        }) {
            return whole;
        }
        let kept: Vec<_> = text.lines().filter(|line| !is_catch_all(line)).collect();
        self.with_file("", &kept.join("\n"))
    }

    fn with_layer(&self, base: Base, text: &str) -> Ignores {
        let fingerprint = hash_of((self.fingerprint, self.ignores_case, &base, text));
        let layer =
            Layer { text: text.into(), matcher: OnceLock::new(), base, outer: self.clone() };
        Ignores { fingerprint, top: Some(Arc::new(layer)), ..*self }
    }

    pub(super) fn ignores(&self, path: &str, kind: PathKind) -> bool {
        let is_folder = kind.is_folder();
        let layers = std::iter::successors(self.top.as_deref(), |layer| layer.outer.top.as_deref());
        let mut verdicts = layers.map(|layer| match &layer.base {
            Base::Inside(skip) => {
                layer.matcher().matched(path.get(*skip..).unwrap_or(path), is_folder)
            }
            Base::Above(prefix) => layer.matcher().matched(format!("{prefix}{path}"), is_folder),
        });
        verdicts.find(|verdict| !verdict.is_none()).as_ref().is_some_and(Match::is_ignore)
    }
}

impl Layer {
    fn matcher(&self) -> &Gitignore {
        self.matcher.get_or_init(|| {
            let mut builder = GitignoreBuilder::new(".");
            builder.case_insensitive(self.outer.ignores_case).ok();
            for line in self.text.lines() {
                // Git passes over a pattern that it cannot read, too.
                builder.add_line(None, &with_plain_braces(line)).ok();
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        })
    }
}

/// The matcher takes `{a,b}` for a choice, which git does not.
fn with_plain_braces(pattern: &str) -> String {
    let mut plain = String::new();
    for character in pattern.chars() {
        if matches!(character, '{' | '}') && !plain.ends_with('\\') {
            plain.push('\\');
        }
        plain.push(character);
    }
    plain
}

pub(super) fn is_catch_all(pattern: &str) -> bool {
    matches!(pattern.trim_end(), "*" | "/*")
}

/// The ignore files that apply to the root from outside the watched folders: the user's, the
/// repository's `info/exclude`, and those of the folders between the repository and the root.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct OuterIgnores {
    /// The root, relative to the top of its repository and ending in `/`; `None` outside git.
    prefix: Option<String>,
    /// Texts, the weakest first, each with the length of the part of `prefix` that is above it.
    files: Vec<(usize, String)>,
    ignores_case: bool,
}

impl OuterIgnores {
    pub(super) fn read(root: &Path, user_file: Option<&Path>) -> OuterIgnores {
        let Some(top) = root.ancestors().find(|folder| folder.join(GIT).exists()) else {
            return OuterIgnores::default();
        };
        let parts = root.components().skip(top.components().count());
        let prefix: String = parts.map(|it| it.as_os_str().to_string_lossy() + "/").collect();
        let GitSettings { ignores_case, excludes_file } =
            GitSettings::read(top, &common_git_folder(top));
        let mut paths =
            Vec::from_iter(excludes_file.as_deref().or(user_file).map(|file| (0, file.to_owned())));
        paths.push((0, common_git_folder(top).join("info/exclude")));
        let starts = std::iter::once(0).chain(folders_above(&prefix).map(|it| it.len() + 1));
        let above_root = starts.filter(|&start| start < prefix.len());
        paths.extend(above_root.map(|start| (start, top.join(&prefix[..start]).join(GITIGNORE))));
        let read = |(start, path): (usize, PathBuf)| Some((start, read_text(&path).ok()?));
        OuterIgnores {
            files: paths.into_iter().filter_map(read).collect(),
            prefix: Some(prefix),
            ignores_case,
        }
    }

    pub(super) fn in_repository(&self) -> bool {
        self.prefix.is_some()
    }

    /// The rules for the root. There are none if they would ignore the root itself: whoever opens
    /// such a folder wants what is in it.
    pub(super) fn compile(&self) -> Ignores {
        let prefix = self.prefix.as_deref().unwrap_or_default();
        let empty = Ignores { ignores_case: self.ignores_case, ..Ignores::default() };
        let stack = |base: &dyn Fn(usize) -> Base, below: usize| {
            let files = self.files.iter().filter(|(start, _)| *start <= below);
            files.fold(empty.clone(), |outer, (at, text)| outer.with_layer(base(*at), text))
        };
        let is_ignored =
            |folder: &str| stack(&Base::Inside, folder.len()).ignores(folder, PathKind::Folder);
        if folders_above(prefix).any(is_ignored) {
            return Ignores::default();
        }
        stack(&|start| Base::Above(prefix[start..].to_owned()), prefix.len())
    }
}

/// The user's own ignore file, as git's configuration names it.
pub(super) fn user_ignore_file() -> Option<PathBuf> {
    // It is often a link into a repository of settings.
    ignore::gitignore::gitconfig_excludes_path()
        .map(|path| dunce::canonicalize(&path).unwrap_or(path))
}

/// Whether `folder` is a second checkout of some repository, as opposed to a submodule or a clone.
pub(super) fn is_worktree(folder: &Path) -> bool {
    linked_git_folder(folder).is_some_and(|git| worktree_owner(&git).is_some())
}

fn common_git_folder(top: &Path) -> PathBuf {
    match linked_git_folder(top) {
        Some(git) => worktree_owner(&git).unwrap_or(&git).to_owned(),
        None => top.join(GIT),
    }
}

/// Where `.git` points, if it is a file.
fn linked_git_folder(folder: &Path) -> Option<PathBuf> {
    Some(folder.join(read_text(&folder.join(GIT)).ok()?.strip_prefix("gitdir:")?.trim()))
}

fn worktree_owner(git: &Path) -> Option<&Path> {
    git.parent().filter(|parent| parent.ends_with("worktrees"))?.parent()
}
