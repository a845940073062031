//! Types that are defined in several places.
//!
//! Every file inside a Ruby module reopens it, so a type may have thousands of parts. They are
//! listed once for all files, and a lookup touches only those that the index proposes.

use base_db::Db;

use super::Resolver;
use crate::index::{self, Key};
use crate::{Def, Flags, ItemRef, Kind, Name, paths};

/// The partial definitions of a name in a namespace. First comes the one that stands for them all:
/// no test, and in a file named after the type if there is one.
#[base_db::query(capacity = 1024)]
fn partial_type(db: &dyn Db, namespace: Name, name: Name) -> Vec<Def> {
    let files = index::files_with(db, Key::Contributes { namespace, name });
    let items = files.into_iter().flat_map(|file| ItemRef::root(db, file).file_items_named(name));
    let is_part = |item: &ItemRef<'_>| {
        item.flags.contains(Flags::PARTIAL) && item.namespace == Some(namespace.join(name))
    };
    let mut parts: Vec<_> = items.filter(is_part).collect();
    parts.sort_by_cached_key(|part| {
        let stem = paths::stem(part.file.path(db)).replace('_', "");
        (part.is_test(db), !stem.eq_ignore_ascii_case(&part.text))
    });
    parts.into_iter().map(ItemRef::def).collect()
}

impl<'db> Resolver<'db> {
    /// The definitions of a type that pass the test, the nearest first: the parts of a partial
    /// type, or else those that its file repeats. With a `member`, only those that may define it.
    pub(super) fn parts(
        &self,
        item: ItemRef<'db>,
        member: Option<Name>,
        test: impl Fn(ItemRef<'db>) -> bool,
    ) -> Vec<ItemRef<'db>> {
        let all = self.all_parts(item);
        if all.is_empty() {
            let is_twin = |other: &ItemRef<'db>| {
                other.parent == item.parent
                    && (other.kind == item.kind || self.merges(item, *other))
                    && other.generics.len() == item.generics.len()
            };
            let twins = item
                .file_items_named(item.name)
                .filter(|other| *other != item && !item.text.is_empty() && is_twin(other));
            // A library's nested type is, as a rule, in a file of its own name.
            let is_reopened = item.flags.contains(Flags::PARTIAL) && self.is_installed(item.file);
            let files =
                member.filter(|_| is_reopened).map(|it| self.installed_contributors(it, None));
            let others = files.into_iter().flatten().flat_map(|it| it.file_items_named(item.name));
            let others = others.filter(|it| it.namespace == item.namespace && it.file != item.file);
            return std::iter::once(item)
                .chain(twins)
                .chain(others)
                .chain(self.installed_augmentations(item))
                .filter(|&part| test(part))
                .collect();
        }
        let key = item
            .namespace
            .zip(member)
            .map(|(namespace, name)| Key::Contributes { namespace, name });
        let files = key.map(|key| index::files_with(self.db, key));
        if files.as_ref().is_some_and(Vec::is_empty) {
            return Vec::new();
        }
        let proposed =
            all.iter().filter(|part| files.as_ref().is_none_or(|files| files.contains(&part.file)));
        let mut parts: Vec<_> = proposed
            .map(|part| part.item(self.db))
            .filter(|&part| test(part) && self.sees(item, part))
            .collect();
        if member.is_some_and(|name| name != Key::SUPERTYPES) && parts.len() > 1 {
            parts.sort_by_cached_key(|&part| {
                self.language.distance(self.db, self.file, part).unwrap_or(u32::MAX)
            });
        }
        parts
    }

    /// An interface adds to the class of its name, in a language that allows both.
    fn merges(&self, a: ItemRef<'db>, b: ItemRef<'db>) -> bool {
        let kinds = [a.kind, b.kind];
        kinds.contains(&Kind::Class) && kinds.contains(&Kind::Interface) && !self.spec.overloads()
    }

    /// The part that stands for a partial type.
    pub(super) fn first_part(&self, item: ItemRef<'db>) -> ItemRef<'db> {
        self.first_seen(self.all_parts(item), item).unwrap_or(item)
    }

    /// What a name in a namespace means, if that is a partial type in every file that defines it.
    pub(super) fn widely_reopened(
        &self,
        namespace: Name,
        name: Name,
        from: ItemRef<'db>,
    ) -> Option<ItemRef<'db>> {
        /// With fewer, ranking them all is cheap.
        const MIN_FILES: usize = 16;
        let files = index::count_files(self.db, Key::Contributes { namespace, name });
        if files < MIN_FILES {
            return None;
        }
        let parts = partial_type(self.db, namespace, name);
        if parts.len() < files { None } else { self.first_seen(parts, from) }
    }

    fn all_parts(&self, item: ItemRef<'db>) -> &'db [Def] {
        if !item.flags.contains(Flags::PARTIAL)
            || self.is_builtin(item)
            || self.is_installed(item.file)
        {
            return &[];
        }
        let outer = item.parent().and_then(|parent| parent.namespace);
        partial_type(self.db, outer.unwrap_or(self.spec.global_namespace()), item.name)
    }

    fn first_seen(&self, parts: &[Def], from: ItemRef<'db>) -> Option<ItemRef<'db>> {
        parts.iter().map(|part| part.item(self.db)).find(|&part| self.sees(from, part))
    }

    fn sees(&self, from: ItemRef<'db>, part: ItemRef<'db>) -> bool {
        from.file == part.file
            || self.language_of(from.file).distance(self.db, from.file, part).is_some()
    }
}
