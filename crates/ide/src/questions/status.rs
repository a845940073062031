//! [`Status`] as text.

use super::page::{self, Page};
use crate::{SkippedFile, Status};

impl Status {
    /// The answer as plain text of at most `max_chars` characters.
    pub fn render(&self, max_chars: Option<usize>) -> String {
        let with_reason = |it: &SkippedFile| format!("{}: {}", it.path, it.reason);
        let lists: [(&str, Vec<String>); 4] = [
            (
                "Problems in the settings",
                self.config_problems.iter().map(ToString::to_string).collect(),
            ),
            ("Unsaved editor buffers", self.unsaved.clone()),
            ("Skipped", self.skipped.iter().map(with_reason).collect()),
            ("Incomplete", self.partly_parsed.iter().map(with_reason).collect()),
        ];
        let longest = lists.iter().map(|(_, entries)| entries.len()).max().unwrap_or(0);
        Page::fit(max_chars, longest, |page, shown| {
            page.line(format_args!("# {} indexed", page::count(self.files, "source file")));
            let languages =
                self.languages.iter().map(|it| format!("{}: {}", it.language, it.files));
            page.list(languages, usize::MAX);
            for (title, entries) in lists.iter().filter(|(_, entries)| !entries.is_empty()) {
                page.paragraph(format_args!("## {title}: {}", entries.len()));
                page.list(entries.iter().map(|entry| base_db::printable(entry)), shown);
            }
        })
    }
}
