//! Finds the folders, files and lines that a query points at.

use base_db::{Db, File};
use hir_lite::{ItemRef, Name};

use super::{Doubt, MAX_EXACT_MATCHES, Naming, Seeds};
use crate::profile::{Purpose, Vocabulary};
use crate::query::{Query, Shape, Token};
use crate::{passages, standing, units};
use graph::lines::Lines;
use graph::lookup::{self, narrow};

/// The files of a folder that one answer has room to outline.
const MAX_FOLDER_FILES: usize = 24;

impl<'db> Seeds<'db> {
    /// Returns the other tokens, which are names.
    pub(super) fn add_paths<'q>(
        &mut self,
        db: &'db dyn Db,
        tokens: Vec<Token<'q>>,
        query: &Query<'_>,
    ) -> Vec<Token<'q>> {
        let (mut names, mut missing) = (Vec::new(), Vec::new());
        for token in tokens {
            if !is_path(db, &token) {
                names.push(token);
                continue;
            }
            if lookup::is_glob(token.text) && self.add_glob(db, token.text) {
                continue;
            }
            let files = lookup::files(db, token.text);
            let path = lookup::relative(db, token.text);
            // In a sentence, a slash may only mean "or".
            let is_surely_path = self.profile.vocabulary == Vocabulary::Code
                || token.is_listed
                || token.lines.is_some()
                || token.text.contains('.');
            if files.first().is_some_and(|file| lookup::is_below(file.path(db), &path)) {
                self.add_folder(db, &path, files, query);
            } else if !files.is_empty() {
                self.add_files(db, token, files, query);
            } else if token.lines.is_none() && !lookup::definitions(db, token.text).is_empty() {
                // A member may be called like an extension.
                names.push(Token { shape: Shape::Code, ..token });
            } else if is_surely_path {
                missing.push(token.text.to_owned());
            }
        }
        self.doubts.push(Doubt::MissingPaths(missing));
        names
    }

    /// A few files are shown, and more are named. Returns whether there are any.
    fn add_glob(&mut self, db: &'db dyn Db, glob: &str) -> bool {
        let files = lookup::Area::new(glob).files(db);
        match files.len() {
            0 => return false,
            1..=MAX_EXACT_MATCHES => {
                files.into_iter().for_each(|file| self.add_file(db, file, None))
            }
            _ => self.doubts.push(Doubt::UnshownFiles { folder: glob.to_owned(), files }),
        }
        true
    }

    fn add_files(
        &mut self,
        db: &'db dyn Db,
        token: Token<'_>,
        mut files: Vec<File>,
        query: &Query<'_>,
    ) {
        let defines_a_name = |file: &File| {
            let names = query.tokens.iter().flat_map(|token| lookup::segments(token.text));
            let root = ItemRef::root(db, *file);
            names.map(Name::new).any(|name| root.file_items_named(name).next().is_some())
        };
        if files.len() > 1 {
            narrow(&mut files, defines_a_name);
            narrow(&mut files, |&file| !standing::is_low_value_file(db, file));
            if self.purpose() != Purpose::Explain {
                files = self.choose(db, query, token.text, files, |&file| file);
            }
        }
        if files.len() > MAX_EXACT_MATCHES {
            let path = token.text.to_owned();
            self.doubts.push(Doubt::AmbiguousPath { path, files: files.clone() });
        }
        for file in files.into_iter().take(MAX_EXACT_MATCHES) {
            if !self.add_frame(db, file, token) {
                self.add_file(db, file, token.lines);
            }
        }
    }

    /// A trace may be of another version, so its name counts for more than its line. Returns
    /// whether that made a difference.
    fn add_frame(&mut self, db: &'db dyn Db, file: File, token: Token<'_>) -> bool {
        let Some(function) = token.function else { return false };
        let line = token.lines.map(|lines| lines.first);
        let is_it = |item: &ItemRef<'_>| item.kind.is_callable() && item.text == function;
        let pointed = line.and_then(|line| lookup::item_at(db, file, line).ok());
        if pointed.is_some_and(|item| item.ancestors().any(|outer| is_it(&outer))) {
            return false;
        }
        let namesakes = ItemRef::root(db, file).file_items_named(Name::new(function)).filter(is_it);
        let distance = |item: &ItemRef<'_>| item.span(db).name_line.abs_diff(line.unwrap_or(0));
        let Some(nearest) = namesakes.min_by_key(distance) else { return false };
        self.add(db, units::unit(db, nearest), Naming::Exact, Some(nearest.span(db).name_line));
        if let Some(line) = line {
            self.doubts.push(Doubt::StaleFrame { file, line, function: function.to_owned() });
        }
        true
    }

    /// A folder on its own asks for an outline of its files. With other words it limits the search.
    fn add_folder(&mut self, db: &'db dyn Db, path: &str, mut files: Vec<File>, query: &Query<'_>) {
        let folder = if path.is_empty() { String::new() } else { format!("{path}/") };
        self.folders.push(folder.clone());
        if query.tokens.len() > 1 || !query.searches.is_empty() {
            self.needs_search = true;
            return;
        }
        let mut texts = text_search::text_files_at(db, path);
        texts.retain(|file| !files.contains(file));
        if !texts.is_empty() {
            self.doubts.push(Doubt::UnshownFiles { folder: folder.clone(), files: texts });
        }
        narrow(&mut files, |file| file.language(db).is_some());
        narrow(&mut files, |&file| !standing::is_low_value_file(db, file));
        files.sort_by_key(|file| file.path(db).matches('/').count());
        if files.len() > MAX_FOLDER_FILES {
            let (files, shown) = (files.len(), MAX_FOLDER_FILES);
            self.doubts.push(Doubt::LargeFolder { folder, files, shown });
        }
        for file in files.into_iter().take(MAX_FOLDER_FILES) {
            self.add_file(db, file, None);
        }
    }

    pub(super) fn add_file(&mut self, db: &'db dyn Db, file: File, lines: Option<Lines>) {
        self.doubts.push(Doubt::MayBeIncomplete(file));
        if !file.has_text(db) {
            return;
        }
        match lines {
            Some(lines) => self.add_lines(db, file, lines),
            None if self.texts.contains(&file) || self.files.contains(&file) => {}
            None if file.language(db).is_none() => self.texts.push(file),
            None => self.files.push(file),
        }
    }

    /// One line asks for the function or section around it, and several for themselves.
    pub(super) fn add_lines(&mut self, db: &'db dyn Db, file: File, Lines { first, last }: Lines) {
        match lookup::item_at(db, file, first) {
            Err(past_end) => self.doubts.push(Doubt::PastEnd(file, past_end)),
            Ok(_) if first == last && file.language(db).is_none() => {
                self.excerpts.push((file, passages::around(db, file, first)));
            }
            Ok(item) if first == last => {
                let piece = match self.purpose() {
                    Purpose::Explain => units::unit(db, item),
                    Purpose::Find | Purpose::Fetch => units::around(db, item, first),
                };
                self.add(db, piece, Naming::Exact, Some(first));
            }
            Ok(_) => {
                let last = last.min(Lines::of_file(db, file).last);
                self.excerpts.push((file, Lines::new(first, last)));
            }
        }
    }
}

/// A token such as `schema.sql` or `Dockerfile` is one too, if it names a file and no definition.
pub(super) fn is_path(db: &dyn Db, token: &Token<'_>) -> bool {
    let may_be_file = token.text.contains('.') || token.text.starts_with(char::is_uppercase);
    token.shape == Shape::Path
        || (may_be_file
            && !text_search::text_files_named(db, token.text).is_empty()
            && lookup::definitions(db, token.text).is_empty())
}
