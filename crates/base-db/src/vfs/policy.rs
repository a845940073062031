//! Which files and folders are indexed: `codegraph.json` first, then `.gitignore`, then convention.

use std::path::Path;

use super::conventions;
use super::gitignore::{self, GIT, GITIGNORE, Ignores, OuterIgnores};
use super::listing::Judgement;
use super::path::{join, split};
use super::read::{is_missing, open, read_open, read_text};
use crate::config::{CONFIG_FILE, Config, PathKind};
use crate::{Format, LanguageTag, Lookalike, Role, SkipReason, hash_of, secrets};

/// What this crate has to be told about languages.
#[derive(Clone, Copy)]
pub struct Languages {
    /// The role of source or a manifest. The second argument is the first line of a file whose name tells nothing.
    pub classify: fn(&str, Option<&str>) -> Option<Role>,
    pub named: fn(&str) -> Option<LanguageTag>,
    pub lookalikes: &'static [Lookalike],
}

/// The texts that a policy is made from. They are few and small, so each refresh reads them.
#[derive(Default, PartialEq, Eq)]
pub(super) struct PolicySources {
    config: Option<Result<String, SkipReason>>,
    outer: OuterIgnores,
}

impl PolicySources {
    pub(super) fn read(root: &Path, user_ignore_file: Option<&Path>) -> PolicySources {
        let path = root.join(CONFIG_FILE);
        let config = match open(&path) {
            Ok((file, metadata)) => Some(read_open(file, &metadata).map(|it| it.text)),
            Err(error) if is_missing(&error) => None,
            Err(_) if path.is_symlink() => Some(Err(SkipReason::SymbolicLink)),
            Err(error) => Some(Err(error.into())),
        };
        PolicySources { config, outer: OuterIgnores::read(root, user_ignore_file) }
    }
}

pub(super) struct Policy {
    pub(super) sources: PolicySources,
    pub(super) config: Config,
    pub(super) languages: Languages,
    config_hash: u64,
}

/// What a folder passes on to its entries.
#[derive(Clone)]
pub(super) struct Scope {
    pub(super) ignores: Ignores,
    /// The folder is left out, and is entered only for what `include` names in it.
    pub(super) included_only: bool,
    in_repository: bool,
    at_project_top: bool,
    /// At the root: any entry that comes or goes may change what its `.gitignore` means.
    pub(super) has_catch_all: bool,
}

/// What becomes of a folder.
pub(super) enum Verdict {
    Enter(Scope),
    /// Left out, with the reason.
    Skip(SkipReason),
    /// Left out, and not worth a mention.
    Ignore,
}

impl Policy {
    pub(super) fn new(sources: PolicySources, languages: Languages) -> Policy {
        let config = match &sources.config {
            Some(Ok(text)) => Config::parse(text, languages.named),
            Some(Err(reason)) => Config::unreadable(reason),
            None => Config::default(),
        };
        let config_hash = hash_of(sources.config.as_ref().and_then(|text| text.as_ref().ok()));
        Policy { sources, config, languages, config_hash }
    }

    /// A hash of all that [`Self::judge_file`] goes by, besides the file.
    pub(super) fn rules_in(&self, scope: &Scope) -> u64 {
        hash_of((self.config_hash, scope.ignores.fingerprint, scope.included_only))
    }

    /// What [`Self::judge_file`] said when it was last asked.
    pub(super) fn role_by(&self, judgement: Judgement<'_>) -> Option<Role> {
        match judgement {
            Judgement::Ignored => None,
            Judgement::Source(language) => (self.languages.named)(language).map(Role::Source),
            Judgement::Manifest => Some(Role::Manifest),
            Judgement::Text => Some(Role::Text),
        }
    }

    /// The scope that the root is in.
    pub(super) fn outer_scope(&self) -> Scope {
        Scope {
            ignores: self.sources.outer.compile(),
            included_only: false,
            in_repository: self.sources.outer.in_repository(),
            at_project_top: false,
            has_catch_all: false,
        }
    }

    /// Judges a folder by its path, before it is listed.
    pub(super) fn judge_path(&self, parent: &Scope, path: &str) -> Verdict {
        let (_, name) = split(path);
        let Config { include, exclude, .. } = &self.config;
        if conventions::is_tool_state(name) || exclude.names(path, PathKind::Folder) {
            return Verdict::Ignore;
        }
        let is_ignored = parent.included_only || parent.ignores.ignores(path, PathKind::Folder);
        if is_ignored && !include.covers(path, PathKind::Folder) && !include.may_match_in(path) {
            let is_of_a_tool = conventions::skip_by_name(name).is_some();
            return if is_of_a_tool { Verdict::Ignore } else { Verdict::Skip(SkipReason::Ignored) };
        }
        let scope = Scope { included_only: is_ignored, ..parent.clone() };
        match self.overrule(conventions::skip_by_name(name), scope, path) {
            Ok(scope) => Verdict::Enter(scope),
            Err(_) if is_ignored => Verdict::Ignore,
            Err(reason) => Verdict::Skip(reason),
        }
    }

    /// Judges a folder that [`Self::judge_path`] let in, by the names in it.
    pub(super) fn judge_listing(
        &self,
        mut scope: Scope,
        root: &Path,
        path: &str,
        listing: &[&str],
    ) -> Result<Scope, SkipReason> {
        let folder = root.join(path);
        let mut reason = None;
        if !path.is_empty() {
            let is_source = |name: &str| matches!(self.role(name, || None), Some(Role::Source(_)));
            let (parent, name) = split(path);
            // A project that ignores its dependencies would have ignored `build` if it were output.
            let holds_scripts = name == "build"
                && scope.ignores.ignores(&join(parent, "node_modules"), PathKind::Folder)
                && listing.iter().any(|name| is_source(name));
            let may_be_output = scope.at_project_top && !holds_scripts;
            reason = conventions::skip_by_listing(name, listing, may_be_output, is_source);
            if listing.contains(&GIT) {
                if scope.in_repository && gitignore::is_worktree(&folder) {
                    reason = Some(SkipReason::Worktree);
                }
                // A repository's rules stop at a submodule or a clone.
                scope = Scope { ignores: Ignores::default(), in_repository: true, ..scope };
            }
        }
        if listing.contains(&GITIGNORE) {
            scope = Policy::with_gitignore(scope, root, path, listing);
        }
        scope.at_project_top = conventions::is_project_top(listing, path.is_empty());
        self.overrule(reason, scope, path)
    }

    /// Adds the rules of a folder's `.gitignore`. Only the root's `listing` has a say.
    pub(super) fn with_gitignore(
        mut scope: Scope,
        root: &Path,
        path: &str,
        listing: &[&str],
    ) -> Scope {
        if let Ok(text) = read_text(&root.join(path).join(GITIGNORE)) {
            scope.has_catch_all = path.is_empty() && text.lines().any(gitignore::is_catch_all);
            scope.ignores = match scope.has_catch_all {
                true => scope.ignores.with_root_file(&text, listing),
                false => scope.ignores.with_file(path, &text),
            };
        }
        scope
    }

    /// A convention gives way to an `include` pattern that names the folder or a path through it.
    fn overrule(
        &self,
        reason: Option<SkipReason>,
        scope: Scope,
        path: &str,
    ) -> Result<Scope, SkipReason> {
        let include = &self.config.include;
        match reason {
            None => Ok(scope),
            Some(SkipReason::Secret) => Err(SkipReason::Secret),
            Some(_) if include.names(path, PathKind::Folder) => Ok(scope),
            Some(_) if include.leads_through(path) => Ok(Scope { included_only: true, ..scope }),
            Some(reason) => Err(reason),
        }
    }

    /// The role of a file that is to be indexed. `start` gives the start of its text.
    pub(super) fn judge_file(
        &self,
        scope: &Scope,
        path: &str,
        start: impl FnOnce() -> Option<String>,
    ) -> Option<Role> {
        let is_ignored = || scope.included_only || scope.ignores.ignores(path, PathKind::File);
        let is_wanted = !conventions::is_tool_state(split(path).1)
            && !self.config.exclude.names(path, PathKind::File)
            && (self.config.include.covers(path, PathKind::File) || !is_ignored());
        is_wanted.then(|| self.role(path, start).unwrap_or(Role::Text))
    }

    /// Whether `codegraph.json` gives the file's language, so that its text has no say.
    pub(super) fn dictates_language(&self, path: &str) -> bool {
        self.config.language_of(path).is_some()
    }

    fn role(&self, path: &str, start: impl FnOnce() -> Option<String>) -> Option<Role> {
        let (_, name) = split(path);
        let by_name = self.config.language_of(name).map(Role::Source);
        by_name.or_else(|| (self.languages.classify)(path, None)).or_else(|| {
            let is_known = name.contains('.') && Format::is_known(name);
            if is_known || secrets::is_copy(name) || skip_by_file_name(name).is_some() {
                return None;
            }
            (self.languages.classify)(path, Some(start()?.lines().next()?))
        })
    }
}

/// Why a file is not to be read, whatever is in it.
pub fn skip_by_file_name(path: &str) -> Option<SkipReason> {
    let (_, name) = split(path);
    if secrets::is_secret_file(path) {
        return Some(SkipReason::Secret);
    }
    if conventions::is_named_binary(name) {
        return Some(SkipReason::Binary);
    }
    conventions::is_named_minified(name).then_some(SkipReason::Minified)
}

/// Whether a change to `path` can change what is indexed in the rest of its folder.
pub(super) fn affects_folder(path: &str) -> bool {
    let (folder, name) = split(path);
    name == GITIGNORE || name == GIT || conventions::is_evidence(split(folder).1, name)
}
