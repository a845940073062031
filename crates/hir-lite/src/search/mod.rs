//! Search terms of definitions.

use serde::{Deserialize, Serialize};

use crate::facts::{ItemTree, SourceMap};

/// The words of each definition of one file.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Terms {
    weights: Vec<(u32, u8)>,
}

impl Terms {
    pub(crate) fn collect(_text: &str, _items: &ItemTree, _source_map: &SourceMap) -> Terms {
        Terms::default()
    }

    /// Each term of the file once, with a weight for the index to keep.
    pub(crate) fn postings(&self) -> impl Iterator<Item = (u32, u8)> {
        self.weights.iter().copied()
    }
}
