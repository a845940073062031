//! Identifiers as hashes.

use xxhash_rust::{const_xxh3, xxh3};

/// The 64-bit hash of an identifier or of a qualified name.
///
/// Unlike an interned string it means the same in every process, so facts can be stored as they
/// are, and it needs no table that would grow with every name ever typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(u64);

impl Name {
    pub fn new(text: &str) -> Name {
        Name::of_bytes(text.as_bytes())
    }

    pub fn of_bytes(utf8: &[u8]) -> Name {
        Name(xxh3::xxh3_64(utf8))
    }

    /// [`Name::new`] for constants.
    pub const fn known(text: &str) -> Name {
        Name(const_xxh3::xxh3_64(text.as_bytes()))
    }

    /// What all spellings of a name share that differ only in letter case.
    pub fn caseless(text: &str) -> Name {
        if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
            return Name::new(text);
        }
        Name::new(&text.to_lowercase())
    }

    /// The name of `child` inside `self`.
    pub fn join(self, child: Name) -> Name {
        Name(xxh3::xxh3_64_with_seed(&child.0.to_le_bytes(), self.0))
    }

    pub fn numbered(self, number: u32) -> Name {
        self.join(Name(number.into()))
    }

    /// The half that the index keeps. It may collide, so the index only proposes candidates.
    pub fn short(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub(crate) fn to_bytes(self) -> [u8; 8] {
        self.0.to_le_bytes()
    }

    pub(crate) fn from_bytes(bytes: [u8; 8]) -> Name {
        Name(u64::from_le_bytes(bytes))
    }

    pub(crate) fn low_byte(self) -> u8 {
        self.0 as u8
    }
}
