//! `Host` and `Workspace` as a user of the library meets them.

mod concurrency;
mod history;
mod kept;
mod misread;
mod oracle;
mod properties;
mod requests;
mod soak;
mod stored_index;

use std::fs;
use std::path::PathBuf;

use codegraph_ide::{CacheLocation, Error, RequestOptions, Snapshot, Workspace, WorkspaceOptions};
use tempfile::TempDir;

/// A project on disk, with a cache folder beside it.
struct Project(TempDir);

impl Project {
    fn new(files: &[(&str, &str)]) -> Project {
        let project = Project(TempDir::new().unwrap());
        fs::create_dir(project.root()).unwrap();
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    fn root(&self) -> PathBuf {
        self.0.path().join("project")
    }

    fn cache(&self) -> CacheLocation {
        CacheLocation::Folder(self.0.path().join("cache"))
    }

    fn options(&self) -> WorkspaceOptions {
        WorkspaceOptions::default().with_cache(self.cache())
    }

    fn open(&self) -> Workspace {
        Workspace::open(self.root(), &self.options()).unwrap()
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

fn ask<T>(workspace: &Workspace, ask: impl FnMut(&Snapshot) -> Result<T, Error>) -> T {
    workspace.request(&RequestOptions::default(), ask).unwrap()
}

fn text(snapshot: &Snapshot, path: &str) -> Result<String, Error> {
    Ok(snapshot.line_index(path)?.text().to_owned())
}
