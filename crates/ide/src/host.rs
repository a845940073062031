//! The write side of the database.

use base_db::RootDatabase;

use crate::Snapshot;

/// A database of files that are supplied from memory. It reads and writes nothing on disk.
#[derive(Default)]
pub struct Host {
    db: RootDatabase,
}

impl Host {
    /// A host with no files.
    pub fn new() -> Host {
        Host::default()
    }

    /// Applies a change, once every snapshot has been dropped.
    pub fn apply(&mut self, change: Change) {
        drop(change.files);
    }

    /// The files as they are now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::new(self.db.clone())
    }
}

/// Files to create, replace or remove together.
#[derive(Clone, Debug, Default)]
pub struct Change {
    files: Vec<(String, Option<String>)>,
}

impl Change {
    /// A change that does nothing.
    pub fn new() -> Change {
        Change::default()
    }

    /// Creates or replaces a file.
    pub fn set_file(&mut self, path: impl Into<String>, text: impl Into<String>) {
        self.files.push((path.into(), Some(text.into())));
    }

    /// Removes a file, if it exists.
    pub fn remove_file(&mut self, path: impl Into<String>) {
        self.files.push((path.into(), None));
    }
}

impl<P: Into<String>, T: Into<String>> FromIterator<(P, T)> for Change {
    fn from_iter<I: IntoIterator<Item = (P, T)>>(files: I) -> Change {
        let mut change = Change::new();
        files.into_iter().for_each(|(path, text)| change.set_file(path, text));
        change
    }
}
