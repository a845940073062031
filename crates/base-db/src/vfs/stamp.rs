//! Telling from metadata alone that a file has not changed, within a process and across restarts.

use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rustc_hash::FxHashMap;
use xxhash_rust::const_xxh3;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

use crate::{CacheKey, Content, ContentHash, FactCache, Role, SkipReason};

/// Several ticks of the coarse clock that file systems take their times from.
const FINE_TICK: Duration = Duration::from_millis(50);
/// The tick of file systems that keep whole seconds, of which FAT's is the longest.
const COARSE_TICK: Duration = Duration::from_millis(2050);

/// A saved table holds results of decoding, so any change to that code or to its format retires it.
const FORMAT: u64 = const_xxh3::xxh3_64(include_bytes!("../text.rs"))
    ^ const_xxh3::xxh3_64(include_bytes!("read.rs"))
    ^ const_xxh3::xxh3_64(include_bytes!("stamp.rs"));

/// A hash of a file's path, role, size, times and identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Stamp(u64);

impl Stamp {
    pub(super) fn new(path: &str, role: Role, metadata: &Metadata) -> Stamp {
        let modified = since_epoch(metadata.modified().ok()).as_nanos() as u64;
        let (changed, inode) = change_time_and_inode(metadata);
        let is_manifest = u64::from(role == Role::Manifest);
        let fields = [metadata.len(), modified, changed.as_nanos() as u64, inode, is_manifest];
        let seed = xxh3_64_with_seed(fields.map(u64::to_le_bytes).as_flattened(), 0);
        Stamp(xxh3_64_with_seed(path.as_bytes(), seed))
    }

    /// Whether a write after `read_at` is sure to change the stamp. One in the same tick of the
    /// clock as the last write is not, so a file that young is read again next time.
    pub(super) fn is_reliable(metadata: &Metadata, read_at: SystemTime) -> bool {
        let (changed, _) = change_time_and_inode(metadata);
        let tick = if changed.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
        changed.saturating_add(tick) < since_epoch(Some(read_at))
    }
}

/// Unlike the time of modification, the time of change cannot be set back by a program.
#[cfg(unix)]
fn change_time_and_inode(metadata: &Metadata) -> (Duration, u64) {
    use std::os::unix::fs::MetadataExt;
    (Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32), metadata.ino())
}

#[cfg(not(unix))]
fn change_time_and_inode(metadata: &Metadata) -> (Duration, u64) {
    (since_epoch(metadata.modified().ok()), since_epoch(metadata.created().ok()).as_nanos() as u64)
}

fn since_epoch(time: Option<SystemTime>) -> Duration {
    time.and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default()
}

/// What an earlier process found in the files of one workspace.
#[derive(Default)]
pub(super) struct SavedStamps(FxHashMap<Stamp, u128>);

/// A row is a stamp and a content hash. These two values of the hash stand for skipped files.
const BINARY: u128 = 0;
const MINIFIED: u128 = 1;
const ROW_BYTES: usize = size_of::<u64>() + size_of::<u128>();

impl SavedStamps {
    pub(super) fn load(cache: &FactCache, root: &Path) -> SavedStamps {
        let bytes = cache.get(key(root)).unwrap_or_default();
        let rows = bytes.as_chunks::<ROW_BYTES>().0.iter().filter_map(|row| {
            let stamp = Stamp(u64::from_le_bytes(*row.first_chunk()?));
            Some((stamp, u128::from_le_bytes(*row.last_chunk()?)))
        });
        SavedStamps(rows.collect())
    }

    pub(super) fn save<'a>(
        cache: &FactCache,
        root: &Path,
        files: impl Iterator<Item = (Stamp, &'a Content)>,
    ) {
        let mut bytes = Vec::new();
        for (stamp, content) in files {
            let hash = match content {
                Content::OnDisk(hash) => hash.0,
                Content::Skipped(SkipReason::Binary) => BINARY,
                Content::Skipped(SkipReason::Minified) => MINIFIED,
                _ => continue,
            };
            bytes.extend(stamp.0.to_le_bytes());
            bytes.extend(hash.to_le_bytes());
        }
        cache.insert(key(root), bytes.into());
    }

    pub(super) fn get(&self, stamp: Stamp) -> Option<Content> {
        Some(match *self.0.get(&stamp)? {
            BINARY => Content::Skipped(SkipReason::Binary),
            MINIFIED => Content::Skipped(SkipReason::Minified),
            hash => Content::OnDisk(ContentHash(hash)),
        })
    }
}

fn key(root: &Path) -> CacheKey {
    CacheKey(xxh3_128_with_seed(root.as_os_str().as_encoded_bytes(), FORMAT))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_read_in_the_tick_of_its_last_write_has_no_reliable_stamp() {
        let metadata = tempfile::tempfile().unwrap().metadata().unwrap();
        let written = metadata.modified().unwrap();
        assert!(!Stamp::is_reliable(&metadata, written + Duration::from_millis(4)));
        assert!(Stamp::is_reliable(&metadata, written + Duration::from_secs(3)));
    }
}
