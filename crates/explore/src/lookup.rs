//! Finds definitions and files by the names that people give them.

use base_db::{Db, File};
use hir_lite::search::words;
use hir_lite::{Def, Flags, ItemRef, Name, paths, places};

use crate::query::NAME_SEPARATORS;

/// A name this short is one edit away from too many others.
const MIN_FUZZY_CHARS: usize = 4;
/// A name may be off by one edit for each so many characters, rounded up.
const CHARS_PER_EDIT: usize = 6;
const MAX_EDITS: usize = 3;

/// The definitions that `name`, `Type.name` or `module::Type::name` stands for, by path.
///
/// A qualifier is a type that has or inherits the member, a scope around it, or a part of its path.
pub fn definitions_named(db: &dyn Db, text: &str) -> Vec<Def> {
    let verbatim = hir_lite::definitions(db, Name::new(text));
    let segments = segments(text);
    let (Some((&name, qualifiers)), true) = (segments.split_last(), verbatim.is_empty()) else {
        return verbatim.to_vec();
    };
    let name = Name::new(name);
    let Some((&owner, outer)) = qualifiers.split_last() else {
        return hir_lite::definitions(db, name).to_vec();
    };
    let mut found = members_named(db, Name::new(owner), name);
    if found.is_empty() {
        found = hir_lite::definitions(db, name).to_vec();
        found.retain(|def| is_within(db, def.item(db), owner));
        // `module.name` means the module's own definition before a member of one of its types.
        narrow(&mut found, |def| def.item(db).qualifiers().next().is_none());
    }
    for qualifier in outer.iter().rev() {
        narrow(&mut found, |def| is_within(db, def.item(db), qualifier));
    }
    found
}

/// The parts of a qualified name. A `#` that follows a dot or starts the name is part of it.
pub(crate) fn segments(text: &str) -> Vec<&str> {
    let parts = text.split(|c| c != '#' && NAME_SEPARATORS.contains(&c));
    let parts = parts.flat_map(|part| match part.split_once('#') {
        Some((owner, member)) if !owner.is_empty() => [owner, member],
        _ => [part, ""],
    });
    parts.filter(|part| !part.is_empty()).collect()
}

/// Keeps the items that pass a test, unless none does.
pub(crate) fn narrow<T>(items: &mut Vec<T>, keep: impl Fn(&T) -> bool) {
    if items.iter().any(&keep) {
        items.retain(keep);
    }
}

/// The members of this name in the types called `owner`, or else in their nearest supertypes.
pub(crate) fn members_named(db: &dyn Db, owner: Name, name: Name) -> Vec<Def> {
    let mut types = hir_lite::definitions(db, owner).to_vec();
    types.retain(|def| def.item(db).kind.is_type());
    let mut seen = types.clone();
    while !types.is_empty() {
        let members = types.iter().flat_map(|&ty| hir_lite::members(db, ty).to_vec());
        let found: Vec<Def> = members.filter(|member| member.item(db).name == name).collect();
        if !found.is_empty() {
            return found;
        }
        types = types.iter().flat_map(|&ty| hir_lite::supertypes(db, ty).to_vec()).collect();
        types.retain(|ty| !seen.contains(ty));
        seen.extend(&types);
    }
    Vec::new()
}

fn is_within(db: &dyn Db, item: ItemRef<'_>, qualifier: &str) -> bool {
    let path = item.file.path(db);
    item.qualifiers().any(|scope| scope.eq_ignore_ascii_case(qualifier))
        || paths::stem(path) == qualifier
        || paths::folder(path).split('/').any(|folder| folder == qualifier)
}

/// Defined names that are spelled nearly like the last part of `text`, the nearest first.
pub fn near_names(db: &dyn Db, text: &str, limit: usize) -> Vec<String> {
    let wanted = folded(segments(text).last().unwrap_or(&text));
    let length = wanted.chars().count();
    let max_edits =
        if length < MIN_FUZZY_CHARS { 0 } else { length.div_ceil(CHARS_PER_EDIT).min(MAX_EDITS) };
    let wanted_letters = letter_counts(&wanted);
    let mut near: Vec<(usize, &str)> = hir_lite::spellings(db)
        .map(|(_, name)| name)
        .filter(|name| name.len() + max_edits >= wanted.len() && name.len() <= 2 * wanted.len())
        // One edit takes away one letter at most and adds one, and this test is far cheaper.
        .filter(|name| {
            let letters = letter_counts(name);
            surplus(letters, wanted_letters).max(surplus(wanted_letters, letters)) <= max_edits
        })
        .map(|name| (folded(name), name))
        .filter(|(folded, _)| folded.chars().count().abs_diff(length) <= max_edits)
        .map(|(folded, name)| (strsim::osa_distance(&folded, &wanted), name))
        .filter(|&(edits, _)| edits <= max_edits)
        .collect();
    near.sort_unstable();
    near.dedup();
    near.into_iter().take(limit).map(|(_, name)| name.to_owned()).collect()
}

/// A name without what differs between naming conventions.
fn folded(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// How often a name has each ASCII letter, in either case.
fn letter_counts(name: &str) -> [u8; 32] {
    let mut counts = [0u8; 32];
    for letter in name.bytes().filter(u8::is_ascii_alphabetic) {
        let count = &mut counts[usize::from(letter % 32)];
        *count = count.saturating_add(1);
    }
    counts
}

fn surplus(counts: [u8; 32], over: [u8; 32]) -> usize {
    counts.iter().zip(over).map(|(count, other)| usize::from(count.saturating_sub(other))).sum()
}

/// The namesakes that define what an item only declares.
pub fn bodies_of<'db>(
    item: ItemRef<'db>,
    namesakes: &[ItemRef<'db>],
) -> impl Iterator<Item = ItemRef<'db>> {
    let candidates = if item.flags.contains(Flags::DECLARATION) { namesakes } else { &[] };
    candidates.iter().copied().filter(move |other| {
        other.kind.is_callable()
            && !other.flags.contains(Flags::DECLARATION)
            && other.qualifiers().next() == item.qualifiers().next()
    })
}

/// The share of their words that two names have in common.
pub(crate) fn word_overlap(a: &str, b: &str) -> f32 {
    let shared = words(a).filter(|word| words(b).any(|other| other.eq_ignore_ascii_case(word)));
    2.0 * shared.count() as f32 / (words(a).count() + words(b).count()).max(1) as f32
}

/// The files that a path means: the one at that path, those whose paths end in it, or, for a path
/// from a stack trace, the one with the longest path that it ends in.
pub fn files_named(db: &dyn Db, path: &str) -> Vec<File> {
    let path = path.replace('\\', "/");
    let path = path.trim_start_matches("./");
    let ends_in = |long: &str, short: &str| {
        let (long, short) = (long.to_lowercase(), short.to_lowercase());
        long.strip_suffix(&short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
    };
    let mut files = places::files_named(db, paths::file_name(path));
    files.retain(|file| ends_in(file.path(db), path) || ends_in(path, file.path(db)));
    narrow(&mut files, |file| file.path(db) == path);
    narrow(&mut files, |file| ends_in(file.path(db), path));
    let longest = files.iter().map(|file| file.path(db).len().min(path.len())).max();
    files.retain(|file| Some(file.path(db).len().min(path.len())) == longest);
    files
}
