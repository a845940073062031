//! A block of whole lines at the end of a text file.

use std::ops::Range;

use super::newline_of;

/// An existing file, even an empty one, gets a line ending first. That is how [`remove`] tells it
/// from a file that was made for the block.
pub(super) fn append(text: Option<&str>, block: &str) -> String {
    let Some(text) = text else { return block.into() };
    text.to_owned() + &format!("\n{block}").replace('\n', newline_of(text))
}

/// Removes the lines that `range` touches. Returns `None` if they were the whole file.
pub(super) fn remove(text: &str, range: Range<usize>) -> Option<String> {
    let start = text[..range.start].rfind('\n').map_or(0, |newline| newline + 1);
    let before = &text[..start];
    let after = text[range.end..].split_once('\n').map_or("", |(_, after)| after);
    if before.is_empty() && after.is_empty() {
        return None;
    }
    let unseparated = before.strip_suffix(newline_of(text)).unwrap_or(before);
    let would_join_lines =
        !unseparated.is_empty() && !unseparated.ends_with('\n') && !after.is_empty();
    Some([if would_join_lines { before } else { unseparated }, after].concat())
}
