//! The names that one file defines. Generated headers define millions, which few questions read.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

/// Hand-written files have shorter lists.
const MIN_COMPRESSED_BYTES: usize = 32 << 10;

/// Each name followed by a newline.
#[derive(Clone)]
pub(super) enum NameList {
    Plain(Arc<str>),
    Compressed(Arc<(Vec<u8>, OnceLock<String>)>),
}

impl NameList {
    pub(super) fn new(names: &Arc<str>) -> NameList {
        if names.len() >= MIN_COMPRESSED_BYTES {
            let bytes = base_db::packed(names.as_bytes(), &[]);
            return NameList::Compressed(Arc::new((bytes, OnceLock::new())));
        }
        NameList::Plain(Arc::clone(names))
    }

    /// What has to be decompressed for this is kept.
    pub(super) fn as_str(&self) -> &str {
        match self {
            NameList::Plain(names) => names,
            NameList::Compressed(packed) => packed.1.get_or_init(|| self.text().into_owned()),
        }
    }

    pub(super) fn text(&self) -> Cow<'_, str> {
        match self {
            NameList::Plain(names) => Cow::Borrowed(names),
            NameList::Compressed(packed) => {
                let bytes = base_db::unpacked(&packed.0).unwrap_or_default();
                String::from_utf8(bytes).unwrap_or_default().into()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_is_compressed_and_reads_the_same() {
        let names: Arc<str> = "REGISTER\n".repeat(MIN_COMPRESSED_BYTES).into();
        let list = NameList::new(&names);
        assert!(matches!(list, NameList::Compressed(_)));
        assert_eq!([&*list.text(), list.as_str()], [&*names; 2]);
    }
}
