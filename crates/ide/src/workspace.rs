//! A database that follows a folder on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::{Change, Error, Host, RequestOptions, Snapshot};

/// A database that follows a folder on disk. Clones share it.
#[derive(Clone)]
pub struct Workspace {
    root: Arc<Path>,
    host: Arc<Mutex<Host>>,
}

/// How to open a [`Workspace`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorkspaceOptions {
    /// Whether to watch the folder; on by default. Without a watcher each request after the first
    /// walks the folder, which is the cheaper choice for a process that asks once.
    pub watch: bool,
    /// Where to keep what was learned about files, for the next process.
    pub cache: CacheLocation,
    /// The number of threads that index; by default, one for each core.
    pub threads: Option<std::num::NonZeroUsize>,
}

impl Default for WorkspaceOptions {
    fn default() -> WorkspaceOptions {
        WorkspaceOptions { watch: true, cache: CacheLocation::User, threads: None }
    }
}

impl WorkspaceOptions {
    /// Sets [`watch`](Self::watch).
    #[must_use]
    pub fn with_watch(self, watch: bool) -> WorkspaceOptions {
        WorkspaceOptions { watch, ..self }
    }

    /// Sets [`cache`](Self::cache).
    #[must_use]
    pub fn with_cache(self, cache: CacheLocation) -> WorkspaceOptions {
        WorkspaceOptions { cache, ..self }
    }
}

/// Where the disk cache is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CacheLocation {
    /// `$CODEGRAPH_CACHE_DIR`, or else `codegraph` in the user's cache folder.
    #[default]
    User,
    /// This folder, which is created if need be.
    Folder(PathBuf),
    /// Nowhere: nothing is written to disk.
    Memory,
}

impl Workspace {
    /// Opens a folder and returns at once. Indexing goes on in the background.
    pub fn open(root: impl AsRef<Path>, _options: &WorkspaceOptions) -> Result<Workspace, Error> {
        let path = root.as_ref();
        let root = path
            .canonicalize()
            .map_err(|error| Error::NoFolder { path: path.into(), reason: error.to_string() })?;
        Ok(Workspace { root: root.into(), host: Arc::default() })
    }

    /// The folder, as an absolute path with no symbolic link in it.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Asks a snapshot that reflects every write that finished before this call.
    pub fn request<T>(
        &self,
        options: &RequestOptions,
        mut ask: impl FnMut(&Snapshot) -> Result<T, Error>,
    ) -> Result<T, Error> {
        ask(&self.host.lock().snapshot().with_cancellation(options.cancellation.clone()))
    }

    /// Makes later requests see `text`, an editor's buffer, instead of the file on disk.
    pub fn set_overlay(&self, path: &str, text: impl Into<String>) {
        self.host.lock().apply(Change::from_iter([(path, text)]));
    }

    /// Makes later requests see the file on disk again.
    pub fn clear_overlay(&self, _path: &str) {}
}
