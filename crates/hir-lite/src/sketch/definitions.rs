//! From a phrase to the definition or the library that it names, and from a definition to its phrases.

use base_db::{Db, File};

use super::{Expr, Form};
use crate::extract::sketched;
use crate::resolve::Resolver;
use crate::{Def, EdgeKind, ItemRef, Kind, Module, Name, Resolution, language_of};

const LOADERS: [&str; 2] = ["require", "import"];
const DEFAULT: Name = Name::known("default");

/// What a module exports under a name, wherever that is defined.
pub fn exported(db: &dyn Db, module: File, name: &str) -> Option<Def> {
    Resolver::new(db, module)?.export(Name::new(name)).map(ItemRef::def)
}

impl<'db> Expr<'db> {
    /// The definition that a name means, or that a call calls. For a construction, the type.
    pub fn definition(self) -> Option<Def> {
        let mut sites = self.placed.sites_at(self.offset()).peekable();
        if self.name().is_empty() || sites.peek().is_none() {
            return None;
        }
        let mut edges = Resolver::new(self.db, self.file)?.uses(sites).edges;
        edges.retain(|edge| edge.resolution != Resolution::Guess);
        edges.sort_by_key(|edge| edge.kind != EdgeKind::Construct);
        Some(edges.first()?.to)
    }

    /// The project's type that a call is made on: itself, an instance, or a collection of those.
    pub fn receiver_type(self) -> Option<Def> {
        let mut resolver = Resolver::new(self.db, self.file)?;
        self.placed.sites_at(self.offset()).find_map(|site| resolver.receiver_type(site))
    }

    /// The same for what a field holds.
    pub fn type_in(db: &dyn Db, field: Def) -> Option<Def> {
        Resolver::new(db, field.file)?.held_type(field.item(db))
    }

    /// The module that `require("./a")` or `import("./a")` names.
    pub fn imported(self) -> Option<Def> {
        self.module_named(&self.specifier()?)
    }

    /// The module that an import of this text would name in its file.
    pub fn module_named(self, specifier: &str) -> Option<Def> {
        let Expr { db, file, .. } = self;
        match language_of(db, file)?.resolve_import(db, ItemRef::root(db, file), specifier)? {
            Module::Item(root) => Some(root),
            _ => None,
        }
    }

    fn specifier(self) -> Option<String> {
        let is_loader = self.is_call() && LOADERS.contains(&self.name());
        if is_loader && self.inner_call().is_none() { self.arg(0)?.text() } else { None }
    }

    /// Whether it names or calls one of these exports of one of these libraries, under any alias.
    /// A module that is itself called is its `default`. What no import binds may be any library's.
    pub fn is_export(self, modules: &[&str], names: &[&str]) -> bool {
        let is_listed = |name: Name| names.iter().any(|it| Name::new(it) == name);
        let Some(root) = self.inner_call().or(self.chain().last()) else { return false };
        if root != self && root.is_call() {
            let is_under = |it: String| modules.iter().any(|module| it.starts_with(module));
            let name = if self.inner_call().is_some() { DEFAULT } else { Name::new(self.name()) };
            return is_listed(name) && root.specifier().is_some_and(is_under);
        }
        let imports = &ItemRef::root(self.db, self.file).tree.imports;
        let binding = Name::new(root.name());
        let import = imports.iter().find(|it| it.binding == Some(binding));
        let name = match import {
            // What is exported by default has the name that its importer gives it, too.
            Some(import) if root == self => {
                let original = import.path.last().copied().unwrap_or(DEFAULT);
                if original == DEFAULT && is_listed(binding) { binding } else { original }
            }
            _ => Name::new(self.name()),
        };
        if !is_listed(name) || self.chain().skip(1).any(Expr::is_call) {
            return false;
        }
        match import.and_then(|it| sketched::is_of_library(it, modules)) {
            Some(is_of_it) => is_of_it,
            None => name != DEFAULT && root.bound().is_none() && self.definition().is_none(),
        }
    }

    /// Whether it is a name that is imported from outside the project.
    pub fn is_foreign(self) -> bool {
        let binding = Some(Name::new(self.name())).filter(|_| self.receiver().is_none());
        let mut imports = ItemRef::root(self.db, self.file).tree.imports.iter();
        imports.any(|it| it.binding == binding && sketched::is_of_library(it, &[]).is_some())
            && binding.is_some()
            && self.definition().is_none()
    }

    /// The function that a definition is.
    pub fn function_of(db: &'db dyn Db, def: Def) -> Option<Expr<'db>> {
        Expr::within(db, def).find(|it| it.defined() == Some(def))
    }

    /// The definition that a function is the whole of, or the last part of.
    pub fn defined(self) -> Option<Def> {
        let owner = self.is_function().then(|| self.owner())?;
        let is_last = owner.span(self.db).range.end <= self.range().end + 1;
        (is_last && owner.kind != Kind::File && !owner.kind.is_type()).then(|| owner.def())
    }

    /// What a variable or a field is first given, in the file that defines it.
    pub fn value_of(db: &'db dyn Db, def: Def) -> Option<Expr<'db>> {
        let item = def.item(db);
        let name = item.span(db).name;
        let is_binding = |it: &Expr<'db>| it.form() == Form::Binding && item.text == it.name();
        let mut own = Expr::within(db, def).filter(is_binding);
        if let Some(binding) = own.find(|it| name.touches(it.offset())) {
            return binding.held();
        }
        if item.name == DEFAULT {
            let first = Expr::within(db, def).next()?;
            return first.held().filter(|_| first.form() == Form::Binding).or(Some(first));
        }
        let mut later = Expr::root(db, def.file)?.descendants().filter(is_binding);
        later.find(|it| it.definition() == Some(def))?.held()
    }

    /// The decorators, annotations or attributes of a definition, without those of its parameters.
    pub fn attributes_of(db: &'db dyn Db, def: Def) -> Vec<Expr<'db>> {
        let name = def.item(db).span(db).name.start;
        let head = Expr::within(db, def).take_while(|it| it.range().start < name);
        let is_nested = |it: &Expr<'db>| it.ancestors().any(Expr::is_attribute);
        head.filter(|it| it.is_attribute() && !is_nested(it)).collect()
    }

    /// The last phrase that starts before an offset, and all that are around that one.
    pub fn around(db: &'db dyn Db, file: File, offset: u32) -> impl Iterator<Item = Expr<'db>> {
        let last = Expr::root(db, file).map(|root| {
            let phrases = &root.placed.sketch.phrases[1..];
            root.at(phrases.partition_point(|it| it.range.start < offset) as u32)
        });
        std::iter::successors(last, |expr| expr.parent())
    }

    /// The phrases that start inside a definition, in source order.
    pub fn within(db: &'db dyn Db, def: Def) -> impl Iterator<Item = Expr<'db>> {
        let range = def.item(db).span(db).range;
        let from_its_start = move |root: Expr<'db>| {
            let phrases = &root.placed.sketch.phrases[1..];
            let first = phrases.partition_point(|it| it.range.start < range.start) as u32;
            (first + 1..root.phrase().end).map(move |index| root.at(index))
        };
        let phrases = Expr::root(db, def.file).into_iter().flat_map(from_its_start);
        phrases.take_while(move |it| it.range().start < range.end)
    }
}
