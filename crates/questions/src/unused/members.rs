//! Whether outside code could call a method: through a base that is not seen, or on an instance
//! that it is given.

use base_db::{Db, File};
use hir_lite::kept::Volume;
use hir_lite::{Def, EdgeKind, Flags, ItemRef, Kind, Name, TextRange, Visibility, paths};
use rustc_hash::FxHashSet;

use super::exports::{Modules, member_after};
use super::names::folded;
use super::rules::{Exports, Oddity, Rules};

pub(super) fn may_be_called<'db>(
    db: &'db dyn Db,
    method: ItemRef<'db>,
    rules: &Rules,
    modules: &Modules<'db>,
) -> bool {
    let visibility = rules.visibility(method);
    let owner = hir_lite::container(db, method.def()).map(|def| def.item(db));
    if method.text.starts_with('#') {
        return false;
    }
    if Some(visibility) <= rules.sealed_methods {
        let is_mixed = |ty: ItemRef<'_>| ty.kind == Kind::Interface || has_unseen_mixin(db, ty);
        return rules.has(Oddity::CopiedMixins) && owner.is_none_or(is_mixed);
    }
    let Some(ty) = owner else { return true };
    let is_hidden = visibility <= rules.hidden_methods;
    if !is_hidden && !is_of_a_toolbox(db, method, ty, rules, modules) {
        return true;
    }
    // An object is handed over whole, and an interface or a mixin serves types that are not known.
    let is_announced = ty.flags.contains(Flags::ATTRIBUTED)
        && (visibility > Visibility::File || rules.has(Oddity::PryingAttributes));
    matches!(ty.kind, Kind::Object | Kind::Interface)
        || is_announced
        || has_unseen_relative(db, ty.def(), method.file)
}

/// By the rules for the file of a method.
#[base_db::query(returns(copy), kept = Volume::Unused)]
fn has_unseen_relative(db: &dyn Db, ty: Def, file: File) -> bool {
    let Some(rules) = Rules::of(db, file) else { return true };
    relatives(db, ty).into_iter().any(|it| has_unseen_code(db, it.item(db), rules))
}

/// A type, its subtypes, and the supertypes of all those: what an instance may have code from.
pub(super) fn relatives(db: &dyn Db, ty: Def) -> FxHashSet<Def> {
    let mut found = FxHashSet::from_iter([ty]);
    for step in [hir_lite::implementers, hir_lite::supertypes] {
        let mut pending: Vec<Def> = found.iter().copied().collect();
        while let Some(next) = pending.pop() {
            pending.extend(step(db, next).iter().filter(|&&other| found.insert(other)));
        }
    }
    found
}

/// Whether a type has a supertype or a part that is not in the project.
fn has_unseen_code(db: &dyn Db, ty: ItemRef<'_>, rules: &Rules) -> bool {
    if ty.flags.contains(Flags::PARTIAL) && !(rules.has(Oddity::OpenClasses) && is_own(db, ty)) {
        return true;
    }
    if ty.flags.contains(Flags::UNLISTED_ACCESS) {
        return true;
    }
    let inert = rules.inert_bases.iter().map(|name| Name::new(name));
    let seen = hir_lite::supertypes(db, ty.def()).iter().map(|def| def.item(db).name);
    let known: Vec<Name> = seen.chain(inert).collect();
    parts(db, ty).iter().any(|part| {
        part.supertypes.iter().any(|base| base.name().is_none_or(|name| !known.contains(&name)))
    })
}

/// Whether a class that can be opened again seems to start here.
fn is_own(db: &dyn Db, ty: ItemRef<'_>) -> bool {
    !ty.supertypes.is_empty()
        || ty.children().any(|member| member.kind == Kind::Constructor)
        || folded(paths::stem(ty.file.path(db))) == folded(&ty.text)
}

/// A type, and the blocks anywhere that may give it more supertypes.
fn parts<'db>(db: &'db dyn Db, ty: ItemRef<'db>) -> Vec<ItemRef<'db>> {
    let is_part = |item: &ItemRef<'_>| match &item.receiver {
        Some(receiver) => item.kind == Kind::Extension && receiver.text == ty.text,
        None => item.name == ty.name && item.flags.contains(Flags::PARTIAL),
    };
    let mut files = hir_lite::files_mentioning(db, ty.name);
    files.extend(hir_lite::defining_files(db, ty.name));
    let items = files.into_iter().flat_map(|file| ItemRef::root(db, file).file_items());
    items.filter(is_part).chain([ty]).collect()
}

/// A mixin differs from the other supertypes in being named inside the body.
fn has_unseen_mixin(db: &dyn Db, ty: ItemRef<'_>) -> bool {
    let (span, text) = (ty.span(db), base_db::file_text(db, ty.file));
    let is_in_body = |offset: u32| {
        offset < span.range.end
            && TextRange { start: span.name.end, end: offset }.slice(&text).contains('{')
    };
    let seen = hir_lite::supertypes(db, ty.def());
    let is_closed = |name: Name| {
        seen.iter().map(|def| def.item(db)).any(|it| it.name == name && it.supertypes.is_empty())
    };
    let mut unseen = ty.supertypes.iter().filter_map(|it| it.name()).filter(|&it| !is_closed(it));
    unseen.any(|name| {
        hir_lite::spans_named(db, ty.file, name).iter().any(|site| is_in_body(site.name.start))
    })
}

/// Whether it is a static method of a class that only groups such methods, and whose name only ever
/// qualifies a member. Nobody is given such a class, or an instance of it.
fn is_of_a_toolbox<'db>(
    db: &'db dyn Db,
    method: ItemRef<'db>,
    ty: ItemRef<'db>,
    rules: &Rules,
    modules: &Modules<'db>,
) -> bool {
    let is_static = |it: ItemRef<'_>| it.kind != Kind::Method || it.flags.contains(Flags::STATIC);
    if !is_static(method) || !ty.children().all(is_static) {
        return false;
    }
    let is_exposed = match rules.exports {
        Exports::Loaded => ty.visibility > rules.hidden_types && modules.may_export(ty, rules),
        _ => !modules.is_in_application(ty.file, rules),
    };
    !is_exposed && only_qualifies(db, ty.def(), ())
}

/// Whether a type is named only before its members, and so by some other file of the product.
#[base_db::query(returns(copy), kept = Volume::Unused)]
fn only_qualifies(db: &dyn Db, ty: Def, _: ()) -> bool {
    let ty = ty.item(db);
    let mut is_used = false;
    for file in hir_lite::mentioning_files(db, ty.def()) {
        let text = base_db::file_text(db, file);
        for edge in hir_lite::uses_in(db, file, ty.def()) {
            if edge.kind == EdgeKind::Import {
                continue;
            }
            let member = member_after(&text, edge.span(db).name.end);
            if !ty.children().any(|it| Some(it.text.as_str()) == member) {
                return false;
            }
            is_used |= file != ty.file && !hir_lite::is_test_file(db, file);
        }
    }
    is_used
}
