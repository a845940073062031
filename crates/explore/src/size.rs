//! Adaptive sizing: which files hold interchangeable implementations, and collapse to signatures.
//!
//! Having a common supertype is not enough to be interchangeable, since hundreds of unrelated
//! classes may share a base class. A family counts only when it is *in play*: the query is about a
//! method that its members each implement, or lists most of them.

use base_db::{Db, File};
use hir_lite::{Def, ItemRef, Name};

use crate::seed::{Naming, Seeds};
use crate::spine::Spine;

/// This many members make a family, so this many must have a part in the query.
const MIN_MEMBERS_IN_PLAY: usize = 3;

pub(crate) struct Sizing<'a, 'db> {
    db: &'db dyn Db,
    seeds: &'a Seeds<'db>,
    spine: &'a Spine<'db>,
    /// The supertypes of the families in play.
    families: Vec<Def>,
}

impl<'a, 'db> Sizing<'a, 'db> {
    pub(crate) fn new(
        db: &'db dyn Db,
        seeds: &'a Seeds<'db>,
        spine: &'a Spine<'db>,
        adaptive: bool,
    ) -> Sizing<'a, 'db> {
        let collapses = adaptive && !spine.links.is_empty();
        let families = if collapses { families_in_play(db, seeds, spine) } else { Vec::new() };
        Sizing { db, seeds, spine, families }
    }

    pub(crate) fn collapses(&self, file: File) -> bool {
        let db = self.db;
        let members = |&supertype: &Def| hir_lite::family(db, supertype).unwrap_or_default();
        let has_member = |supertype: &Def| members(supertype).iter().any(|ty| ty.file == file);
        let is_family_file = |supertype: &Def| supertype.file == file && has_member(supertype);
        let is_spared = || {
            self.spine.steps().any(|step| step.file == file)
                || (self.seeds.callables())
                    .any(|named| named.item.file == file && named.naming <= Naming::Unique)
        };
        self.families.iter().any(is_family_file)
            || (self.families.iter().any(has_member) && !is_spared())
    }

    /// Whether an item keeps its body in a file that collapses.
    pub(crate) fn keeps_body(&self, item: ItemRef<'db>) -> bool {
        let naming = self.seeds.naming(item);
        let is_supertypes_own = || {
            let is_named = self.seeds.shared.iter().any(|name| *name == item.text);
            let owner = hir_lite::container(self.db, item.def());
            is_named && owner.is_some_and(|owner| self.families.contains(&owner))
        };
        (naming == Some(Naming::Exact) && !item.kind.is_type())
            || self.spine.steps().any(|step| step == item)
            || (item.kind.is_callable() && (naming == Some(Naming::Unique) || is_supertypes_own()))
    }
}

fn families_in_play(db: &dyn Db, seeds: &Seeds<'_>, spine: &Spine<'_>) -> Vec<Def> {
    let mut methods: Vec<Name> = seeds.shared.iter().map(|name| Name::new(name)).collect();
    methods.extend(seeds.callables().map(|named| named.item.name));
    methods.extend(spine.steps().map(|step| step.name));

    let callables = seeds.callables().map(|named| named.item).chain(spine.steps());
    let mut types: Vec<Def> = seeds.types().map(ItemRef::def).collect();
    types.extend(callables.filter_map(|item| hir_lite::container(db, item.def())));
    let supertypes = types.iter().flat_map(|&ty| hir_lite::supertypes(db, ty).to_vec());

    let mut in_play = Vec::new();
    for supertype in supertypes.chain(types.iter().copied()) {
        if in_play.contains(&supertype) {
            continue;
        }
        let listed = |ty: &ItemRef<'_>| hir_lite::supertypes(db, ty.def()).contains(&supertype);
        let listed = seeds.types().filter(listed).count();
        let declared: Vec<_> =
            methods.iter().filter(|&&name| has_method(db, supertype, name)).collect();
        // Finding a family reads every file that names the supertype, so it comes last.
        if declared.is_empty() && listed < MIN_MEMBERS_IN_PLAY {
            continue;
        }
        let Some(members) = hir_lite::family(db, supertype) else { continue };
        let is_shared = |&&name: &&Name| {
            let mut implementing = members.iter().filter(|&&member| has_method(db, member, name));
            implementing.nth(MIN_MEMBERS_IN_PLAY - 1).is_some()
        };
        let is_listed = listed >= MIN_MEMBERS_IN_PLAY && listed * 2 >= members.len();
        if is_listed || declared.iter().any(is_shared) {
            in_play.push(supertype);
        }
    }
    in_play
}

fn has_method(db: &dyn Db, ty: Def, name: Name) -> bool {
    let is_it = |item: ItemRef<'_>| item.name == name && item.kind == hir_lite::Kind::Method;
    hir_lite::members(db, ty).iter().any(|member| is_it(member.item(db)))
}
