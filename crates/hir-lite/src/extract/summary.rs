//! What the index needs of a file: small enough to load for every file at start-up.

use std::sync::Arc;

use base_db::{ContentHash, FactCache};
use rustc_hash::FxHashMap;

use super::{CachedFacts, Extractor, Key, TABLES, Table, cache_key};
use crate::Name;
use crate::facts::{self, FileFacts, Flags, Item, ItemTree, Kind};
use crate::spec::LetterCase;
use crate::syntax::PreviousParse;

/// A file's index keys and the names that it defines. It depends on the text, not on the path.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// Records of [`RECORD`] bytes, sorted: kept as they are stored, which is also the smallest form.
    records: Box<[u8]>,
    /// Each name followed by a newline.
    pub(crate) spellings: Arc<str>,
    /// Where the index has all of this already. The rest is then left empty, and derived if needed.
    pub(crate) stored_slot: Option<u32>,
    /// Whether the cache has the facts that this comes from, and not this.
    pub(crate) is_worth_keeping: bool,
}

/// A table, a key and a weight.
type Entry = (Table, u32, u8);
/// The bytes of an [`Entry`].
const RECORD: usize = 6;

/// What has become of an entry.
pub(crate) enum Shift {
    Come,
    Gone,
}

impl Summary {
    pub(crate) fn stored_at(slot: u32) -> Summary {
        Summary { stored_slot: Some(slot), ..Summary::default() }
    }

    pub fn cached(
        cache: &FactCache,
        extractor: &dyn Extractor,
        hash: ContentHash,
    ) -> Option<Summary> {
        if let Some(bytes) = cache.get(cache_key("summary", extractor, hash)) {
            let summary = Summary::decode(&bytes);
            always_assert::never!(summary.is_none(), "a file's summary does not decode");
            return summary;
        }
        let cached = CachedFacts::of(cache, extractor, hash);
        let facts = FileFacts::decode_indexed(|section| cached.get(section))?;
        let summary = Summary::of(&facts, extractor.spec().letter_case);
        Some(Summary { is_worth_keeping: true, ..summary })
    }

    /// Spares the next process deriving this from the facts, where no stored index will have it.
    pub(crate) fn entry_to_keep(
        &mut self,
        extractor: &dyn Extractor,
        hash: ContentHash,
    ) -> Option<(base_db::CacheKey, Vec<u8>)> {
        let is_due = std::mem::take(&mut self.is_worth_keeping);
        is_due.then(|| (cache_key("summary", extractor, hash), self.encode()))
    }

    /// Extracts the facts of a text, and leaves them in the cache for queries to find.
    pub fn compute(
        cache: &FactCache,
        extractor: &dyn Extractor,
        hash: ContentHash,
        text: &str,
        previous: Option<&mut PreviousParse>,
    ) -> Summary {
        let is_edited = previous.is_some();
        let facts = super::facts(extractor, text, previous);
        let summary = Summary::of(&facts, extractor.spec().letter_case);
        CachedFacts::of(cache, extractor, hash).insert(&facts);
        // Kept results are about to be compared with it.
        if is_edited && facts.follow_from_text() {
            cache.insert(cache_key("summary", extractor, hash), &summary.encode());
        }
        Summary { is_worth_keeping: facts.follow_from_text(), ..summary }
    }

    fn of(facts: &FileFacts, letter_case: LetterCase) -> Summary {
        let tree = &facts.items;
        let mut keys = declaration_keys(tree);
        let mut mentions = FxHashMap::<u32, (Name, bool)>::default();
        for &site in facts.bodies.sites.iter() {
            let Some(name) = facts.bodies.site_name(site, tree) else { continue };
            let (_, is_called) = mentions.entry(name.short()).or_insert((name, false));
            *is_called |= matches!(facts.bodies[site.expr], facts::Expr::Call { .. });
            if let facts::SiteRole::Store(_) = site.role {
                keys.push(Key::Stores(name));
            }
        }
        keys.extend(
            tree.ids().filter_map(|id| facts.bodies.original_name(id, tree)).map(Key::Copies),
        );
        if letter_case == LetterCase::Ignored {
            keys.extend(caseless_keys(facts));
        }
        keys.extend(super::sketched::keys(facts));
        keys.extend(facts.source_map.problem.map(|_| Key::HasProblem));
        let terms = facts.terms.postings().map(|(term, weight)| (Key::Term(term), weight));
        let checked = keys.into_iter().map(|key| (key, key.check_byte().unwrap_or_default()));
        let mentions =
            mentions.into_values().map(|(name, is_called)| (Key::Mentions(name), is_called.into()));
        let mut entries: Vec<u64> = checked
            .chain(mentions)
            .chain(terms)
            .map(|(key, weight)| {
                let (table, key) = key.locate();
                (table as u64) << 40 | u64::from(key) << 8 | u64::from(weight)
            })
            .collect();
        entries.sort_unstable();
        entries.dedup();

        let definitions = tree.ids().map(|id| &tree[id]).filter(|item| item.is_definition());
        let mut names: Vec<&str> = definitions.map(|item| item.text.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        Summary {
            records: entries
                .iter()
                .flat_map(|entry| entry.to_le_bytes().into_iter().take(RECORD))
                .collect(),
            spellings: names.iter().flat_map(|name| [name, "\n"]).collect::<String>().into(),
            ..Summary::default()
        }
    }

    /// The entries that only one of two summaries has. It walks both sorted lists in step.
    pub(crate) fn differences(&self, new: &Summary) -> impl Iterator<Item = (Shift, Entry)> {
        let (mut old, mut new) = (self.entries().peekable(), new.entries().peekable());
        std::iter::from_fn(move || {
            while old.peek().is_some() && old.peek() == new.peek() {
                old.next();
                new.next();
            }
            match (old.peek(), new.peek()) {
                (Some(gone), Some(come)) if come < gone => Some((Shift::Come, new.next()?)),
                (Some(_), _) => Some((Shift::Gone, old.next()?)),
                (None, _) => Some((Shift::Come, new.next()?)),
            }
        })
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        self.records.as_chunks::<RECORD>().0.iter().filter_map(|&[weight, key @ .., table]| {
            Some((*TABLES.get(usize::from(table))?, u32::from_le_bytes(key), weight))
        })
    }

    fn encode(&self) -> Vec<u8> {
        [&(self.records.len() as u32).to_le_bytes(), &*self.records, self.spellings.as_bytes()]
            .concat()
    }

    fn decode(bytes: &[u8]) -> Option<Summary> {
        let (length, rest) = bytes.split_first_chunk()?;
        let (records, spellings) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        Some(Summary {
            records: records.into(),
            spellings: str::from_utf8(spellings).ok()?.into(),
            ..Summary::default()
        })
    }
}

fn declaration_keys(tree: &ItemTree) -> Vec<Key> {
    let mut keys: Vec<_> = tree.namespaces.iter().map(|&namespace| Key::Opens(namespace)).collect();
    for id in tree.ids() {
        let item = &tree[id];
        if item.is_definition() {
            keys.push(Key::Defines(item.name));
        }
        if item.is_definition() && !item.flags.contains(Flags::FILE_PRIVATE) {
            let namespaces = tree.scopes_of(id).filter_map(|scope| tree[scope].namespace);
            keys.extend(
                namespaces.map(|namespace| Key::Contributes { namespace, name: item.name }),
            );
        }
        if let Some(namespace) = item.namespace.filter(|_| !item.supertypes.is_empty()) {
            keys.push(Key::Contributes { namespace, name: Key::SUPERTYPES });
        }
        if item.flags.contains(Flags::SCOPED_EXTENSION) {
            keys.push(Key::ScopedExtension(item.name));
        }
        keys.extend(
            item.supertypes.iter().filter_map(|supertype| supertype.name()).map(Key::Inherits),
        );
        if tree[item.parent].kind == Kind::Extension && !tree[item.parent].supertypes.is_empty() {
            keys.push(Key::Implements(item.name));
        }
        keys.extend(extended_name(item).map(Key::Extends));
        keys.extend(item.aliased_name().map(Key::Renames));
    }
    keys.extend(tree.imports.iter().filter_map(|import| import.renamed()).map(Key::Renames));
    keys.extend(tree.imports.iter().filter_map(|it| it.renamed_module()).map(Key::Renames));
    keys
}

fn caseless_keys(facts: &FileFacts) -> impl Iterator<Item = Key> {
    let definitions = facts.items.ids().map(|id| &facts.items[id]).filter(|it| it.is_definition());
    let defined = definitions.map(|item| Key::DefinesCaseless(Name::caseless(&item.text)));
    defined.chain(facts.bodies.spellings.iter().map(|&(_, name)| Key::MentionsCaseless(name)))
}

/// The name under which an extension is indexed.
pub(crate) fn extended_name(item: &Item) -> Option<Name> {
    if item.flags.contains(Flags::SCOPED_EXTENSION) {
        return None;
    }
    let name = item.receiver.as_ref()?.ty.name()?;
    let is_generic = item.generics.iter().any(|generic| generic.name == name);
    Some(if is_generic { Key::ANY_TYPE } else { name })
}
