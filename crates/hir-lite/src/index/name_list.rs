//! The names that one file defines. Generated headers define millions, which few questions read.

use std::borrow::Cow;
use std::sync::Arc;

/// Hand-written files have shorter lists.
const MIN_COMPRESSED_BYTES: usize = 32 << 10;

/// Each name followed by a newline.
#[derive(Clone)]
pub(super) enum NameList {
    Plain(Arc<str>),
    Compressed(Arc<[u8]>),
}

impl NameList {
    pub(super) fn new(names: &Arc<str>) -> NameList {
        if names.len() >= MIN_COMPRESSED_BYTES {
            let bytes = base_db::packed(names.as_bytes(), &[]);
            return NameList::Compressed(bytes.into());
        }
        NameList::Plain(Arc::clone(names))
    }

    pub(super) fn text(&self) -> Cow<'_, str> {
        match self {
            NameList::Plain(names) => Cow::Borrowed(names),
            NameList::Compressed(packed) => {
                let bytes = base_db::unpacked(packed).unwrap_or_default();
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
        assert_eq!(list.text(), *names);
    }
}
