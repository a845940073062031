//! Scores files by what speaks for a change to them, besides the words of their text.

use base_db::{Db, File};
use hir_lite::search::{Term, is_distinctive, words};
use hir_lite::{Def, ItemRef, Name, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::query::{Query, ReportSection, Shape};
use crate::screens::{self, Label};
use crate::search::Matcher;
use crate::seed::Seeds;
use graph::lookup;

/// What a word of a folder counts for, beside one of the file's name.
const FOLDER_WEIGHT: f32 = 0.5;
/// A name that more files define says nothing of any.
const MAX_DEFINING_FILES: usize = 12;
/// What a name counts for in a title, beside one in the prose or in what is pasted.
const TITLE_WEIGHT: f32 = 3.0;
/// A definition that more files use is a utility, which ties them to nothing.
const MAX_USING_FILES: usize = 30;
/// The definitions of one file whose users are looked up.
const MAX_EXPORTS: usize = 20;

pub(super) type Scores = FxHashMap<File, f32>;

/// A word counts by how few paths have it, and by how much of a file's name it is.
pub(super) fn by_path(db: &dyn Db, matcher: &Matcher<'_>) -> Scores {
    let all = hir_lite::source_count(db) as f32;
    let mut scores = Scores::default();
    for (term, share) in matcher.terms() {
        let Some(files) = path_words(db).get(&term) else { continue };
        let rarity = (all / files.len() as f32).ln_1p();
        for &(file, name_length) in files {
            let weight = match name_length {
                Some(length) => FOLDER_WEIGHT + 1.0 / f32::from(length),
                None => FOLDER_WEIGHT,
            };
            *scores.entry(file).or_default() += share * rarity * weight;
        }
    }
    scores
}

/// The files with each term in their path. If the name has it, with how many words that has.
#[base_db::query]
fn path_words(db: &dyn Db) -> FxHashMap<Term, Vec<(File, Option<u16>)>> {
    let mut files = FxHashMap::<Term, Vec<_>>::default();
    let sources = hir_lite::all_files(db).iter().filter(|file| file.language(db).is_some());
    for &file in sources.chain(&screens::screens(db).templates) {
        let path = file.path(db);
        let name = paths::stem(path);
        let length = words(name).count().max(1) as u16;
        let in_name = Term::of_name(name).map(|term| (term, Some(length)));
        let in_folder = words(paths::folder(path)).filter_map(Term::of).map(|term| (term, None));
        for (term, name_length) in in_name.chain(in_folder) {
            let having = files.entry(term).or_default();
            if having.last().is_none_or(|&(last, _)| last != file) {
                having.push((file, name_length));
            }
        }
    }
    files
}

/// The files that a query points at, and those that define the names which it spells.
pub(super) fn by_names(db: &dyn Db, query: &Query<'_>, seeds: &Seeds<'_>) -> Scores {
    let mut scores = Scores::default();
    let pointed = seeds.named.iter().filter(|named| named.line.is_some());
    for file in pointed.map(|named| named.item.file).chain(seeds.files.iter().copied()) {
        scores.insert(file, 1.0);
    }
    let mut seen = FxHashSet::default();
    for token in
        query.tokens.iter().filter(|it| matches!(it.shape, Shape::Code | Shape::Capitalised))
    {
        let weight = if token.part == ReportSection::Title { TITLE_WEIGHT } else { 1.0 };
        for name in lookup::segments(token.text).into_iter().map(Name::new) {
            let count = hir_lite::defining_file_count(db, name);
            if count > MAX_DEFINING_FILES || !seen.insert(name) {
                continue;
            }
            for file in hir_lite::defining_files(db, name) {
                *scores.entry(file).or_default() += weight / count as f32;
            }
        }
    }
    scores
}

/// Each further label of a file counts for half of the one before.
pub(super) fn by_labels(strongest_first: &[Label]) -> Scores {
    let mut scores = Scores::default();
    for label in strongest_first.iter().rev() {
        let score = scores.entry(label.file).or_default();
        *score = label.strength + *score / 2.0;
    }
    scores
}

/// One step from some files, the best first: to what they import, and to what uses their names.
///
/// The second way reads the index alone, and also ties files that need no import.
pub(super) fn by_imports(db: &dyn Db, best: &[File]) -> Scores {
    let mut scores = Scores::default();
    for (rank, &file) in best.iter().enumerate() {
        let imports = hir_lite::references(db, Def::root(file)).iter();
        let imported = imports.filter(|edge| edge.is_fact()).map(|edge| edge.to.file);
        for mut others in [imported.collect(), users_of(db, file)] {
            others.remove(&file);
            let share = 1.0 / (rank + 1) as f32 / (others.len() as f32).sqrt();
            others.into_iter().for_each(|other| *scores.entry(other).or_default() += share);
        }
    }
    scores
}

fn users_of(db: &dyn Db, file: File) -> FxHashSet<File> {
    let is_telling = |item: &ItemRef<'_>| {
        item.is_definition()
            && (item.kind.is_type() || is_distinctive(&item.text))
            && hir_lite::defining_file_count(db, item.name) == 1
            && hir_lite::mention_count(db, item.name) <= MAX_USING_FILES
    };
    let exports = ItemRef::root(db, file).file_items().filter(is_telling).take(MAX_EXPORTS);
    exports.flat_map(|item| hir_lite::files_mentioning(db, item.name)).collect()
}
