//! Finds what a query names: symbols, files, lines and messages.

use base_db::{Db, File};
use hir_lite::search::{self, Term};
use hir_lite::{Def, ItemRef, Kind, Name, paths};

use crate::lines::Lines;
use crate::lookup::{self, narrow};
use crate::query::{Query, Shape, Token};
use crate::{links, literal, notices, standing};

/// A qualified name or a path with this many matches or fewer means all of them.
const MAX_EXACT_MATCHES: usize = 3;
/// A name that more files define has too many definitions to be worth counting.
const MAX_FILES_TO_COUNT: usize = 12;
/// Bounds the work for a pasted page of code or a very deep stack trace.
const MAX_TOKENS: usize = 48;
/// The files of a folder that one answer has room to outline.
const MAX_FOLDER_FILES: usize = 24;
const MAX_NEAR_NAMES: usize = 3;

#[derive(Default)]
pub(crate) struct Seeds<'db> {
    /// In the order of the query, with lines and messages first.
    pub(crate) named: Vec<Named<'db>>,
    /// Lines that are asked for as they are.
    pub(crate) excerpts: Vec<(File, Lines)>,
    /// Files that are named without a line.
    pub(crate) files: Vec<File>,
    pub(crate) folders: Vec<String>,
    /// Names with too many definitions to mean them all.
    pub(crate) shared: Vec<String>,
    pub(crate) unknown: Vec<Unknown>,
    /// The last part of each name, whether or not anything has it.
    pub(crate) spelled: Vec<String>,
    pub(crate) notices: Vec<String>,
    /// Whether the query describes what it wants, rather than listing it.
    pub(crate) is_prose: bool,
    /// Whether it has words or names that lead to nothing without a search.
    pub(crate) needs_search: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Named<'db> {
    pub(crate) item: ItemRef<'db>,
    pub(crate) naming: Naming,
    /// The line that the query points at.
    pub(crate) line: Option<u32>,
    /// Whether it is a function, or a value or a component with calls in it.
    pub(crate) is_code: bool,
}

/// How surely a query means a definition, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Naming {
    /// By a qualified name, a line or a message.
    Exact,
    /// By a name with few definitions.
    Unique,
    /// By a name with many, and the query names its type or file too.
    ByContainer,
    /// As one of many overloads, of which only the relevant ones are shown.
    Overloaded,
    /// By a name with few definitions, of which the query names another's type.
    Namesake,
}

/// A name that nothing defines.
pub(crate) struct Unknown {
    pub(crate) text: String,
    pub(crate) near: Vec<String>,
}

impl<'db> Seeds<'db> {
    pub(crate) fn find(db: &'db dyn Db, query: &Query<'_>) -> Seeds<'db> {
        let mut seeds = Seeds { is_prose: is_prose(db, query), ..Seeds::default() };
        seeds.needs_search = seeds.is_prose;
        let mut tokens = query.tokens.clone();
        if seeds.is_prose {
            let is_sentence = query.is_sentence();
            tokens.retain(|token| {
                token.shape != Shape::Word || (!is_sentence && is_nowhere(db, token.text))
            });
        }
        if tokens.len() > MAX_TOKENS {
            seeds.notices.push(format!("Only the first {MAX_TOKENS} names and paths were read."));
            tokens.truncate(MAX_TOKENS);
        }
        let (paths, mut names): (Vec<_>, Vec<_>) =
            tokens.into_iter().partition(|token| token.shape == Shape::Path);
        let mut missing_paths = Vec::new();
        for path in paths {
            if seeds.add_path(db, path, query) {
                continue;
            }
            // What looks like a file's name may be a member that is called like an extension.
            if path.lines.is_none() && !lookup::definitions_named(db, path.text).is_empty() {
                names.push(Token { shape: Shape::Code, ..path });
            } else if !seeds.is_prose || path.lines.is_some() || path.text.contains('.') {
                missing_paths.push(path.text);
            }
        }
        seeds.notices.extend(notices::missing_paths(db, &missing_paths));

        let is_trace = seeds.named.len() > 1 && query.text.trim().contains('\n');
        let is_message = seeds.add_messages(db, query);
        // The names in a trace are those of its frames, and those in a message are its values.
        if is_trace || is_message {
            (seeds.is_prose, seeds.needs_search) = (false, false);
            return seeds;
        }
        for name in names {
            seeds.add_name(db, name, query);
        }
        seeds.add_by_container(db);
        if seeds.named.is_empty() {
            let unknown: Vec<_> = seeds.unknown.iter().map(|name| name.text.clone()).collect();
            for text in unknown.iter().take(MAX_EXACT_MATCHES) {
                seeds.add_literal(db, text, true);
            }
        }
        seeds
    }

    pub(crate) fn naming(&self, item: ItemRef<'db>) -> Option<Naming> {
        self.named.iter().find(|named| named.item == item).map(|named| named.naming)
    }

    pub(crate) fn callables(&self) -> impl Iterator<Item = Named<'db>> {
        self.named.iter().copied().filter(|named| named.is_code && named.naming != Naming::Namesake)
    }

    pub(crate) fn types(&self) -> impl Iterator<Item = ItemRef<'db>> {
        self.named.iter().map(|named| named.item).filter(|item| item.kind.is_type())
    }

    /// Whether the query names a file, or a folder around it.
    pub(crate) fn names_place(&self, db: &dyn Db, file: File) -> bool {
        self.files.contains(&file)
            || self.folders.iter().any(|folder| file.path(db).starts_with(folder))
    }

    fn add(&mut self, db: &'db dyn Db, item: ItemRef<'db>, naming: Naming, line: Option<u32>) {
        match self.named.iter_mut().find(|named| named.item == item) {
            Some(named) => named.naming = named.naming.min(naming),
            None => {
                self.named.push(Named { item, naming, line, is_code: links::is_code(db, item) })
            }
        }
    }

    /// Returns whether the path exists.
    fn add_path(&mut self, db: &'db dyn Db, token: Token<'_>, query: &Query<'_>) -> bool {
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

    fn add_file(&mut self, db: &'db dyn Db, file: File, lines: Option<Lines>) {
        self.notices.extend(notices::incomplete_file(db, file));
        if file.content(db).hash().is_none() {
            return;
        }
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
    fn add_messages(&mut self, db: &'db dyn Db, query: &Query<'_>) -> bool {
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

    fn add_literal(&mut self, db: &'db dyn Db, text: &str, quoted: bool) -> bool {
        let places = literal::find(db, text, quoted);
        for &(file, line) in places.iter().take(MAX_EXACT_MATCHES) {
            self.add_line(db, file, line);
        }
        !places.is_empty()
    }

    fn add_name(&mut self, db: &'db dyn Db, token: Token<'_>, query: &Query<'_>) {
        let segments = lookup::segments(token.text);
        let Some((&last, qualifiers)) = segments.split_last() else { return };

        // A line has already said which definition is meant.
        let is_it = |item: ItemRef<'_>| item.text == last;
        if self.named.iter().any(|named| named.line.is_some() && named.item.ancestors().any(is_it))
        {
            return;
        }
        self.spelled.push(last.to_owned());
        let only_types = self.is_prose && token.shape == Shape::Capitalised;
        let wanted = |defs: &[Def]| {
            let mut items: Vec<_> = defs.iter().map(|def| def.item(db)).collect();
            let several_words = search::words(last).nth(1).is_some();
            items.retain(|item| !only_types || item.kind.is_type() || several_words);
            if !query.mentions_tests() {
                narrow(&mut items, |&item| !standing::is_low_value(db, item));
                items.retain(|&item| !only_types || !standing::is_low_value(db, item));
            }
            items
        };
        if let Some(&owner) = qualifiers.last() {
            let items = wanted(&lookup::definitions_named(db, token.text));
            let naming =
                if items.len() <= MAX_EXACT_MATCHES { Naming::Exact } else { Naming::Overloaded };
            items.iter().take(MAX_TOKENS).for_each(|&item| self.add(db, item, naming, None));
            if !items.is_empty() {
                return;
            }
            // A qualifier that is no type is a variable, which says nothing about the member.
            let mut owners = wanted(hir_lite::definitions(db, Name::new(owner)));
            owners.retain(|owner| owner.kind.is_type());
            if !owners.is_empty() && hir_lite::defining_file_count(db, Name::new(last)) > 0 {
                self.unknown.push(Unknown { text: token.text.to_owned(), near: Vec::new() });
            }
            for &owner in owners.iter().take(MAX_EXACT_MATCHES) {
                self.add(db, owner, Naming::ByContainer, None);
            }
        }

        let name = Name::new(last);

        let files = hir_lite::defining_file_count(db, name);
        if (1..=MAX_FILES_TO_COUNT).contains(&files) {
            let mut items = wanted(hir_lite::definitions(db, name));
            let is_unique = hir_lite::is_unique(db, name);
            // A type shares its name with its constructors, and often with what returns it.
            let means_type = items.iter().any(|item| item.kind.is_type());
            items.retain(|item| {
                item.kind.is_type()
                    || (is_unique && !(means_type && item.kind == Kind::Constructor))
            });
            if is_unique || (1..=MAX_EXACT_MATCHES).contains(&items.len()) {
                return items.into_iter().for_each(|item| self.add(db, item, Naming::Unique, None));
            }
        }
        self.needs_search = true;
        if files > 0 && !only_types {
            self.shared.push(last.to_owned());
        } else if files == 0
            && !only_types
            && (token.shape != Shape::Word
                || last.starts_with(char::is_uppercase)
                || is_nowhere(db, last))
        {
            self.add_unknown(db, token.text);
        }
    }

    fn add_unknown(&mut self, db: &'db dyn Db, text: &str) {
        // A component or a module may have no name but that of its file.
        let files = hir_lite::all_files(db).iter().copied();
        let namesakes: Vec<File> = files
            .filter(|file| paths::stem(file.path(db)) == text && file.language(db).is_some())
            .collect();
        if (1..=MAX_EXACT_MATCHES).contains(&namesakes.len()) {
            for file in namesakes {
                let root = ItemRef::root(db, file);
                match text.starts_with(char::is_uppercase) && links::is_code(db, root) {
                    true => self.add(db, root, Naming::Unique, None),
                    false => self.add_file(db, file, None),
                }
            }
            return;
        }
        // Each search for near names reads every spelling.
        let searches = self.unknown.len() <= MAX_NEAR_NAMES;
        let near = if searches { lookup::near_names(db, text, MAX_NEAR_NAMES) } else { Vec::new() };
        self.unknown.push(Unknown { text: text.to_owned(), near });
    }

    /// Names the namesakes of the query's names that are in a type or a file that it names too.
    fn add_by_container(&mut self, db: &'db dyn Db) {
        let types: Vec<_> = self.types().collect();
        for name in self.spelled.iter().map(|text| Name::new(text)).collect::<Vec<_>>() {
            let mut items = Vec::new();
            for ty in &types {
                let members = hir_lite::members(db, ty.def()).iter().map(|member| member.item(db));
                // A test may add members to a type, which naming the type does not ask for.
                items.extend(
                    members.filter(|member| {
                        member.name == name && member.is_test(db) == ty.is_test(db)
                    }),
                );
            }
            let in_place = hir_lite::defining_files(db, name)
                .into_iter()
                .filter(|&file| self.names_place(db, file));
            for file in in_place.take(MAX_TOKENS) {
                items.extend(ItemRef::root(db, file).file_items_named(name));
            }
            items.retain(|item| item.name == name && item.kind != Kind::Constructor);
            for named in &mut self.named {
                let is_other =
                    named.is_code && named.item.name == name && !items.contains(&named.item);
                if is_other && named.naming == Naming::Unique && !items.is_empty() {
                    named.naming = Naming::Namesake;
                }
            }
            for &item in &items {
                let overloads =
                    items.iter().filter(|other| other.qualifiers().eq(item.qualifiers()));
                let is_overloaded = overloads.count() > MAX_EXACT_MATCHES;
                self.add(
                    db,
                    item,
                    if is_overloaded { Naming::Overloaded } else { Naming::ByContainer },
                    None,
                );
            }
        }
    }
}

/// A sentence, a quotation, or plain words of which some are not names.
fn is_prose(db: &dyn Db, query: &Query<'_>) -> bool {
    let plain = || query.tokens.iter().filter(|token| token.shape == Shape::Word);
    let is_defined =
        |token: &Token<'_>| hir_lite::defining_file_count(db, Name::new(token.text)) > 0;
    let is_lone_word =
        matches!(&*query.tokens, [token] if token.text.starts_with(char::is_lowercase));
    let is_mostly_plain =
        plain().count() * 2 > query.tokens.len().max(if is_lone_word { 1 } else { 2 });
    query.is_sentence()
        || query.quotes.iter().any(|quote| quote.contains(' '))
        || (is_mostly_plain && !plain().all(is_defined))
}

/// Whether no file has a word in any form, which makes it likely to be misspelt.
fn is_nowhere(db: &dyn Db, word: &str) -> bool {
    !word.contains('-') && Term::of(word).is_some_and(|term| search::file_count(db, term) == 0)
}
