//! From a definition to the files that may be wired to it, without scanning the others.

use base_db::{Db, File};
use hir_lite::Def;
use hir_lite::kept::Volume;
use hir_lite::sketch::{files, string_words};
use rustc_hash::FxHashSet;
use text_search::Sieves;

use crate::lineage;
use crate::rule::{self, Phase, RuleId};
use crate::text::markup;

/// What a file must have.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Clue {
    Any,
    File(File),
    /// This definition, or a use of one of its names.
    Def(Def),
    Name(String),
    /// A string with this word, or a constant that is one.
    Word(String),
}

impl Clue {
    /// To a string that has some text in it.
    pub(crate) fn text(text: &str) -> Clue {
        let longest = string_words(text).max_by_key(|word| word.len());
        longest.map_or(Clue::Any, |word| Clue::Word(word.to_owned()))
    }

    fn fits_source(&self, db: &dyn Db, file: File) -> bool {
        match self {
            Clue::Any => true,
            Clue::File(own) => *own == file,
            // This spares looking for constants, as a rule.
            Clue::Word(word) if quoting(db, word.clone(), ()).contains(&file) => true,
            _ => sources(db, self.clone(), ()).contains(&file),
        }
    }
}

/// Those of the files that a rule claims which have a word. Templates are not in the index, but their
/// sieves rule most of them out.
#[base_db::query(capacity = 1024)]
fn templates_with(db: &dyn Db, id: RuleId, word: String) -> Vec<File> {
    let mut files = template_sieves(db, id, ()).may_have([&*word]);
    files.retain(|&file| markup::has_word(db, file, &word));
    files
}

#[base_db::query(no_eq)]
fn template_sieves(db: &dyn Db, id: RuleId, _: ()) -> Sieves {
    Sieves::of(db, rule::claimed_files(db, id, ()))
}

#[base_db::query(capacity = 1024)]
fn quoting(db: &dyn Db, word: String, _: ()) -> FxHashSet<File> {
    files::quoting(db, &word).into_iter().collect()
}

#[base_db::query(capacity = 1024)]
fn sources(db: &dyn Db, clue: Clue, _: ()) -> FxHashSet<File> {
    match clue {
        Clue::Any => hir_lite::all_files(db).iter().copied().collect(),
        Clue::File(file) => FxHashSet::from_iter([file]),
        Clue::Def(def) => files::naming(db, def).into_iter().collect(),
        Clue::Name(name) => files::with_name(db, &name).into_iter().collect(),
        Clue::Word(word) => reading(db, word, ()).clone(),
    }
}

/// It evaluates constants, and most words that come here are segments of a route.
#[base_db::query(capacity = 1024, kept = Volume::Declarations)]
fn reading(db: &dyn Db, word: String, _: ()) -> FxHashSet<File> {
    files::reading(db, &word)
}

#[base_db::query(capacity = 4096)]
fn clues(db: &dyn Db, id: RuleId, def: Def) -> Vec<Clue> {
    id.rule(db).clues(db, def)
}

/// Whether a rule that reads a file may lead from there to a definition.
pub(crate) fn admits(db: &dyn Db, id: RuleId, file: File, def: Def) -> bool {
    let is_claimed = id.rule(db).claims(file.path(db));
    clues(db, id, def).iter().any(|clue| is_claimed || clue.fits_source(db, file))
}

/// The files that [`admits`] holds for, without templates that cannot spell a clue. In no order.
pub(crate) fn admitted_files(db: &dyn Db, id: RuleId, def: Def) -> Vec<File> {
    let mut files = Vec::new();
    // Such a rule reads all source, and has clues only to fields.
    if id.rule(db).phase() == Phase::Keywords && clues(db, id, def).is_empty() {
        return files;
    }
    let (signed, claimed) = (rule::signed_files(db, id, ()), rule::claimed_files(db, id, ()));
    if signed.is_empty() && claimed.is_empty() {
        return files;
    }
    for clue in clues(db, id, def) {
        match clue {
            Clue::Any => files.extend(signed),
            _ if signed.is_empty() => {}
            _ => files.extend(sources(db, clue.clone(), ()).intersection(signed)),
        }
        match clue {
            Clue::File(own) => files.extend(claimed.iter().filter(|&file| file == own)),
            Clue::Any => files.extend(claimed),
            _ if claimed.is_empty() => {}
            Clue::Def(def) => files.extend(templates_with(db, id, def.item(db).text.to_string())),
            Clue::Name(word) | Clue::Word(word) => {
                files.extend(templates_with(db, id, word.clone()))
            }
        }
    }
    files
}

/// A handler is written where it is registered, or is named there, or else its type is.
pub(crate) fn to_registration(db: &dyn Db, def: Def) -> Vec<Clue> {
    let mut clues = vec![Clue::Def(def)];
    for ty in lineage::holders(db, def) {
        clues.extend([Clue::Def(ty), Clue::text(&ty.item(db).text)]);
    }
    // The route may be declared for a method that it implements.
    let container = hir_lite::container(db, def).into_iter();
    clues.extend(container.flat_map(|ty| lineage::of(db, ty)).map(|ty| Clue::File(ty.file)));
    clues
}
