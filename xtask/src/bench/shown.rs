//! Reads what an answer shows, in a way that fits both programs.

use std::collections::HashSet;

/// The source lines of an answer, each as its number and its text, verbatim.
pub(super) fn numbered(answer: &str) -> impl Iterator<Item = (usize, &str)> {
    answer.lines().filter_map(|line| {
        let (number, text) = line.trim_start_matches(' ').split_once('\t')?;
        Some((number.parse().ok()?, text))
    })
}

/// The source lines of an answer, trimmed. A number and a text together all but name the file.
pub(super) fn lines(answer: &str) -> HashSet<(usize, &str)> {
    numbered(answer).map(|(number, text)| (number, text.trim())).collect()
}

/// Whether a file has a heading, as opposed to a mention in a list.
pub(super) fn has_file(answer: &str, path: &str) -> bool {
    answer.lines().filter_map(heading).any(|heading| heading.starts_with(path))
}

fn heading(line: &str) -> Option<&str> {
    match line.strip_prefix("##") {
        Some(rest) => rest.trim_start_matches('#').strip_prefix(' '),
        None => Some(line.strip_prefix("**")?.trim_start_matches('`')),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_numbered_lines_are_source() {
        let answer = "#### a.py\n 9\t  def f():\n10\t\tpass\nline 11\tno\n12 no\n";
        assert_eq!(lines(answer), HashSet::from([(9, "def f():"), (10, "pass")]));
    }

    #[test]
    fn only_a_heading_shows_a_file() {
        let answer = "#### a.py (collapsed)\n**`b.py`**\n### Not shown\nc.py:3\n# d.py\n";
        let shown = ["a.py", "b.py", "c.py", "d.py"].map(|path| has_file(answer, path));
        assert_eq!(shown, [true, true, false, false]);
    }
}
