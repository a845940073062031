//! The files that are neither source nor manifests. They are kept apart from the name index, so
//! that no import can lead to one. The resolver reads only those that a manifest names.

use rustc_hash::FxHashMap;
use salsa::Setter;

use crate::{Content, Db, File, FileState, Role, RootDatabase, by_path};

#[salsa::input(singleton)]
struct TextFiles {
    /// Sorted by path.
    files: Vec<File>,
}

/// Every text file that exists, skipped or not, by path.
pub fn text_files(db: &dyn Db) -> &[File] {
    TextFiles::get(db).files(db)
}

pub fn text_file_at(db: &dyn Db, path: &str) -> Option<File> {
    let files = text_files(db);
    let position = files.binary_search_by(|file| file.path(db).cmp(path)).ok()?;
    Some(files[position])
}

pub(crate) fn create_list(db: &RootDatabase) {
    TextFiles::new(db, Vec::new());
}

/// The one writer of [`text_files`].
#[derive(Default)]
pub struct TextWriter {
    files: FxHashMap<Box<str>, File>,
    /// The latest, while they come in the order of their paths. Most processes look none of them up.
    unmapped: Vec<File>,
}

impl TextWriter {
    /// Sets only the inputs that differ. A path that has another role is no text file any more.
    pub fn apply<'a>(
        &mut self,
        db: &mut RootDatabase,
        changes: impl IntoIterator<Item = (&'a str, &'a FileState)>,
    ) {
        let (mut appeared, mut any_vanished) = (Vec::new(), false);
        for (path, state) in changes {
            let content = if state.role == Role::Text { &state.content } else { &Content::Absent };
            let exists = *content != Content::Absent;
            if self.unmapped.last().is_some_and(|last| path <= last.path(db)) {
                self.files.extend(self.unmapped.drain(..).map(|it| (it.path(db).into(), it)));
            }
            match self.files.get(path) {
                Some(&file) => {
                    match (*file.content(db) != Content::Absent, exists) {
                        (false, true) => appeared.push(file),
                        (true, false) => any_vanished = true,
                        _ => {}
                    }
                    if file.content(db) != content {
                        file.set_content(db).to(content.clone());
                    }
                    if file.lookalike(db) != state.lookalike {
                        file.set_lookalike(db).to(state.lookalike);
                    }
                    if file.is_large(db) != state.is_large {
                        file.set_is_large(db).to(state.is_large);
                    }
                    if file.deprioritized(db) != state.deprioritized {
                        file.set_deprioritized(db).to(state.deprioritized);
                    }
                }
                None if exists => {
                    let file =
                        File::builder(path.into(), None, content.clone(), state.deprioritized);
                    let file = file.lookalike(state.lookalike).is_large(state.is_large).new(db);
                    self.unmapped.push(file);
                    appeared.push(file);
                }
                None => {}
            }
        }
        if any_vanished || !appeared.is_empty() {
            let mut files = [text_files(db), &appeared].concat();
            files.retain(|file| *file.content(db) != Content::Absent);
            let files = by_path(db, files);
            TextFiles::get(db).set_files(db).to(files);
        }
    }
}
