//! Which encoding a file is in, and the record of the files where that is in doubt.

use std::collections::BTreeMap;
use std::fmt;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use salsa::Setter;

use crate::{Db, FileState, RootDatabase, text};

/// The detector is far slower than a decoder, and has made up its mind long before this many lines.
const MAX_DETECTED_LINES: usize = 200;
/// A word or two fit many encodings. A Western domain has the detector settle those for Latin-1.
const DOMAIN_HINT: &[u8] = b"fr";

/// Text in the engine's form.
pub struct Decoded {
    pub text: String,
    pub doubt: Option<Doubt>,
}

/// Why a text may not be what its author wrote: its encoding is a guess, or does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doubt {
    pub(crate) encoding: &'static Encoding,
    pub(crate) is_malformed: bool,
}

/// The one way from bytes to text, be they from the disk or from git.
pub fn decode(bytes: &[u8]) -> Decoded {
    let (assumed, is_utf8) = assumption(bytes);
    // A byte order mark overrules the assumption.
    let (text, encoding, is_malformed) = assumed.decode(bytes);
    let is_guess = !is_utf8 && encoding == assumed;
    let doubt = (is_guess || is_malformed).then_some(Doubt { encoding, is_malformed });
    Decoded { text: text::normalize(text.into_owned()), doubt }
}

/// The one that [`decode`] takes.
pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    Encoding::for_bom(bytes).map_or_else(|| assumption(bytes).0, |(encoding, _)| encoding)
}

/// The encoding of bytes without a mark, and whether they are valid UTF-8.
fn assumption(bytes: &[u8]) -> (&'static Encoding, bool) {
    let is_utf8 = str::from_utf8(bytes).is_ok();
    (if is_utf8 { UTF_8 } else { detect(bytes) }, is_utf8)
}

fn detect(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
    for line in lines.filter(|line| !line.is_ascii()).take(MAX_DETECTED_LINES) {
        detector.feed(line, false);
    }
    detector.feed(&[], true);
    detector.guess(Some(DOMAIN_HINT), Utf8Detection::Allow)
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let encoding = self.encoding.name();
        if self.is_malformed {
            write!(f, "some bytes could not be decoded as {encoding}")
        } else {
            write!(f, "not UTF-8; decoded as {encoding}, which is a guess")
        }
    }
}

#[salsa::input(singleton)]
struct Doubts {
    by_path: BTreeMap<String, Doubt>,
}

/// The files whose text may be garbled, by path.
pub fn encoding_doubts(db: &dyn Db) -> &BTreeMap<String, Doubt> {
    crate::trace::note(crate::trace::Read::Unknown);
    Doubts::get(db).by_path(db)
}

pub(crate) fn create_record(db: &RootDatabase) {
    Doubts::new(db, BTreeMap::new());
}

/// The one writer of [`encoding_doubts`].
pub fn record_doubts<'a>(
    db: &mut RootDatabase,
    changes: impl IntoIterator<Item = (&'a str, &'a FileState)>,
) {
    let mut doubts = encoding_doubts(db).clone();
    for (path, state) in changes {
        match state.doubt {
            Some(doubt) if state.content.hash().is_some() => doubts.insert(path.into(), doubt),
            _ => doubts.remove(path),
        };
    }
    if doubts != *encoding_doubts(db) {
        Doubts::get(db).set_by_path(db).to(doubts);
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
    use proptest::prelude::*;

    use super::*;

    const CLEAN: &str = "def café():\n\treturn '€'\n";

    fn utf16(text: &str, bytes_of: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes_of).collect()
    }

    #[test]
    fn unicode_leaves_no_doubt() {
        let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
        for bytes in [
            CLEAN.into(),
            CLEAN.replace('\n', "\r").into(),
            marked.clone().into(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
        ] {
            assert!(!text::is_binary(&bytes), "{bytes:?}");
            let Decoded { text, doubt } = decode(&bytes);
            assert_eq!((&*text, doubt), (CLEAN, None));
        }
    }

    #[test]
    fn older_encodings_are_recognised_and_called_a_guess() {
        let latin =
            ["café", "naïve", "Größe", "año", "è", "São João", "© Søren", "5 °C", "£5", CLEAN];
        let others = [
            (SHIFT_JIS, "# 注文の合計を計算する\n"),
            (GBK, "# 计算订单的总金额\n"),
            (BIG5, "# 計算訂單的總金額\n"),
            (EUC_KR, "# 주문의 합계를 계산한다\n"),
            (WINDOWS_1251, "# Считает сумму заказа\n"),
        ];
        for (encoding, written) in latin.map(|text| (WINDOWS_1252, text)).into_iter().chain(others)
        {
            let Decoded { text, doubt } = decode(&encoding.encode(written).0);
            assert_eq!(text, written);
            assert_eq!(doubt, Some(Doubt { encoding, is_malformed: false }));
        }
    }

    #[test]
    fn bytes_that_do_not_fit_the_mark_are_reported() {
        let Decoded { text, doubt } = decode(b"\xef\xbb\xbfcaf\xc3\xa9 \xff");
        assert_eq!(text, "café \u{fffd}");
        assert_eq!(doubt.unwrap().to_string(), "some bytes could not be decoded as UTF-8");
    }

    proptest! {
        #[test]
        fn any_bytes_decode_to_harmless_text(bytes: Vec<u8>) {
            let text = decode(&bytes).text;
            prop_assert!(!text.contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
            prop_assert_eq!(text::normalize(text.clone()), text);
        }
    }
}
