//! The whole project as it was at a revision, resolved as it is now.

use std::collections::{BTreeMap, BTreeSet};

use base_db::{Content, Db, File, FileState, Format, HistoryPolicy, Role, RootDatabase};
use hir_lite::{Gaps, ItemRef};

use super::git::Baseline;
use super::line_map::LineMap;
use crate::Error;

pub(crate) struct Past {
    pub(crate) db: RootDatabase,
    /// The source files, manifests and templates that differ, by path.
    pub(crate) revised: BTreeMap<String, Revised>,
    /// Every path that differs, unsaved buffers included.
    pub(crate) changed: BTreeSet<String>,
    /// Those of them that are no longer there.
    pub(crate) deleted: BTreeSet<String>,
    /// The files and folders that git could not compare.
    pub(crate) unknown: Vec<String>,
    /// Why it could not.
    pub(crate) gaps: Gaps,
}

/// A file in both databases. It is in one only if it was added or deleted.
pub(crate) struct Revised {
    pub(crate) old: Option<File>,
    pub(crate) new: Option<File>,
    pub(crate) lines: LineMap,
}

impl Past {
    pub(crate) fn at(db: &dyn Db, revision: &str) -> Result<Past, Error> {
        let root = db.root().ok_or_else(|| Error::Git("these files are not on disk".to_owned()))?;
        let baseline = Baseline::find(db, root, revision)?;
        let mut changed = BTreeSet::from_iter(baseline.changed_paths()?);
        let all = hir_lite::all_files(db).iter().chain(base_db::text_files(db));
        let unsaved = all.filter(|file| file.content(db).is_unsaved());
        changed.extend(unsaved.map(|file| file.path(db).to_owned()));

        let is_there =
            |path: &&String| text_search::file_at(db, path).is_some() || root.join(path).exists();
        let deleted: BTreeSet<_> = changed.iter().filter(|path| !is_there(path)).cloned().collect();

        let policy = HistoryPolicy::new(db, root);
        let mut roles = BTreeMap::new();
        for path in &changed {
            // What is not read from the disk is not read from history.
            let role = match text_search::file_at(db, path) {
                Some(file) => role_of(db, file),
                None if deleted.contains(path) => policy.role_of(path),
                None => None,
            };
            let matters = |role: &Role| *role != Role::Text || Format::is_template(path);
            roles.extend(role.filter(matters).map(|role| (path.as_str(), role)));
        }
        let contents = baseline.contents(&Vec::from_iter(roles.keys().copied()))?;
        let mut states = BTreeMap::new();
        for ((&path, &role), bytes) in roles.iter().zip(contents) {
            let read = |bytes: Vec<u8>| Content::from_buffer(base_db::decode(&bytes).text, role);
            let content = bytes.map_or(Content::Absent, read);
            states.insert(path.to_owned(), FileState::in_memory(path, role, content, &[]));
        }
        let past = hir_lite::variant(db, &states);
        let revised = states.into_keys().map(|path| (path.clone(), Revised::new(&past, db, &path)));
        let (unknown, gaps) = (baseline.unknown(), baseline.gaps());
        Ok(Past { revised: revised.collect(), db: past, changed, deleted, unknown, gaps })
    }

    /// The file of the past at the path of one of the present.
    pub(crate) fn file(&self, db: &dyn Db, file: File) -> Option<File> {
        readable(&self.db, file.path(db))
    }

    /// Where a line of the present was, unless the change touched it.
    pub(crate) fn line(&self, db: &dyn Db, file: File, line: u32) -> Option<u32> {
        self.revised.get(file.path(db)).map_or(Some(line), |revised| revised.lines.before(line))
    }

    /// What an item of the present was.
    pub(crate) fn item(&self, db: &dyn Db, item: ItemRef<'_>) -> Option<ItemRef<'_>> {
        counterpart(&self.db, self.file(db, item.file)?, item)
    }

    /// What has become of an item of the past, if it is still in its place.
    pub(crate) fn successor<'db>(
        &self,
        db: &'db dyn Db,
        item: ItemRef<'_>,
    ) -> Option<ItemRef<'db>> {
        counterpart(db, readable(db, item.file.path(&self.db))?, item)
    }
}

impl Revised {
    fn new(past: &dyn Db, db: &dyn Db, path: &str) -> Revised {
        let (old, new) = (readable(past, path), readable(db, path));
        let before = old.map(|file| base_db::file_text(past, file)).unwrap_or_default();
        let after = new.map(|file| base_db::file_text(db, file)).unwrap_or_default();
        Revised { old, new, lines: LineMap::between(&before, &after) }
    }
}

fn role_of(db: &dyn Db, file: File) -> Option<Role> {
    file.content(db).hash()?;
    let is_indexed = hir_lite::places::file_at(db, file.path(db)).is_some();
    let other = if is_indexed { Role::Manifest } else { Role::Text };
    Some(file.language(db).map_or(other, Role::Source))
}

fn readable(db: &dyn Db, path: &str) -> Option<File> {
    text_search::file_at(db, path).filter(|file| file.has_text(db))
}

fn counterpart<'db>(db: &'db dyn Db, file: File, item: ItemRef<'_>) -> Option<ItemRef<'db>> {
    let root = ItemRef::root(db, file);
    if item.parent().is_none() {
        Some(root)
    } else {
        root.tree.with_key(item.key).map(|id| root.at(id))
    }
}
