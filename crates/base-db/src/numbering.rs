//! Files as numbers, which mean the same in every process that has the same files.
//!
//! Serde hands no state to a field, so the numbering is the thread's while a value is written or read.

use std::cell::RefCell;
use std::sync::Arc;

use salsa::plumbing::AsId;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::File;

thread_local! {
    static IN_USE: RefCell<Option<Arc<Numbering>>> = const { RefCell::new(None) };
}

#[derive(PartialEq, Eq)]
pub struct Numbering {
    files: Vec<File>,
    /// By salsa's own number for each file, which counts up from nearly zero.
    numbers: Vec<Option<u32>>,
}

impl Numbering {
    pub fn new(files: Vec<File>) -> Numbering {
        let mut numbers = vec![None; files.iter().map(|&it| place(it) + 1).max().unwrap_or(0)];
        files.iter().zip(0..).for_each(|(&file, number)| numbers[place(file)] = Some(number));
        Numbering { files, numbers }
    }

    pub fn files(&self) -> &[File] {
        &self.files
    }

    pub fn number_of(&self, file: File) -> Option<u32> {
        *self.numbers.get(place(file))?
    }

    /// Lets `code` write and read files. One that has no number is an error.
    pub fn with<T>(self: &Arc<Self>, code: impl FnOnce() -> T) -> T {
        let outer = IN_USE.replace(Some(Arc::clone(self)));
        let result = code();
        IN_USE.set(outer);
        result
    }
}

fn place(file: File) -> usize {
    file.as_id().index() as usize
}

impl Serialize for File {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let number = IN_USE.with_borrow(|numbering| numbering.as_ref()?.number_of(*self));
        to.serialize_u32(number.ok_or_else(|| ser::Error::custom("a file has no number"))?)
    }
}

impl<'de> Deserialize<'de> for File {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<File, D::Error> {
        let number = u32::deserialize(from)? as usize;
        let file = IN_USE.with_borrow(|numbering| numbering.as_ref()?.files.get(number).copied());
        file.ok_or_else(|| de::Error::custom("no file has this number"))
    }
}
