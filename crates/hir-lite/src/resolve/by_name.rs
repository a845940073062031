//! Edges in the languages of which only names are known.

use super::{Code, Resolver};
use crate::facts::{Expr, SiteId, Want};
use crate::index::{self, Key};
use crate::{Edge, EdgeKind, ItemRef, Name, Resolution, paths};

/// A name that more files define is matched within its own file only.
const MAX_DEFINING_FILES: usize = 64;

/// Of more namesakes that are equally near, none is worth a guess.
const MAX_GUESSES: usize = 3;

impl<'db> Resolver<'db> {
    /// With whether the site names a module that the workspace does not have.
    pub(super) fn edges_by_name(&self, code: Code<'db>, id: SiteId) -> (Vec<Edge>, bool) {
        let site = code.bodies.site(id);
        let Some(name) = code.bodies.site_name(site, code.root.tree) else {
            return (Vec::new(), false);
        };
        let named = code.bodies.used_at(site);
        let is_call = named != site.expr;
        let from = code.root.at(site.owner);
        let mut targets = match code.bodies.caseless(name) {
            Some(caseless) => self.caseless_namesakes(from, caseless),
            None => self.namesakes(from, name),
        };
        self.keep_visible(from, &mut targets);
        targets.retain(|item| !(is_call && item.kind.is_value()));
        if let Expr::Member { base, .. } = code.bodies[named]
            && let Expr::Name { name: qualifier, want, .. } = code.bodies[base]
        {
            let is_qualified = |item: &ItemRef<'db>| self.goes_by(*item, qualifier);
            if targets.iter().any(is_qualified) {
                targets.retain(is_qualified);
            } else if want == Want::Type {
                return (Vec::new(), true);
            }
        }
        let nearest = targets.iter().map(|&item| self.remoteness(from, item)).min();
        targets.retain(|&item| Some(self.remoteness(from, item)) == nearest);
        let resolution = match targets.len() {
            1 => Resolution::ByName,
            ..=MAX_GUESSES => Resolution::Guess,
            _ => return (Vec::new(), false),
        };
        let edge = |to: ItemRef<'_>| {
            let kind = match (is_call, to.kind.is_type()) {
                (true, true) => EdgeKind::Construct,
                (true, false) => EdgeKind::Call,
                (false, _) => EdgeKind::Reference,
            };
            Edge {
                from: from.def(),
                site: id,
                to: to.def(),
                kind,
                resolution,
                through: None,
                receiver: None,
            }
        };
        (targets.into_iter().map(edge).collect(), false)
    }

    fn namesakes(&self, from: ItemRef<'db>, name: Name) -> Vec<ItemRef<'db>> {
        let db = self.db;
        match crate::defining_file_count(db, name) {
            ..=MAX_DEFINING_FILES => {
                crate::definitions(db, name).iter().map(|def| def.item(db)).collect()
            }
            _ => from.file_items_named(name).collect(),
        }
    }

    fn caseless_namesakes(&self, from: ItemRef<'db>, name: Name) -> Vec<ItemRef<'db>> {
        let key = Key::DefinesCaseless(name);
        let files = match index::count_files(self.db, key) {
            ..=MAX_DEFINING_FILES => index::files_with(self.db, key),
            _ => vec![from.file],
        };
        let items = files.into_iter().flat_map(|file| ItemRef::root(self.db, file).file_items());
        items.filter(|item| item.is_definition() && Name::caseless(&item.text) == name).collect()
    }

    /// What is defined inside a function is seen only there, and a test's definitions by tests.
    fn keep_visible(&self, from: ItemRef<'db>, items: &mut Vec<ItemRef<'db>>) {
        let db = self.db;
        let is_in_scope = |item: &ItemRef<'db>| {
            let function = item.parent().filter(|parent| parent.kind.is_callable());
            function.is_none_or(|function| from.ancestors().any(|around| around == function))
        };
        items.retain(|item| self.in_ecosystem(item.file) && is_in_scope(item));
        items.retain(|item| from.is_test(db) || !item.is_test(db));
    }

    /// A module may be a file, whose name some languages capitalise.
    fn goes_by(&self, item: ItemRef<'db>, qualifier: Name) -> bool {
        let stem = paths::stem(item.file.path(self.db));
        let (first, rest) = stem.split_at_checked(1).unwrap_or_default();
        let capitalised = first.to_uppercase() + rest;
        let mut names = item.qualifiers().take(1).chain([stem, &capitalised]);
        names.any(|name| Name::new(name) == qualifier)
    }

    /// The scopes to leave; after those the file, and then the folder.
    fn remoteness(&self, from: ItemRef<'db>, to: ItemRef<'db>) -> (bool, bool, usize) {
        let folder = |item: ItemRef<'_>| paths::folder(item.file.path(self.db));
        let scopes = from.ancestors().position(|scope| Some(scope) == to.parent());
        (folder(from) != folder(to), from.file != to.file, scopes.unwrap_or(usize::MAX))
    }
}
