//! The modules that a string or a setting names, and so may have something load.

use base_db::{Db, File, with_prefetch};
use hir_lite::facts::{Import, Origin, Reach};
use hir_lite::kept::Volume;
use hir_lite::sketch::Expr;
use hir_lite::wiring::HOLE;
use hir_lite::{FileKind, ItemRef, Name, paths};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::candidates::is_product_source;

/// A file with one of these names goes by that of its folder.
pub(super) const FOLDER_MODULES: [&str; 2] = ["index", "__init__"];

/// The path by which a file is imported.
pub(super) fn module_path(path: &str) -> &str {
    if FOLDER_MODULES.contains(&paths::stem(path)) {
        return paths::folder(path);
    }
    path.rsplit_once('.').map_or(path, |(module, _)| module)
}

pub(super) struct NamedPaths(FxHashSet<NamedPath>);

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum NamedPath {
    /// The last two segments of a longer path.
    Ending(Name, Name),
    /// The folder in which a lone name was written, and that name.
    Beside(Name, Name),
    /// The last folder before a wildcard.
    Folder(Name),
}

impl NamedPaths {
    pub(super) fn read(db: &dyn Db) -> NamedPaths {
        let files = text_search::all_files(db);
        let all = || files.iter().flat_map(|&file| named_in(db, file)).copied().collect();
        NamedPaths(with_prefetch(db, files, |db, &file| _ = named_in(db, file), all))
    }

    pub(super) fn has(&self, path: &str) -> bool {
        let module = module_path(path);
        let (folder, name) = (paths::file_name(paths::folder(module)), paths::file_name(module));
        let (name, own_folder) = (Name::new(name), paths::file_name(paths::folder(path)));
        self.0.contains(&NamedPath::Ending(Name::new(folder), name))
            || self.0.contains(&NamedPath::Beside(Name::new(paths::folder(module)), name))
            || self.0.contains(&NamedPath::Folder(Name::new(own_folder)))
    }
}

#[base_db::query(kept = Volume::Unused)]
fn named_in(db: &dyn Db, file: File) -> FxHashSet<NamedPath> {
    let folder = Name::new(paths::folder(file.path(db)));
    let mut named = FxHashSet::default();
    if is_product_source(db, file) {
        let phrases = Expr::root(db, file).into_iter().flat_map(Expr::descendants);
        // Working out a template may read other files.
        let is_sentence = |it: Expr<'_>| {
            it.children().chain([it]).any(|piece| piece.is_string() && piece.label().contains(' '))
        };
        let texts = phrases.filter(|&it| it.is_string() && !is_sentence(it)).filter_map(Expr::text);
        let texts = texts.filter(|text| !is_only_exported_from(db, file, text));
        // What starts with a slash is a URL.
        for text in texts.filter(|text| !text.starts_with('/') && !text.contains(' ')) {
            let text = text.replace(HOLE, "*");
            match text.split_once('*') {
                Some((start, _)) => named.extend(wildcard_folder(start)),
                None if text.ends_with('/') => named.extend(wildcard_folder(&text)),
                None => named.extend(paths_in(&text, folder)),
            }
        }
    } else if FileKind::of(db, file) == FileKind::Configuration {
        let text = base_db::file_text(db, file);
        let words = text.split(|it: char| !it.is_alphanumeric() && !"_-./".contains(it));
        let words = words.filter(|word| !word.is_empty());
        named.extend(words.flat_map(|word| paths_in(word, folder)));
    }
    named
}

/// What such an import takes is known, so its specifier is no string like others.
fn is_only_exported_from(db: &dyn Db, file: File, text: &str) -> bool {
    let is_from_it = |it: &&Import| matches!(&it.origin, Origin::Specifier(from) if from == text);
    let mut imports = ItemRef::root(db, file).tree.imports.iter().filter(is_from_it).peekable();
    imports.peek().is_some() && imports.all(|import| import.reach == Reach::Outside)
}

fn wildcard_folder(start: &str) -> Option<NamedPath> {
    let (folders, _) = start.rsplit_once(['/', '.'])?;
    Some(NamedPath::Folder(Name::new(folders.rsplit(['/', '.']).next()?)))
}

/// The last part of a path may be an extension or a function, so it is read with and without it.
fn paths_in(text: &str, folder: Name) -> impl Iterator<Item = NamedPath> {
    let whole = text.split(':').next().unwrap_or(text);
    let shorter = whole.rsplit_once('.').map(|(shorter, _)| shorter);
    let named = move |path: &str| {
        let segments = path.rsplit(['/', '.']).filter(|it| !it.is_empty());
        let mut segments = segments.skip_while(|it| FOLDER_MODULES.contains(it));
        let name = Name::new(segments.next()?);
        Some(match segments.next() {
            Some(parent) => NamedPath::Ending(Name::new(parent), name),
            None => NamedPath::Beside(folder, name),
        })
    };
    shorter.into_iter().chain([whole]).filter_map(named)
}
