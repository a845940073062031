//! Telling from metadata alone that a file has not changed, within a process and across restarts.

use std::cell::{Cell, OnceCell};
use std::fs::Metadata;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use encoding_rs::Encoding;
use rustc_hash::FxHashMap;
use xxhash_rust::const_xxh3;
use xxhash_rust::xxh3::{xxh3_64_with_seed, xxh3_128_with_seed};

use crate::{CacheKey, Content, ContentHash, Doubt, FactCache, Lookalike, Role, SkipReason};

/// Several ticks of the coarse clock that file systems take their times from.
const FINE_TICK: Duration = Duration::from_millis(50);
/// The tick of file systems that keep whole seconds, of which FAT's is the longest.
const COARSE_TICK: Duration = Duration::from_millis(2050);

/// A saved table holds results of decoding, so any change to that code or to its format retires it.
const FORMAT: u64 = const_xxh3::xxh3_64(include_bytes!("../text.rs"))
    ^ const_xxh3::xxh3_64(include_bytes!("../encoding.rs"))
    ^ const_xxh3::xxh3_64(include_bytes!("../lookalike.rs"))
    ^ const_xxh3::xxh3_64(include_bytes!("read.rs"))
    ^ const_xxh3::xxh3_64(include_bytes!("stamp.rs"));

/// A hash of a file's path, role, size, times and identity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub(super) struct Stamp(u64);

/// What a [`Stamp`] is made of. Times are in nanoseconds.
pub(super) struct Marks {
    pub(super) size: u64,
    pub(super) modified: u64,
    pub(super) changed: u64,
    pub(super) inode: u64,
}

impl From<&Metadata> for Marks {
    fn from(metadata: &Metadata) -> Marks {
        let modified = since_epoch(metadata.modified().ok()).as_nanos() as u64;
        let (changed, inode) = change_time_and_inode(metadata);
        Marks { size: metadata.len(), modified, changed: changed.as_nanos() as u64, inode }
    }
}

impl Stamp {
    pub(super) fn new(path: &str, role: Role, marks: &Marks) -> Stamp {
        let is_manifest = u64::from(role == Role::Manifest);
        let fields = [marks.size, marks.modified, marks.changed, marks.inode, is_manifest];
        let seed = xxh3_64_with_seed(fields.map(u64::to_le_bytes).as_flattened(), 0);
        Stamp(xxh3_64_with_seed(path.as_bytes(), seed))
    }

    pub(super) fn of_folder(path: &str, metadata: &Metadata) -> Stamp {
        Stamp::new(path, Role::Text, &metadata.into())
    }

    /// Whether a write after `read_at` is sure to change the stamp. One in the same tick of the
    /// clock as the last write is not, so a file that young is read again next time.
    pub(super) fn is_reliable(marks: &Marks, read_at: SystemTime) -> bool {
        let changed = Duration::from_nanos(marks.changed);
        let tick = if changed.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
        changed.saturating_add(tick) < since_epoch(Some(read_at))
    }
}

/// The device and the inode, which tell a folder from another that has taken its place.
#[cfg(unix)]
pub(super) fn identity_of(metadata: &Metadata) -> (u64, u64) {
    use std::os::unix::fs::MetadataExt;
    (metadata.dev(), metadata.ino())
}

#[cfg(not(unix))]
pub(super) fn identity_of(_: &Metadata) -> (u64, u64) {
    (0, 0)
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

/// All that is kept of reading a file, and that a stamp vouches for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Reading {
    pub(super) content: Content,
    /// An index into the table of lookalikes.
    pub(super) lookalike: Option<usize>,
    pub(super) doubt: Option<Doubt>,
}

impl From<Content> for Reading {
    fn from(content: Content) -> Reading {
        Reading { content, lookalike: None, doubt: None }
    }
}

/// What an earlier process found in the files of one workspace.
#[derive(Default)]
pub(super) struct SavedStamps {
    rows: Vec<u8>,
    /// Where the row after the last one found starts. Files are asked for in the order of the rows.
    next: Cell<usize>,
    offsets: OnceCell<FxHashMap<Stamp, usize>>,
}

/// These two values of a row's content hash stand for skipped files.
const BINARY: [u8; 16] = [0; 16];
const MINIFIED: [u8; 16] = [1; 16];
/// A stamp, a hash and three small fields.
const MIN_ROW_BYTES: usize = size_of::<u64>() + size_of::<ContentHash>() + 3;

impl SavedStamps {
    pub(super) fn load(cache: &FactCache, root: &Path, lookalikes: &[Lookalike]) -> SavedStamps {
        let rows = cache.get(key(root, lookalikes)).unwrap_or_default();
        SavedStamps { rows, ..SavedStamps::default() }
    }

    pub(super) fn encode(
        root: &Path,
        lookalikes: &[Lookalike],
        files: impl Iterator<Item = (Stamp, Reading)>,
    ) -> (CacheKey, Vec<u8>) {
        let mut bytes = Vec::new();
        for (stamp, reading) in files {
            write_row(&mut bytes, stamp, &reading);
        }
        (key(root, lookalikes), bytes)
    }

    pub(super) fn get(&self, stamp: Stamp) -> Option<Reading> {
        let row_at = |offset: usize| {
            let mut rest = &self.rows[offset..];
            let (_, reading) = read_row(&mut rest).filter(|&(found, _)| found == stamp)?;
            self.next.set(self.rows.len() - rest.len());
            Some(reading)
        };
        row_at(self.next.get()).or_else(|| row_at(*self.offsets().get(&stamp)?))
    }

    fn offsets(&self) -> &FxHashMap<Stamp, usize> {
        self.offsets.get_or_init(|| {
            let mut offsets = FxHashMap::default();
            offsets.reserve(self.rows.len() / MIN_ROW_BYTES);
            let (mut rest, mut offset) = (&*self.rows, 0);
            while let Some((stamp, _)) = read_row(&mut rest) {
                offsets.insert(stamp, offset);
                offset = self.rows.len() - rest.len();
            }
            offsets
        })
    }
}

fn write_row(bytes: &mut Vec<u8>, stamp: Stamp, reading: &Reading) {
    let hash = match reading.content {
        Content::OnDisk(hash) => hash.0,
        Content::Skipped(SkipReason::Binary) => BINARY,
        Content::Skipped(SkipReason::Minified) => MINIFIED,
        _ => return,
    };
    let lookalike = reading.lookalike.map_or(0, |index| index + 1);
    let is_malformed = reading.doubt.is_some_and(|doubt| doubt.is_malformed);
    let encoding = reading.doubt.map_or("", |doubt| doubt.encoding.name());
    bytes.extend(stamp.0.to_le_bytes());
    bytes.extend(hash);
    bytes.extend([lookalike as u8, is_malformed.into(), encoding.len() as u8]);
    bytes.extend(encoding.as_bytes());
}

fn read_row(bytes: &mut &[u8]) -> Option<(Stamp, Reading)> {
    let stamp = Stamp(u64::from_le_bytes(take(bytes)?));
    let content = match take(bytes)? {
        BINARY => Content::Skipped(SkipReason::Binary),
        MINIFIED => Content::Skipped(SkipReason::Minified),
        hash => Content::OnDisk(ContentHash(hash)),
    };
    let [lookalike, is_malformed, name_length] = take(bytes)?;
    let lookalike = usize::from(lookalike).checked_sub(1);
    let label = bytes.split_off(..usize::from(name_length))?;
    let encoding = if label.is_empty() { None } else { Encoding::for_label(label) };
    let doubt = encoding.map(|encoding| Doubt { encoding, is_malformed: is_malformed != 0 });
    Some((stamp, Reading { content, lookalike, doubt }))
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn key(root: &Path, lookalikes: &[Lookalike]) -> CacheKey {
    let seed = FORMAT ^ Lookalike::fingerprint(lookalikes);
    CacheKey(xxh3_128_with_seed(root.as_os_str().as_encoded_bytes(), seed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_keeps_the_lookalike_and_the_doubt() {
        let doubt = Some(Doubt { encoding: encoding_rs::SHIFT_JIS, is_malformed: true });
        let content = Content::OnDisk(ContentHash::of("x"));
        let readings = [
            Reading { content, lookalike: Some(0), doubt },
            Content::Skipped(SkipReason::Binary).into(),
        ];
        let mut bytes = Vec::new();
        for reading in &readings {
            write_row(&mut bytes, Stamp(7), reading);
        }
        let mut rest = &*bytes;
        for reading in readings {
            assert_eq!(read_row(&mut rest), Some((Stamp(7), reading)));
        }
    }

    #[test]
    fn a_file_read_in_the_tick_of_its_last_write_has_no_reliable_stamp() {
        let metadata = tempfile::tempfile().unwrap().metadata().unwrap();
        let written = metadata.modified().unwrap();
        assert!(!Stamp::is_reliable(&(&metadata).into(), written + Duration::from_millis(4)));
        assert!(Stamp::is_reliable(&(&metadata).into(), written + Duration::from_secs(3)));
    }
}
