//! Whether outside code could come by what a file exports.
//!
//! It could, unless the file is shown to be an ordinary module: the project takes names from it, and
//! nothing suggests that it is also loaded whole.

use std::cell::{OnceCell, RefCell};

use base_db::{Db, File, with_prefetch};
use hir_lite::facts::{Import, Origin, Reach};
use hir_lite::kept::Volume;
use hir_lite::{Flags, ItemRef, Kind, Name, TextRange, paths, wiring};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::candidates::is_product_source;
use super::named_paths::{FOLDER_MODULES, NamedPaths, module_path};
use super::packages::{Packages, package};
use super::rules::{Exports, Rules};

const DEFAULT: Name = Name::known("default");

pub(super) struct Modules<'db> {
    db: &'db dyn Db,
    packages: Packages<'db>,
    imports: OnceCell<Imports>,
    named: OnceCell<NamedPaths>,
    routed: OnceCell<FxHashSet<File>>,
    /// What [`Modules::seems_ordinary`] has said.
    verdicts: RefCell<FxHashMap<File, bool>>,
}

impl<'db> Modules<'db> {
    pub(super) fn new(db: &'db dyn Db) -> Modules<'db> {
        let packages = Packages::new(db);
        let (imports, named, routed, verdicts) = Default::default();
        Modules { db, packages, imports, named, routed, verdicts }
    }

    pub(super) fn is_in_application(&self, file: File, rules: &Rules) -> bool {
        self.packages.is_in_application(file, rules)
    }

    /// For an item that its visibility does not hide.
    pub(super) fn may_export(&self, item: ItemRef<'_>, rules: &Rules) -> bool {
        if !self.is_in_application(item.file, rules) {
            return true;
        }
        match rules.exports {
            Exports::Global => true,
            Exports::Compiled => false,
            Exports::Imported => !self.imports().imported.contains(&item.file),
            Exports::Loaded => {
                let is_nested = item.parent().is_some_and(|outer| outer.kind != Kind::File);

                is_nested || self.is_at_the_top(item.file, rules) || !self.is_ordinary(item.file)
            }
        }
    }

    /// Tools look for their files at the top of a package, even for one that is also imported.
    fn is_at_the_top(&self, file: File, rules: &Rules) -> bool {
        let (_, top) = package(self.db, file, rules);
        let folder = paths::folder(module_path(file.path(self.db)));
        folder == top || (paths::folder(folder) == top && paths::file_name(folder) == "src")
    }

    /// Whether a file is used only by the names which the project takes from it, as are all that
    /// export the whole of it.
    fn is_ordinary(&self, file: File) -> bool {
        let (mut pending, mut seen) = (vec![file], FxHashSet::from_iter([file]));
        while let Some(file) = pending.pop() {
            if !*self.verdicts.borrow_mut().entry(file).or_insert_with(|| self.seems_ordinary(file))
            {
                return false;
            }
            let forwarders = self.imports().forwarders.get(&file).into_iter().flatten();
            pending.extend(forwarders.filter(|&&it| seen.insert(it)));
        }
        true
    }

    fn seems_ordinary(&self, file: File) -> bool {
        let (db, imports, path) = (self.db, self.imports(), file.path(self.db));
        imports.picked_from.contains(&file)
            && !imports.passed_on.contains(&file)
            && imports.balance.get(paths::folder(path)).is_some_and(|&it| it > 0)
            && !is_shaped_for_loading(db, file)
            && !self.routed.get_or_init(|| routed_by_place(db)).contains(&file)
            && !self.named.get_or_init(|| NamedPaths::read(db)).has(path)
            && !is_passed_by_its_path(db, file)
    }

    fn imports(&self) -> &Imports {
        self.imports.get_or_init(|| Imports::read(self.db))
    }
}

/// How the project's product code imports its own files.
#[derive(Default)]
struct Imports {
    /// For each folder, how many more of its files are imported than not. Where half have no
    /// importer, something else loads what is there.
    balance: FxHashMap<String, isize>,
    imported: FxHashSet<File>,
    /// Those from which something is taken by its name.
    picked_from: FxHashSet<File>,
    /// Those whose namespace is used as a value.
    passed_on: FxHashSet<File>,
    /// For each file, those that export everything of it.
    forwarders: FxHashMap<File, Vec<File>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Taken {
    Nothing,
    Names,
    Namespace,
    AllExportedAgain,
}

impl Imports {
    fn read(db: &dyn Db) -> Imports {
        let mut sources = hir_lite::all_files(db).to_vec();
        sources.retain(|&file| is_product_source(db, file));
        let mut imports = Imports::default();
        let read_all = || {
            for &file in &sources {
                taken_by(db, file).iter().for_each(|&(from, taken)| imports.add(file, from, taken));
            }
        };
        with_prefetch(db, &sources, |db, &file| _ = taken_by(db, file), read_all);
        for file in sources {
            let path = file.path(db);
            let is_folder = FOLDER_MODULES.contains(&paths::stem(path));
            let weight =
                if imports.imported.contains(&file) { 1 } else { -isize::from(!is_folder) };
            *imports.balance.entry(paths::folder(path).to_owned()).or_default() += weight;
        }
        imports
    }

    fn add(&mut self, importer: File, from: File, taken: Taken) {
        self.imported.insert(from);
        match taken {
            Taken::Nothing => {}
            Taken::Names => _ = self.picked_from.insert(from),
            Taken::Namespace => _ = self.passed_on.insert(from),
            Taken::AllExportedAgain => {
                self.picked_from.insert(from);
                self.forwarders.entry(from).or_default().push(importer);
            }
        }
    }
}

#[base_db::query(kept = Volume::Unused)]
fn taken_by(db: &dyn Db, file: File) -> Vec<(File, Taken)> {
    let mut by_specifier = FxHashMap::<&str, Vec<&Import>>::default();
    for import in &ItemRef::root(db, file).tree.imports {
        if let Origin::Specifier(specifier) = &import.origin {
            by_specifier.entry(specifier).or_default().push(import);
        }
    }
    let has_namespaces = Rules::of(db, file).is_some_and(|it| it.exports == Exports::Loaded);
    let mut seen = FxHashSet::default();
    let mut taken = Vec::new();
    for (from, specifier) in hir_lite::imported_files(db, file) {
        if from == file || !seen.insert((from, specifier)) {
            continue;
        }
        for import in by_specifier.get(specifier).into_iter().flatten() {
            let what = if has_namespaces { taken_in(db, file, import, from) } else { Taken::Names };
            taken.push((from, what));
        }
    }
    taken
}

fn taken_in(db: &dyn Db, file: File, import: &Import, from: File) -> Taken {
    let Some(binding) = import.binding else {
        return if import.reach == Reach::Inside { Taken::Names } else { Taken::AllExportedAgain };
    };
    let module = Name::new(paths::file_name(module_path(from.path(db))));
    let is_defined = |name| ItemRef::root(db, from).file_items_named(name).next().is_some();
    match import.path.last() {
        Some(&last) if last != DEFAULT && (last != module || is_defined(last)) => {
            return Taken::Names;
        }
        _ if import.reach == Reach::Outside => return Taken::Namespace,
        _ => {}
    }
    let (text, import_lines) = (base_db::file_text(db, file), hir_lite::import_lines(db, file));
    let mut taken = Taken::Nothing;
    for name in [binding, module] {
        for site in hir_lite::spans_named(db, file, name) {
            match member_after(&text, site.name.end) {
                Some(member) if !member.starts_with("__") => taken = Taken::Names,
                None if import_lines.contains(&site.line) => {}
                _ => return Taken::Namespace,
            }
        }
    }
    taken
}

/// The member that is taken from the name which ends at an offset.
pub(super) fn member_after(text: &str, offset: u32) -> Option<&str> {
    let rest = text.get(offset as usize..)?.trim_start();
    let member = rest.strip_prefix('.').or_else(|| rest.strip_prefix("::"))?;
    member.split(|it: char| !it.is_alphanumeric() && it != '_').next()
}

/// The files that have a route which no other file gives them, and no attribute declares.
fn routed_by_place(db: &dyn Db) -> FxHashSet<File> {
    let mut files = FxHashSet::default();
    for route in wiring::routes(db).iter() {
        if let Some(handler) = route.handler
            && handler.file == route.registration.file
            && !handler.item(db).flags.contains(Flags::ATTRIBUTED)
        {
            files.insert(handler.file);
        }
    }
    files
}

/// Whether it stands for one thing, or has marks in its name: `+page.ts`, `hooks.server.ts`.
fn is_shaped_for_loading(db: &dyn Db, file: File) -> bool {
    let root = ItemRef::root(db, file);
    let exports_default = |import: &Import| import.binding == Some(DEFAULT);
    let is_plain = |it: char| it.is_alphanumeric() || it == '_' || it == '-';
    hir_lite::is_component(db, file)
        || root.children().any(|it| it.name == DEFAULT || it.flags.contains(Flags::DEFAULT_EXPORT))
        || root.tree.imports.iter().any(exports_default)
        || !paths::stem(file.path(db)).chars().all(is_plain)
}

/// Whether it is used as a value through its package, which takes no import of its own: `shop.rules`.
fn is_passed_by_its_path(db: &dyn Db, file: File) -> bool {
    let module = module_path(file.path(db));
    let name = Name::new(paths::file_name(module));
    let package = format!("{}.", paths::file_name(paths::folder(module)));
    let spelled = format!("{package}{}", paths::file_name(module));
    hir_lite::files_mentioning(db, name).into_iter().any(|user| {
        let text = base_db::file_text(db, user);
        if !text.contains(&spelled) {
            return false;
        }
        let import_lines = hir_lite::import_lines(db, user);
        hir_lite::spans_named(db, user, name).into_iter().any(|site| {
            TextRange { start: 0, end: site.name.start }.slice(&text).ends_with(&package)
                && !import_lines.contains(&site.line)
                && member_after(&text, site.name.end).is_none()
        })
    })
}
