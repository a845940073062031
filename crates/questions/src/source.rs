//! Pieces of source text as answers show them: a line, a signature, a comment.

use base_db::{Db, File, line_index};
use hir_lite::{ItemRef, Kind, SiteSpan, TextRange};

use crate::Location;

/// Enough for a dozen typed parameters.
const MAX_SIGNATURE_CHARS: usize = 400;

/// A dozen short arguments.
const MAX_CALL_CHARS: usize = 240;
const BRANCH_WORDS: &str =
    "if else elif elsif unless case when match switch for foreach while except catch rescue";

/// Whether a file is in a supported language, and neither absent nor skipped.
pub(crate) fn is_source(db: &dyn Db, file: File) -> bool {
    file.language(db).is_some() && file.has_text(db)
}

/// The line of a site, without its indentation.
pub(crate) fn line_around(db: &dyn Db, file: File, site: SiteSpan) -> String {
    let lines = line_index(db, file);
    let number = lines.line_of(site.name.start);
    let line = lines.line(number);
    let column = (site.name.start - lines.line_range(number).start) as usize;
    text_search::line_around(line, column)
}

/// The same, and the arguments that a call has on later lines.
pub(crate) fn call_text(db: &dyn Db, location: &Location, file: File) -> Option<String> {
    let lines = line_index(db, file);
    let rest = lines.text().get(location.range.end as usize..).filter(|it| it.starts_with('('))?;
    let mut depth = 0;
    let mut chars = rest.char_indices().take(MAX_CALL_CHARS);
    let close = chars.find(|(_, c)| {
        depth += i32::from(*c == '(') - i32::from(*c == ')');
        depth == 0
    });
    let end = close.map_or(rest.floor_char_boundary(MAX_CALL_CHARS), |(at, _)| at + 1);
    let (first, later) = rest[..end].split_once('\n')?;
    // What follows such a line is the body of a function.
    if first.trim_end().ends_with(['{', '>', '|']) && !first.trim_end().ends_with("({") {
        return None;
    }
    let later = later.split_whitespace().collect::<Vec<_>>().join(" ");
    let line = lines.line(location.line - 1).trim();
    let text = format!("{line} {later}{}", if close.is_some() { "" } else { "…" });
    Some(base_db::fit::shortened(
        &text.replace("( ", "(").replace(", )", ")").replace(" )", ")"),
        2 * MAX_CALL_CHARS,
    ))
}

/// The heads of the branches and loops around a line, the outermost first, going by indentation.
pub(crate) fn conditions(db: &dyn Db, file: File, line: u32, first_line: u32) -> Vec<String> {
    let lines = line_index(db, file);
    let mut depth = usize::MAX;
    let mut heads = Vec::new();
    for text in (first_line..=line).rev().map(|it| lines.line(it.saturating_sub(1))) {
        let Some(indent) = text.find(|it: char| !it.is_whitespace()).filter(|&it| it < depth)
        else {
            continue;
        };
        let head = text.trim().trim_start_matches("} ");
        let word = head.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
        if depth != usize::MAX && BRANCH_WORDS.split(' ').any(|it| it == word) {
            heads.push(text_search::line_around(head, 0));
        }
        // A bracket that closes a long head stands where that starts.
        depth = indent + usize::from(head.starts_with([')', '{']));
    }
    heads.reverse();
    heads
}

/// From the line that names an item to where its body opens, as one line.
pub(crate) fn signature(db: &dyn Db, item: ItemRef<'_>) -> String {
    if item.kind == Kind::File {
        return String::new();
    }
    let (span, lines) = (item.span(db), line_index(db, item.file));
    let line = |number: u32| lines.line_range(number.saturating_sub(1));
    let start = line(span.name_line).start.max(span.range.start.min(span.name.start));
    let end = line(span.signature_end_line.max(span.name_line)).end.min(span.range.end);
    let words: Vec<_> = TextRange { start, end }.slice(lines.text()).split_whitespace().collect();
    let text = words.join(" ").replace("( ", "(").replace(", )", ")").replace(" )", ")");
    let text = base_db::printable(text.trim_end_matches(['{', ':', ';', ' ']));
    base_db::fit::shortened(&text, MAX_SIGNATURE_CHARS)
}

/// An item's comment or docstring, without the marks that make it one.
pub(crate) fn documentation(db: &dyn Db, item: ItemRef<'_>) -> String {
    let lines = line_index(db, item.file);
    without_comment_marks(item.span(db).doc.slice(lines.text()).trim())
}

fn without_comment_marks(comment: &str) -> String {
    let unprefixed = comment.trim_start_matches(char::is_alphabetic);
    let lines: Vec<&str> = if let Some(block) = comment.strip_prefix("/*") {
        let block = block.trim_start_matches(['*', '!']).trim_end_matches('/');
        let lines = block.trim_end_matches('*').lines();
        lines.map(|line| line.trim_start().strip_prefix('*').unwrap_or(line)).collect()
    } else if let Some(quote) = unprefixed.chars().next().filter(|it| matches!(it, '"' | '\'')) {
        unprefixed.trim_matches(quote).lines().collect()
    } else {
        comment.lines().map(|line| line.trim_start().trim_start_matches(['/', '#', '!'])).collect()
    };
    // The first line follows the opening mark, so its indentation says nothing.
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let later = lines.iter().skip(1).filter(|line| !line.trim().is_empty());
    let common = later.map(|line| indent(line)).min().unwrap_or(0);
    let lines = lines.iter().map(|line| line[indent(line).min(common)..].trim_end());
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

/// Facts keep no place for a specifier. It is where it stands after a keyword, or else in quotes.
pub(crate) fn place_of_import(db: &dyn Db, file: File, specifier: &str) -> SiteSpan {
    let lines = base_db::line_index(db, file);
    let marks = [("from ", " "), ("import ", ""), ("\"", "\""), ("'", "'"), ("", "")];
    let find =
        |(before, after): &(&str, &str)| lines.text().find(&format!("{before}{specifier}{after}"));
    let start = marks.iter().find_map(find).unwrap_or(0) as u32;
    SiteSpan { name: hir_lite::TextRange { start, end: start }, line: lines.line_of(start) + 1 }
}

#[cfg(test)]
mod tests {
    use super::without_comment_marks;

    #[test]
    fn every_style_of_comment_gives_the_same_text() {
        let comments = [
            "/// Adds.\n  ///\n  /// Like so:\n  ///     1 + 1",
            "# Adds.\n#\n# Like so:\n#     1 + 1",
            "/**\n   * Adds.\n   *\n   * Like so:\n   *     1 + 1\n   */",
            "r'''Adds.\n\n    Like so:\n        1 + 1\n    '''",
        ];
        for comment in comments {
            assert_eq!(without_comment_marks(comment), "Adds.\n\nLike so:\n    1 + 1");
        }
    }
}
