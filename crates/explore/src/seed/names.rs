//! Finds the definitions that the names in a query stand for.

use base_db::{Db, File};
use hir_lite::{Def, ItemRef, Kind, Name, places, search};

use super::{MAX_EXACT_MATCHES, MAX_TOKENS, Naming, Seeds, Unknown, is_nowhere};
use crate::lookup::{self, narrow};
use crate::query::{Query, Shape, Token};
use crate::{links, standing};

/// A name that more files define has too many definitions to be worth counting.
const MAX_FILES_TO_COUNT: usize = 12;
/// The near names that are offered for one name, and the names that get any.
const MAX_NEAR_NAMES: usize = 3;

impl<'db> Seeds<'db> {
    pub(super) fn add_name(&mut self, db: &'db dyn Db, token: Token<'_>, query: &Query<'_>) {
        let segments = lookup::segments(token.text);
        let Some((&last, qualifiers)) = segments.split_last() else { return };

        // A line has already said which definition is meant.
        let is_it = |item: ItemRef<'_>| item.text == last;
        if self.named.iter().any(|named| named.line.is_some() && named.item.ancestors().any(is_it))
        {
            return;
        }
        self.spelled.push(last.to_owned());
        let only_types = self.is_prose && token.shape == Shape::Capitalised;
        let wanted = |defs: &[Def]| {
            let mut items: Vec<_> = defs.iter().map(|def| def.item(db)).collect();
            let several_words = search::words(last).nth(1).is_some();
            items.retain(|item| !only_types || item.kind.is_type() || several_words);
            let all = items.clone();
            items.retain(|&item| lookup::bodies_of(item, &all).next().is_none());
            if !query.mentions_tests() {
                narrow(&mut items, |&item| !standing::is_low_value(db, item));
                items.retain(|&item| !only_types || !standing::is_low_value(db, item));
            }
            items
        };
        if let Some(&owner) = qualifiers.last() {
            let items = wanted(&lookup::definitions_named(db, token.text));
            let naming =
                if items.len() <= MAX_EXACT_MATCHES { Naming::Exact } else { Naming::Overloaded };
            items.iter().take(MAX_TOKENS).for_each(|&item| self.add(db, item, naming, None));
            if !items.is_empty() {
                return;
            }
            // A qualifier that is no type is a variable, which says nothing about the member.
            let mut owners = wanted(hir_lite::definitions(db, Name::new(owner)));
            owners.retain(|owner| owner.kind.is_type());
            if !owners.is_empty() && hir_lite::defining_file_count(db, Name::new(last)) > 0 {
                self.unknown.push(Unknown { text: token.text.to_owned(), near: Vec::new() });
            }
            for &owner in owners.iter().take(MAX_EXACT_MATCHES) {
                self.add(db, owner, Naming::ByContainer, None);
            }
        }

        let name = Name::new(last);
        if qualifiers.is_empty() && self.add_components(db, last) {
            return;
        }
        let files = hir_lite::defining_file_count(db, name);
        if (1..=MAX_FILES_TO_COUNT).contains(&files) {
            let mut items = wanted(hir_lite::definitions(db, name));
            let is_unique = hir_lite::is_unique(db, name);
            // A type shares its name with its constructors, and often with what returns it.
            let means_type = items.iter().any(|item| item.kind.is_type());
            items.retain(|item| {
                item.kind.is_type()
                    || (is_unique && !(means_type && item.kind == Kind::Constructor))
            });
            if is_unique || (1..=MAX_EXACT_MATCHES).contains(&items.len()) {
                return items.into_iter().for_each(|item| self.add(db, item, Naming::Unique, None));
            }
        }
        self.needs_search = true;
        if files > 0 && !only_types {
            self.shared.push(last.to_owned());
        } else if files == 0
            && !only_types
            && (token.shape != Shape::Word
                || last.starts_with(char::is_uppercase)
                || is_nowhere(db, last))
        {
            self.add_unknown(db, token.text);
        }
    }

    /// A component has no name but that of its file. Returns whether the name is one's.
    fn add_components(&mut self, db: &'db dyn Db, text: &str) -> bool {
        if !text.starts_with(char::is_uppercase) {
            return false;
        }
        let roots = source_files_called(db, text).into_iter().map(|file| ItemRef::root(db, file));
        let mut roots: Vec<_> = roots.collect();
        roots.retain(|&root| hir_lite::is_component(db, root.file) && links::is_code(db, root));
        roots.iter().for_each(|&root| self.add(db, root, Naming::Unique, None));
        !roots.is_empty()
    }

    fn add_unknown(&mut self, db: &'db dyn Db, text: &str) {
        // A module may have no name but that of its file.
        let namesakes = source_files_called(db, text);
        if !namesakes.is_empty() {
            return namesakes.into_iter().for_each(|file| self.add_file(db, file, None));
        }
        // Each search for near names reads every spelling.
        let searches = self.unknown.len() <= MAX_NEAR_NAMES;
        let near = if searches { lookup::near_names(db, text, MAX_NEAR_NAMES) } else { Vec::new() };
        self.unknown.push(Unknown { text: text.to_owned(), near });
    }

    /// Names the namesakes of the query's names that are in a type or a file that it names too.
    pub(super) fn add_by_container(&mut self, db: &'db dyn Db) {
        let types: Vec<_> = self.types().collect();
        for name in self.spelled.iter().map(|text| Name::new(text)).collect::<Vec<_>>() {
            let mut items = Vec::new();
            for ty in &types {
                let members = hir_lite::members(db, ty.def()).iter().map(|member| member.item(db));
                // A test may add members to a type, which naming the type does not ask for.
                items.extend(
                    members.filter(|member| {
                        member.name == name && member.is_test(db) == ty.is_test(db)
                    }),
                );
            }
            let in_place = hir_lite::defining_files(db, name)
                .into_iter()
                .filter(|&file| self.names_place(db, file));
            for file in in_place.take(MAX_TOKENS) {
                items.extend(ItemRef::root(db, file).file_items_named(name));
            }
            items.retain(|item| item.name == name && item.kind != Kind::Constructor);
            for named in &mut self.named {
                let is_other =
                    named.is_code && named.item.name == name && !items.contains(&named.item);
                if is_other && named.naming == Naming::Unique && !items.is_empty() {
                    named.naming = Naming::Namesake;
                }
            }
            for &item in &items {
                let overloads =
                    items.iter().filter(|other| other.qualifiers().eq(item.qualifiers()));
                let is_overloaded = overloads.count() > MAX_EXACT_MATCHES;
                self.add(
                    db,
                    item,
                    if is_overloaded { Naming::Overloaded } else { Naming::ByContainer },
                    None,
                );
            }
        }
    }
}

/// None if there are too many to mean them all.
fn source_files_called(db: &dyn Db, stem: &str) -> Vec<File> {
    let mut files = places::files_called(db, stem);
    files.retain(|file| file.language(db).is_some());
    if files.len() <= MAX_EXACT_MATCHES { files } else { Vec::new() }
}
