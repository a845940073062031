//! The members of a type, and the type of a member.

use base_db::Db;

use crate::resolve::Resolver;
use crate::{Def, Flags, ItemRef};

/// The type that a member belongs to, wherever the member is written.
pub fn container(db: &dyn Db, member: Def) -> Option<Def> {
    let item = member.item(db);
    let holder = if item.receiver.is_some() { item } else { item.parent()? };
    match holder.kind {
        kind if kind.is_type() && !holder.flags.contains(Flags::PARTIAL) => Some(holder.def()),
        kind if kind.is_type() || holder.receiver.is_some() => {
            let is_nested_function = holder != item && kind.is_callable();
            if is_nested_function { None } else { owner_of(db, holder.def(), ()) }
        }
        _ => None,
    }
}

#[base_db::query(returns(copy))]
fn owner_of(db: &dyn Db, holder: Def, _: ()) -> Option<Def> {
    Resolver::new(db, holder.file)?.owner(holder.item(db)).map(ItemRef::def)
}

/// What a type defines, in its own body and in its extensions, without what it inherits.
pub fn members(db: &dyn Db, ty: Def) -> &[Def] {
    members_of(db, ty, ())
}

#[base_db::query(capacity = 1024)]
fn members_of(db: &dyn Db, ty: Def, _: ()) -> Vec<Def> {
    let members =
        Resolver::new(db, ty.file).map(|mut resolver| resolver.declared_members(ty.item(db)));
    members.unwrap_or_default().into_iter().map(ItemRef::def).collect()
}
