//! Finds the folders, files, lines and messages that a query points at.

use base_db::{Db, File};
use hir_lite::{ItemRef, Name};

use super::{MAX_EXACT_MATCHES, Naming, Seeds};
use crate::lines::Lines;
use crate::lookup::{self, narrow};
use crate::query::{Query, Token};
use crate::{links, literal, notices, standing};

/// The files of a folder that one answer has room to outline.
const MAX_FOLDER_FILES: usize = 24;

impl<'db> Seeds<'db> {
    /// Returns whether the path exists.
    pub(super) fn add_path(
        &mut self,
        db: &'db dyn Db,
        token: Token<'_>,
        query: &Query<'_>,
    ) -> bool {
        let mut files = lookup::files_named(db, token.text);
        if files.is_empty() {
            return self.add_folder(db, token.text, query.tokens.len() == 1);
        }
        let defines_a_name = |file: &File| {
            let names = query.tokens.iter().flat_map(|token| lookup::segments(token.text));
            let root = ItemRef::root(db, *file);
            names.map(Name::new).any(|name| root.file_items_named(name).next().is_some())
        };
        if files.len() > 1 {
            narrow(&mut files, defines_a_name);
            narrow(&mut files, |&file| !standing::is_low_value_file(db, file));
        }
        if files.len() > MAX_EXACT_MATCHES {
            self.notices.push(notices::ambiguous_path(db, token.text, &files));
            files.truncate(MAX_EXACT_MATCHES);
        }
        for file in files {
            self.add_file(db, file, token.lines);
        }
        true
    }

    /// A folder on its own asks for an outline of its files. With other words it limits the search.
    fn add_folder(&mut self, db: &'db dyn Db, path: &str, is_alone: bool) -> bool {
        let folder = format!("{}/", path.trim_start_matches("./").trim_end_matches('/'));
        let files = hir_lite::all_files(db);
        let from = &files[files.partition_point(|file| file.path(db) < folder.as_str())..];
        let mut inside =
            from[..from.partition_point(|file| file.path(db).starts_with(&folder))].to_vec();
        inside.retain(|file| file.language(db).is_some());
        if inside.is_empty() {
            return false;
        }
        if is_alone {
            narrow(&mut inside, |&file| !standing::is_low_value_file(db, file));
            inside.sort_by_key(|file| file.path(db).matches('/').count());
            if inside.len() > MAX_FOLDER_FILES {
                self.notices.push(format!(
                    "{folder} has {} files: these are the first {MAX_FOLDER_FILES}.",
                    inside.len()
                ));
            }
            inside
                .into_iter()
                .take(MAX_FOLDER_FILES)
                .for_each(|file| self.add_file(db, file, None));
        } else {
            self.needs_search = true;
        }
        self.folders.push(folder);
        true
    }

    pub(super) fn add_file(&mut self, db: &'db dyn Db, file: File, lines: Option<Lines>) {
        self.notices.extend(notices::incomplete_file(db, file));
        if file.content(db).hash().is_none() {
            return;
        }
        // A manifest has no definitions to outline.
        let lines = lines.or(file.language(db).is_none().then(|| Lines::new(1, u32::MAX)));
        let Some(lines) = lines else { return self.files.push(file) };
        let line_count = base_db::line_index(db, file).text().lines().count() as u32;
        if lines.first > line_count {
            let path = file.path(db);
            self.notices
                .push(format!("{path} has {line_count} lines, so no line {}.", lines.first));
        } else if lines.first < lines.last {
            self.excerpts.push((file, Lines::new(lines.first, lines.last.min(line_count))));
        } else {
            self.add_line(db, file, lines.first);
        }
    }

    fn add_line(&mut self, db: &'db dyn Db, file: File, line: u32) {
        let item = links::unit_at(db, ItemRef::root(db, file), line);
        self.add(db, item, Naming::Exact, Some(line));
    }

    /// Looks for quoted passages, or else for the query itself. Returns whether it is one message.
    pub(super) fn add_messages(&mut self, db: &'db dyn Db, query: &Query<'_>) -> bool {
        let text = query.text.trim();
        let mut quotes: Vec<_> = query.quotes.iter().take(MAX_EXACT_MATCHES).collect();
        quotes.retain(|quote| quote.contains(' ') && self.add_literal(db, quote, true));
        if let Some(quote) = quotes.first() {
            return quote.chars().count() + 2 == text.chars().count();
        }
        let mut found = false;
        if self.is_prose && !query.is_question() {
            // A trace has its message at one end or the other.
            let mut lines = text.lines();
            for line in [lines.next(), lines.next_back()].into_iter().flatten() {
                found |= self.add_literal(db, line, false);
            }
        }
        found
    }

    pub(super) fn add_literal(&mut self, db: &'db dyn Db, text: &str, quoted: bool) -> bool {
        let places = literal::find(db, text, quoted);
        for &(file, line) in places.iter().take(MAX_EXACT_MATCHES) {
            self.add_line(db, file, line);
        }
        !places.is_empty()
    }
}
