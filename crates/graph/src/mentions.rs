//! The places where a name stands and the graph has no edge: strings, templates, settings,
//! languages that are not parsed, and code that was not understood.

use std::ops::Range;

use base_db::{Db, File, Format, Genre};
use hir_lite::facts::Origin;
use hir_lite::search::is_distinctive;
use hir_lite::{Def, FileKind, ItemRef, Name, paths, wiring};
use rustc_hash::{FxHashMap, FxHashSet};

use text_search::{FileHits, Hit, Pattern};

/// What starts a comment in most languages. `#` needs a space, since it also starts code.
const COMMENT_MARKS: [&str; 8] = ["//", "/*", "* ", "# ", "-- ", "<!--", "{#", "<%#"];
/// What starts code in a template.
const TEMPLATE_MARKS: [&str; 7] = ["{{", "{%", "<%", "{!!", "${", "*{", "@"];
/// How far back a line is read for such a mark, so that one long line costs no more than many.
const MAX_CONTEXT_BYTES: usize = 200;
/// Of many names a file has few, and resolving one loads what the others need.
const MAX_NAMES_WARMED: usize = 2;
/// Asking for the wires to one definition spares most files their rules. For more, it spares few.
const MAX_DEFS_ASKED_APART: usize = 64;

/// Every line that has one of some names as a word, with what is known of it.
pub struct Mentions(Vec<(FileHits, Vec<Verdict>)>);

/// What a name is at one place. A line counts as the first of these that it has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Text that may well be a use.
    Likely,
    /// A comment, a document, or a common word where it seems to mean something else.
    Unlikely,
    /// A call whose target is not known.
    Unresolved,
    /// It defines or uses something else of the same name.
    Namesake,
    /// It imports or names the definition, without calling it.
    Named,
    /// The definition, or a call of it.
    Known,
}

impl Mentions {
    /// `names` are those of `defs`, and any that are no longer defined.
    pub fn find(db: &dyn Db, names: &[&str], defs: &[Def]) -> Mentions {
        Mentions::find_in(db, names, defs, |_| true)
    }

    pub fn find_in(
        db: &dyn Db,
        names: &[&str],
        defs: &[Def],
        is_wanted: impl Fn(File) -> bool,
    ) -> Mentions {
        let Some(pattern) = Pattern::words(names) else { return Mentions(Vec::new()) };
        let defs: FxHashSet<_> = defs.iter().copied().collect();
        let defined = defs.iter().map(|def| def.item(db).name).collect();
        let judged = |(mut found, lines): (FileHits, Vec<(u32, String)>)| {
            let mut judge = Judge::new(db, &found, &defs, &defined);
            let of_line = |(hit, &(start, ref text)): (&mut Hit, &(u32, String))| {
                let verdicts = pattern.matches_in(text).into_iter().map(|name| {
                    let range = start + name.start as u32..start + name.end as u32;
                    (judge.verdict(text, name, range.start), range)
                });
                let first = verdicts.min_by_key(|(verdict, _)| *verdict);
                let (verdict, range) = first.unwrap_or((Verdict::Likely, hit.range.clone()));
                hit.range = range;
                verdict
            };
            let verdicts = found.hits.iter_mut().zip(&lines).map(of_line).collect();
            (found, verdicts)
        };
        let line_of = |text: &str, hit: &Hit| {
            let (start, line) = hit.line_in(text);
            (start as u32, line.to_owned())
        };
        let search = || text_search::search_with(db, &pattern, is_wanted, line_of);
        // Like the search, finding the frameworks starts with a pass over all files.
        let find_frameworks = |db: &dyn Db| _ = wiring::of(db).map(|it| it.frameworks(db));
        let found = base_db::while_warming(db, find_frameworks, search);
        let files: Vec<_> = found.iter().map(|(it, _)| it.file).collect();
        let warm = |db: &dyn Db, &file: &File| {
            if file.language(db).is_some() {
                names
                    .iter()
                    .take(MAX_NAMES_WARMED)
                    .for_each(|name| _ = hir_lite::sites_named(db, file, Name::new(name)));
            }
        };
        Mentions(base_db::with_prefetch(db, &files, warm, || {
            found.into_iter().map(judged).collect()
        }))
    }

    /// The lines that have one of these verdicts.
    pub fn with(&self, wanted: &[Verdict]) -> Vec<FileHits> {
        let of_file = |(found, verdicts): &(FileHits, Vec<Verdict>)| {
            let hits = found.hits.iter().zip(verdicts).filter(|(_, it)| wanted.contains(it));
            FileHits { hits: hits.map(|(hit, _)| hit.clone()).collect(), ..*found }
        };
        self.0.iter().map(of_file).filter(|found| !found.hits.is_empty()).collect()
    }

    pub fn files(&self) -> impl Iterator<Item = File> {
        self.0.iter().map(|(found, _)| found.file)
    }
}

/// Judges the names in one file.
struct Judge<'a> {
    db: &'a dyn Db,
    file: File,
    kind: FileKind,
    genre: Genre,
    defs: &'a FxHashSet<Def>,
    /// The names of those.
    defined: &'a FxHashSet<Name>,
    /// Where the wires to those start, and whether each leads to a whole file.
    wires: Vec<(u32, bool)>,
    /// The names whose places are in `understood`.
    loaded: FxHashSet<Name>,
    /// What the graph says of the name at each offset.
    understood: FxHashMap<u32, Verdict>,
}

impl<'a> Judge<'a> {
    fn new(
        db: &'a dyn Db,
        &FileHits { file, kind, .. }: &FileHits,
        defs: &'a FxHashSet<Def>,
        defined: &'a FxHashSet<Name>,
    ) -> Judge<'a> {
        let genre = match Format::of_file(db, file).genre {
            genre if genre == Genre::Template || file.language(db).is_none() => genre,
            _ => Genre::Code,
        };
        let wires: Vec<_> = if defs.len() > MAX_DEFS_ASKED_APART {
            wiring::edges(db, file).filter(|edge| defs.contains(&edge.to)).collect()
        } else {
            defs.iter().flat_map(|&def| wiring::edges_to(db, file, def)).collect()
        };
        let wires = wires.iter().map(|it| (it.span(db).name.start, it.to == Def::root(it.to.file)));
        Judge {
            db,
            file,
            kind,
            genre,
            defs,
            defined,
            wires: wires.collect(),
            loaded: FxHashSet::default(),
            understood: FxHashMap::default(),
        }
    }

    fn verdict(&mut self, line: &str, name: Range<usize>, offset: u32) -> Verdict {
        let line_start = offset - name.start as u32;
        let (before, after, name) = (&line[..name.start], &line[name.end..], &line[name]);
        if self.file.language(self.db).is_some() && self.loaded.insert(Name::new(name)) {
            self.load(Name::new(name));
        }
        match self.understood.get(&offset) {
            Some(&verdict) => verdict,
            None if self.is_wired(line_start, offset) => Verdict::Known,
            None if self.may_be_use(before, name, after) => Verdict::Likely,
            None => Verdict::Unlikely,
        }
    }

    /// The key of a template may have folders before its name.
    fn is_wired(&self, line_start: u32, offset: u32) -> bool {
        self.wires.iter().any(|&(start, is_to_file)| {
            start == offset || (is_to_file && (line_start..offset).contains(&start))
        })
    }

    /// Whether the file imports a name from outside the project, by a path unlike any of `defs`.
    /// A path that is like one may be an alias that is not understood.
    fn imports_from_outside(&self, name: Name) -> bool {
        let (db, root) = (self.db, ItemRef::root(self.db, self.file));
        let Some(language) = hir_lite::language_of(db, self.file) else { return false };
        let is_like_ours = |word: &str| {
            let mut parts = self.defs.iter().flat_map(|def| def.file.path(db).split('/'));
            parts.any(|part| paths::stem(part) == word)
        };
        root.tree.imports.iter().filter(|import| import.binding == Some(name)).any(|import| {
            let Origin::Specifier(specifier) = &import.origin else { return false };
            !specifier.starts_with(['.', '~', '#', '$'])
                && !specifier.starts_with("@/")
                && !specifier.split(['/', '.', ':']).any(is_like_ours)
                && language.resolve_import(db, root.at(import.scope), specifier).is_none()
        })
    }

    fn load(&mut self, name: Name) {
        let db = self.db;
        let about =
            |def: Def| if self.defs.contains(&def) { Verdict::Known } else { Verdict::Namesake };
        let defined = ItemRef::root(db, self.file).file_items_named(name);
        let defined = defined.filter(|item| item.is_definition());
        let mut places: Vec<_> =
            defined.map(|item| (item.span(db).name, about(item.def()))).collect();
        let (edges, unresolved) = hir_lite::sites_named(db, self.file, name);
        let facts = edges.iter().filter(|edge| edge.is_fact());
        for edge in facts {
            // A call through a supertype is listed as a caller of each override.
            let overrides = hir_lite::dispatch_targets(db, edge).sample();
            let overrides = overrides.into_iter().map(|it| about(it.to));
            let verdict = overrides.fold(about(edge.to), Verdict::max);
            let most = if edge.kind.runs() { Verdict::Known } else { Verdict::Named };
            places.push((edge.span(db).name, verdict.min(most)));
        }
        places.extend(unresolved.into_iter().map(|span| (span.name, Verdict::Unresolved)));
        // Once a definition is gone, its own imports lead nowhere too.
        if self.defined.contains(&name) && self.imports_from_outside(name) {
            let foreign = hir_lite::spans_named(db, self.file, name).into_iter();
            places.extend(foreign.map(|span| (span.name, Verdict::Namesake)));
        }
        for (range, verdict) in places {
            let known = self.understood.entry(range.start).or_insert(verdict);
            *known = verdict.max(*known);
        }
    }

    fn may_be_use(&self, before: &str, name: &str, after: &str) -> bool {
        let is_comment = COMMENT_MARKS.iter().any(|mark| before.trim_start().starts_with(mark));
        let before =
            &before[before.floor_char_boundary(before.len().saturating_sub(MAX_CONTEXT_BYTES))..];
        if is_comment
            || matches!(self.genre, Genre::Prose | Genre::Translation)
            || self.kind == FileKind::Data
        {
            return false;
        }
        if is_distinctive(name) {
            return true;
        }
        let is_member =
            before.ends_with(['.', '|']) || before.ends_with("->") || before.ends_with("::");
        let is_called = after.starts_with('(');
        // `"pay"`, `"shop.views.pay"`, `"carts#pay"`, `:pay`.
        let is_key = (before.ends_with(['"', '\'', '.', '#', '@'])
            && after.starts_with(['"', '\'']))
            || before.ends_with(" :");
        match self.genre {
            Genre::Template => {
                let is_in_code = TEMPLATE_MARKS.iter().any(|mark| before.contains(mark));
                is_called
                    || (is_in_code && !before.ends_with(['-', '/']) && !after.starts_with('-'))
            }
            // A call that the graph does not have is known to leave the project.
            Genre::Code if self.is_wholly_parsed() => is_key || (is_member && !is_called),
            Genre::Code => is_key || is_member || is_called,
            Genre::Style => false,
            _ => is_key || is_member || is_called || after.trim().is_empty(),
        }
    }

    fn is_wholly_parsed(&self) -> bool {
        self.file.language(self.db).is_some() && hir_lite::problem(self.db, self.file).is_none()
    }
}
