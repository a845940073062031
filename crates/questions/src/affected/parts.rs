//! Which files of this project have a [`Part`] in its tests, by convention or by a setting.

use base_db::{Db, File};
use hir_lite::kept::Volume;
use hir_lite::paths;
use hir_lite::sketch::{Expr, Form};

use super::runners::{CONVENTIONS, FOLDER_MODULES, NAMINGS, Naming, Part, Suite, start_of};

/// What a file is to which tests.
#[derive(Clone, Copy)]
pub(super) struct Duty<'a> {
    pub(super) suite: Suite,
    pub(super) part: Part,
    /// The folder whose tests it is for.
    pub(super) home: &'a str,
}

pub(super) struct Parts<'db> {
    db: &'db dyn Db,
    /// Each value under a key of a [`Naming`], with the folder of its file.
    named: Vec<(&'static Naming, &'db str, String)>,
}

impl<'db> Parts<'db> {
    pub(super) fn new(db: &'db dyn Db) -> Parts<'db> {
        let mut named = Vec::new();
        for &(file, position) in naming_files(db) {
            let (naming, folder) = (&NAMINGS[position], paths::folder(file.path(db)));
            let values = values(db, file, naming.keys).into_iter();
            named.extend(values.map(|value| (naming, folder, value)));
        }
        Parts { db, named }
    }

    /// The file need not exist any more.
    pub(super) fn of<'a>(&'a self, path: &'a str) -> Vec<Duty<'a>> {
        let mut duties = Vec::from_iter(by_convention(self.db, path));
        for &(&Naming { suite, part, .. }, folder, ref value) in &self.named {
            if names(value, folder, path) {
                let home = super::test_files::package_around(self.db, folder);
                duties.push(Duty { suite, part, home });
            }
        }
        duties
    }
}

/// Each with the position of its row among the [`NAMINGS`].
#[base_db::query(kept = Volume::Walks)]
fn naming_files(db: &dyn Db) -> Vec<(File, usize)> {
    let mut files = Vec::new();
    for &file in text_search::all_files(db) {
        let fits = |&position: &usize| start_of(NAMINGS[position].paths, file.path(db)).is_some();
        files.extend((0..NAMINGS.len()).filter(fits).map(|position| (file, position)));
    }
    files
}

pub(super) fn by_convention<'a>(db: &dyn Db, path: &'a str) -> Option<Duty<'a>> {
    CONVENTIONS.iter().find_map(|row| {
        let mut home = start_of(row.paths, path)?;
        if !row.marker.is_empty() {
            let has_marker = |folder: &&str| {
                let marker = paths::join(folder, row.marker).unwrap_or_default();
                text_search::file_at(db, &marker).is_some()
            };
            home = std::iter::once(home).chain(paths::ancestors(home)).find(has_marker)?;
        }
        Some(Duty { suite: row.suite, part: row.part, home })
    })
}

/// Whether a value of the settings in a folder is the path of a file, or its dotted name.
fn names(value: &str, folder: &str, path: &str) -> bool {
    let Some((mut module, _)) = path.rsplit_once('.') else { return false };
    if FOLDER_MODULES.contains(&paths::stem(path)) && !value.contains(paths::stem(path)) {
        module = paths::folder(path);
    }
    let relative = value.trim_start_matches("<rootDir>");
    // The settings may be in a folder of their own.
    let mut folders = [folder, paths::folder(folder)].into_iter();
    if folders.any(|it| paths::join(it, relative).is_some_and(|it| it == path || it == module)) {
        return true;
    }
    if value.contains('/') || !value.contains('.') {
        return false;
    }
    let slashed = format!("/{}", value.replace('.', "/"));
    let is_end = |end: &str| end.matches('/').count() > 1 && format!("/{module}").ends_with(end);
    is_end(&slashed) || is_end(paths::folder(&slashed))
}

/// The strings that a file gives to some keys.
fn values(db: &dyn Db, file: File, keys: &[&str]) -> Vec<String> {
    let Some(root) = Expr::root(db, file) else {
        let text = base_db::file_text(db, file);
        let after_keys = keys.iter().flat_map(|key| text.split(key).skip(1));
        return after_keys.flat_map(written_value).map(str::to_owned).collect();
    };
    let mut values = Vec::new();
    for expr in root.descendants() {
        if expr.form() == Form::Binding && keys.contains(&&*expr.owner().data().text) {
            values.extend(expr.held());
        } else if expr.is_collection() {
            values.extend(keys.iter().filter_map(|key| expr.option(&[key])));
        }
    }
    let parts = values.into_iter().flat_map(|value| value.value().descendants());
    let texts = parts.filter_map(Expr::text);
    texts.map(|text| text.trim_start_matches(hir_lite::wiring::HOLE).to_owned()).collect()
}

/// The words of what follows a key in JSON, YAML, XML or INI: a list, a map, or the rest of the line.
fn written_value(after_key: &str) -> impl Iterator<Item = &str> {
    let rest = after_key.trim_start_matches(['"', '\'', ':', '=', ' ']);
    let end = match rest.chars().next() {
        Some('[') => rest.find(']'),
        Some('{') => rest.find('}'),
        // The entries of a list in YAML.
        Some('\n' | '\r') => {
            let is_entry = |line: &&str| line.trim().chars().next().is_none_or(|it| it == '-');
            Some(rest.split_inclusive('\n').take_while(is_entry).map(str::len).sum())
        }
        _ => rest.find(['\n', '"']),
    };
    let words = rest[..end.unwrap_or(rest.len())]
        .split(|it: char| it.is_whitespace() || matches!(it, '"' | '\'' | ',' | '[' | '{'));
    words.filter(|word| word.contains(char::is_alphabetic))
}
