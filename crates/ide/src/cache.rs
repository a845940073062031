//! The disk cache as a user sees it: where it is, how large it is, and clearing it.

use std::path::PathBuf;

use base_db::FactCache;

use crate::Error;

/// Where the disk cache is. Any number of workspaces and processes may share one.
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

/// What a disk cache holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct CacheInfo {
    /// The folder, which may not exist yet.
    #[cfg_attr(feature = "serde", serde(serialize_with = "lossy"))]
    pub folder: PathBuf,
    /// The size of the cache's files.
    pub bytes: u64,
    /// The size past which the oldest entries are dropped.
    pub limit_bytes: u64,
    /// The number of entries. A source file has a few, and a project's index thousands.
    pub entries: u64,
}

/// Serde would fail on a path that is not UTF-8.
#[cfg(feature = "serde")]
fn lossy<S: serde::Serializer>(path: &std::path::Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl CacheLocation {
    /// Measures the cache, without creating it.
    pub fn info(&self) -> Result<CacheInfo, Error> {
        let folder = self.folder()?;
        let base_db::CacheUsage { bytes, entries } = base_db::cache_usage(&folder);
        Ok(CacheInfo { folder, bytes, limit_bytes: base_db::MAX_CACHE_BYTES, entries })
    }

    /// Fails, with the reason, if the cache cannot be opened. It does not create it.
    pub fn check_usable(&self) -> Result<(), Error> {
        let folder = self.folder()?;
        match base_db::cache_problem(&folder) {
            Some(reason) => Err(Error::Cache(format!("{folder:?} is not usable: {reason}"))),
            None => Ok(()),
        }
    }

    /// Deletes the cache's own files. Processes that are using it keep answering.
    pub fn clear(&self) -> Result<(), Error> {
        let folder = self.folder()?;
        base_db::clear_cache(&folder).map_err(|error| Error::Cache(format!("{folder:?}: {error}")))
    }

    pub(crate) fn open(&self) -> FactCache {
        self.folder().map(|folder| FactCache::on_disk(&folder)).unwrap_or_default()
    }

    /// `cache` is what [`open`](Self::open) gave.
    pub(crate) fn check_writable(&self, cache: &FactCache) -> Result<(), Error> {
        let folder = self.folder()?;
        let advice = match self {
            CacheLocation::User => "; set CODEGRAPH_CACHE_DIR to a folder that can",
            _ => "",
        };
        let explain = |reason| format!("{folder:?} cannot be written: {reason}{advice}");
        cache.check_writable().map_err(explain).map_err(Error::Cache)
    }

    /// The folder, which may not exist yet. Fails if the cache is not on disk.
    pub fn folder(&self) -> Result<PathBuf, Error> {
        match self {
            CacheLocation::User => base_db::user_cache_folder().ok_or_else(|| {
                Error::Cache("there is no home folder: set CODEGRAPH_CACHE_DIR".to_owned())
            }),
            CacheLocation::Folder(folder) => Ok(folder.clone()),
            CacheLocation::Memory => Err(Error::Cache("it is kept in memory only".to_owned())),
        }
    }
}
