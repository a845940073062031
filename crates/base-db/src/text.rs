//! The one form of text that the engine sees: UTF-8 with `\n` line ends, no byte order mark, and
//! no character that could drive a terminal.

use std::borrow::Cow;

use encoding_rs::Encoding;

use crate::SkipReason;

/// Twice the largest single-file libraries. Parsing takes about 25 times a file's size in memory.
pub const MAX_FILE_BYTES: u64 = 16 << 20;
/// How much of a file decides whether it is text at all.
pub(crate) const HEAD_BYTES: usize = 8 << 10;
/// Compressed data has a control byte in every nine; text has next to none.
const BINARY_BYTES_PER_CONTROL: usize = 20;
/// A few stray control bytes do not make a short file binary.
const BINARY_MIN_CONTROLS: usize = 8;
/// It begins like the mark of UTF-16, but no decoder reads what follows.
const UTF_32_MARK: &[u8] = b"\xff\xfe\0\0";
/// Nobody writes a line of code this long.
const MINIFIED_LINE_BYTES: usize = 5_000;
/// Minified code has a statement or a block at least this often; a string or a table has not.
const MINIFIED_BYTES_PER_STATEMENT: usize = 200;

/// Brings decoded text into the engine's form. Lines and UTF-16 columns stay where they are.
pub(crate) fn normalize(text: String) -> String {
    if is_plain(text.as_bytes()) {
        return text;
    }
    let mut clean = String::with_capacity(text.len());
    for line in text.trim_start_matches('\u{feff}').split_inclusive('\n') {
        if is_plain(line.as_bytes()) {
            clean.push_str(line);
        } else {
            push_normalized(&mut clean, line);
        }
    }
    clean
}

fn push_normalized(clean: &mut String, line: &str) {
    let mut chars = line.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\r' if chars.peek() == Some(&'\n') => {}
            '\r' | '\n' => clean.push('\n'),
            '\t' => clean.push('\t'),
            // White space to a compiler; a byte order mark gets inside a file by concatenation.
            '\x0b' | '\x0c' | '\u{feff}' => clean.push(' '),
            _ => clean.push(visible(c)),
        }
    }
}

/// A quick test that lets most files through untouched. It has no early exit, so it vectorises.
fn is_plain(bytes: &[u8]) -> bool {
    // The last two start the encodings of the C1 controls and of the byte order mark.
    let suspect =
        |b: u8| (b < 0x20) & (b != b'\n') & (b != b'\t') | (b == 0x7f) | (b == 0xc2) | (b == 0xef);
    !bytes.iter().fold(false, |found, &b| found | suspect(b))
}

/// One line of text with each control character replaced by a picture of it.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) { text.chars().map(visible).collect() } else { text.into() }
}

fn visible(c: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(c)).unwrap_or('\u{fffd}'),
        '\x7f'..='\u{9f}' => '\u{fffd}',
        _ => c,
    }
}

/// Whether a file that starts with `head` is something other than text.
pub(crate) fn is_binary(head: &[u8]) -> bool {
    let is_marked = Encoding::for_bom(head).is_some() && !head.starts_with(UTF_32_MARK);
    if is_marked || memchr::memchr(0, head).is_none() {
        return false;
    }
    let controls = head.iter().filter(|b| b.is_ascii_control() && !b.is_ascii_whitespace()).count();
    controls >= BINARY_MIN_CONTROLS && controls * BINARY_BYTES_PER_CONTROL > head.len()
}

/// Whether most of `text` is code on very long lines. Long lines of data do not count, so the
/// functions beside an embedded image are kept.
pub(crate) fn is_minified(text: &str) -> bool {
    let is_packed_code = |line: &&str| {
        let often = |byte| {
            let count = memchr::memchr_iter(byte, line.as_bytes()).count();
            count * MINIFIED_BYTES_PER_STATEMENT > line.len()
        };
        line.len() > MINIFIED_LINE_BYTES && (often(b';') || often(b'(') && often(b'}'))
    };
    let has_long_line =
        || text.as_bytes().chunks_exact(MINIFIED_LINE_BYTES / 2).any(|it| !it.contains(&b'\n'));
    has_long_line()
        && text.split('\n').filter(is_packed_code).map(str::len).sum::<usize>() * 2 > text.len()
}

pub(crate) fn check_size(bytes: u64) -> Result<(), SkipReason> {
    if bytes > MAX_FILE_BYTES { Err(SkipReason::TooLarge) } else { Ok(()) }
}

/// A Markdown code fence that nothing in `text` can close.
pub fn fence_for(text: &str) -> String {
    const SHORTEST: &str = "```";
    let from_first_run = text.find(SHORTEST).map_or("", |start| &text[start..]);
    let longest_run = from_first_run.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(SHORTEST.len().max(longest_run + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_pictures() {
        assert_eq!(normalize("a\x1b[2J\x07\u{9b}\x0c\0\n".into()), "a␛[2J␇\u{fffd} ␀\n");
        assert_eq!(printable("a\n\x1b.py"), "a␊␛.py");
    }

    #[test]
    fn a_stray_zero_is_not_binary() {
        assert!(!is_binary(b"SEPARATOR = '\0'\n"));
        assert!(is_binary(b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0>\0"));
    }

    #[test]
    fn long_lines_of_data_are_not_minified() {
        assert!(is_minified(&"function a(b){return b+1}".repeat(400)));
        assert!(!is_minified(&format!("IMAGE = '{}'\ndef f(): pass\n", "QUJD".repeat(9000))));
        assert!(!is_minified(&format!("TABLE = [{}]\n", "(1, 2), ".repeat(9000))));
    }
}
