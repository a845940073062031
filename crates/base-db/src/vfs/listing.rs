//! What a folder holds and what became of each entry, kept under the folder's stamp.
//!
//! Listing folders and applying ignore rules is more than half of a walk. A stamp vouches for a
//! listing only where this kernel alone writes, since other file systems may leave a folder's times
//! as they were when an entry comes or goes.

use std::borrow::Cow;
use std::fs::{DirEntry, FileType};
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128_with_seed;

use super::stamp::Stamp;
use crate::{CacheKey, FactCache, printable, program_stamp};

#[derive(Serialize, Deserialize)]
pub(super) struct Listing<'a> {
    /// A hash of the rules under which the entries were judged.
    pub(super) rules: u64,
    #[serde(borrow)]
    pub(super) entries: Vec<Entry<'a>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry<'a> {
    /// Printable, whether or not the real one is.
    #[serde(borrow)]
    pub(super) name: Cow<'a, str>,
    pub(super) is_printable: bool,
    pub(super) kind: EntryKind,
    /// For a regular file that may be read.
    #[serde(borrow)]
    pub(super) judgement: Option<Judgement<'a>>,
    /// That of the file, if its first line had a say in the judgement.
    pub(super) judged_at: Option<Stamp>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum EntryKind {
    File,
    Folder,
    Link,
    Special,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Judgement<'a> {
    Ignored,
    /// With the name of its language.
    Source(&'a str),
    Manifest,
    Text,
}

/// An encoded [`Listing`], and the stamp that vouches for it.
#[derive(Clone)]
pub(super) struct StampedListing {
    pub(super) stamp: Stamp,
    pub(super) bytes: Arc<[u8]>,
}

/// Those that an earlier process left.
#[derive(Default)]
pub(super) struct SavedListings(FxHashMap<Stamp, StampedListing>);

impl EntryKind {
    pub(super) fn of(kind: FileType) -> EntryKind {
        match kind {
            _ if kind.is_symlink() => EntryKind::Link,
            _ if kind.is_dir() => EntryKind::Folder,
            _ if kind.is_file() => EntryKind::File,
            _ => EntryKind::Special,
        }
    }
}

impl Entry<'_> {
    /// `None` if it has gone since it was listed.
    pub(super) fn of(entry: &DirEntry) -> Option<Entry<'static>> {
        let real = entry.file_name();
        let name = printable(&real.to_string_lossy()).into_owned();
        let kind = EntryKind::of(entry.file_type().ok()?);
        let is_printable = *real == *name;
        Some(Entry { is_printable, name: name.into(), kind, judgement: None, judged_at: None })
    }
}

impl StampedListing {
    pub(super) fn new(stamp: Stamp, listing: &Listing<'_>) -> Option<StampedListing> {
        Some(StampedListing { stamp, bytes: postcard::to_stdvec(listing).ok()?.into() })
    }

    pub(super) fn decode(&self) -> Option<Listing<'_>> {
        postcard::from_bytes(&self.bytes).ok()
    }
}

impl SavedListings {
    pub(super) fn load(cache: &FactCache, root: &Path) -> SavedListings {
        let bytes = key(root).and_then(|key| cache.get(key)).unwrap_or_default();
        let rows: Vec<(Stamp, &[u8])> = postcard::from_bytes(&bytes).unwrap_or_default();
        let row =
            |(stamp, bytes): (_, &[u8])| (stamp, StampedListing { stamp, bytes: bytes.into() });
        SavedListings(rows.into_iter().map(row).collect())
    }

    pub(super) fn encode<'a>(
        root: &Path,
        listings: impl Iterator<Item = &'a StampedListing>,
    ) -> Option<(CacheKey, Vec<u8>)> {
        let rows: Vec<_> = listings.map(|it| (it.stamp, &*it.bytes)).collect();
        Some((key(root)?, postcard::to_stdvec(&rows).ok()?))
    }

    pub(super) fn get(&self, stamp: Stamp) -> Option<&StampedListing> {
        self.0.get(&stamp)
    }
}

/// Another build may judge otherwise, and what is a secret is among the judgements.
fn key(root: &Path) -> Option<CacheKey> {
    let name = [b"listings of ", root.as_os_str().as_encoded_bytes()].concat();
    Some(CacheKey(xxh3_128_with_seed(&name, program_stamp()?)))
}
