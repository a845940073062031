//! Which files have something in their sketches, from the index. The lists are in no order.

use base_db::{Db, File};
use rustc_hash::FxHashSet;

use super::{Expr, text};
use crate::aliases::names_of;
use crate::extract::sketched::{
    ANY_URL, built_on_key, constant_key, import_key, is_of_library, word_key,
};
use crate::index::{self, Key};
use crate::{Def, Name};

/// `module` has dots or slashes between its segments, in any language.
pub fn importing(db: &dyn Db, module: &str) -> Vec<File> {
    with(db, import_key(module))
}

/// Whether a file is one of those.
pub fn imports(db: &dyn Db, file: File, module: &str) -> bool {
    let mut imports = crate::ItemRef::root(db, file).tree.imports.iter();
    imports.any(|import| is_of_library(import, &[module]) == Some(true))
}

pub fn calling(db: &dyn Db, name: &str) -> Vec<File> {
    with(db, Key::Calls(Name::new(name)))
}

pub fn with_attribute(db: &dyn Db, name: &str) -> Vec<File> {
    with(db, Key::Attribute(Name::new(name)))
}

/// Those that take a member of their own receiver by a computed name: `this[name]`.
pub fn computing_members(db: &dyn Db) -> Vec<File> {
    with(db, Key::ComputesMember)
}

/// Those that give a type from elsewhere a method of this name, as an extension or for a supertype.
pub fn adding_method(db: &dyn Db, name: Name) -> Vec<File> {
    [with(db, Key::ScopedExtension(name)), with(db, Key::Implements(name))].concat()
}

/// Those that define or use a name, or take a member of a local that has it.
pub fn with_name(db: &dyn Db, name: &str) -> Vec<File> {
    let keys = [Key::Mentions, Key::Defines, Key::Inherits, Key::Receiver];
    keys.iter().flat_map(|key| with(db, key(Name::new(name)))).collect()
}

/// A definition's own file, and those that use any of its names.
pub fn naming(db: &dyn Db, def: Def) -> Vec<File> {
    let using = names_of(db, def, ()).iter().flat_map(|&name| with(db, Key::Mentions(name)));
    using.chain([def.file]).collect()
}

/// Those with a string that may be a URL.
pub fn with_url(db: &dyn Db) -> Vec<File> {
    with(db, word_key(ANY_URL))
}

/// Those with a string that has one of [`string_words`](super::string_words), in any letter case.
pub fn quoting(db: &dyn Db, word: &str) -> Vec<File> {
    with(db, word_key(word))
}

/// The same, and those that get such a string from a constant.
pub fn reading(db: &dyn Db, word: &str) -> FxHashSet<File> {
    let mut files: FxHashSet<File> = quoting(db, word).into_iter().collect();
    let mut seen = FxHashSet::default();
    // A member may be named for its text: `Paths.widgets`.
    let keys = [constant_key(Name::caseless(word)), built_on_key(Name::new(word))];
    let spelling = keys.map(|key| with(db, key)).concat();
    let mut constants = constants_in(db, &spelling, word, word);
    while let Some(constant) = constants.pop() {
        if seen.insert(constant) {
            files.extend(naming(db, constant));
            let name = constant.item(db).data().text.trim_start_matches('$');
            constants.extend(constants_in(
                db,
                &with(db, built_on_key(Name::new(name))),
                name,
                word,
            ));
        }
    }
    files
}

/// `piece` is the word itself, or the name of a constant that has it.
fn constants_in(db: &dyn Db, files: &[File], piece: &str, word: &str) -> Vec<Def> {
    let all =
        || files.iter().flat_map(|&file| text::constants_with(db, file, piece, word)).collect();
    base_db::with_prefetch(db, files, |db, &file| _ = Expr::root(db, file), all)
}

fn with(db: &dyn Db, key: Key) -> Vec<File> {
    index::weighted_files(db, key).into_iter().map(|(file, _)| file).collect()
}
