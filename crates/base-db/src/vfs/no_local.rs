//! Stands in for `local` on other systems, where no folder is known to be on such a file system.

use std::fs::Metadata;
use std::io;
use std::path::Path;

use super::stamp::Marks;

pub(super) enum OpenFolder {}

pub(super) fn is_local(_folder: &Path) -> bool {
    false
}

impl OpenFolder {
    pub(super) fn new(_folder: &Path) -> Option<(OpenFolder, Metadata)> {
        None
    }

    pub(super) fn marks_of(&self, _name: &str) -> io::Result<Marks> {
        match *self {}
    }
}
