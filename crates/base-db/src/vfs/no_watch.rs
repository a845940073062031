//! Stands in for the watcher on systems whose events may arrive late. There never is one.

use std::collections::BTreeSet;
use std::path::Path;

pub(super) type WatchId = std::convert::Infallible;

pub(super) enum Watcher {}

impl Watcher {
    pub(super) fn new() -> Option<Watcher> {
        None
    }

    pub(super) fn add(&self, _folder: &Path, _path: &str) -> Option<WatchId> {
        match *self {}
    }

    pub(super) fn remove(&mut self, _id: WatchId, _path: &str) {
        match *self {}
    }

    pub(super) fn is_complete(&self) -> bool {
        match *self {}
    }

    pub(super) fn changes(&mut self) -> Option<BTreeSet<String>> {
        match *self {}
    }
}
