//! Adaptive sizing: which files hold interchangeable implementations, and collapse to signatures.
//!
//! Having a common supertype is not enough to be interchangeable, since hundreds of unrelated
//! classes may share a base class. A family counts only when it is *in play*: the query is about a
//! method that its members each implement, or lists most of them.

use base_db::{Db, File};
use hir_lite::{Def, ItemRef, Name};

use crate::answer::Options;
use crate::flow::Flow;
use crate::seed::{Named, Naming, Seeds};

/// This many members make a family, so this many must have a part in the query.
const MIN_MEMBERS_IN_PLAY: usize = 3;
/// What more files extend is a framework's base class, whose subclasses have little in common.
const MAX_FAMILY_FILES: usize = 200;

pub(crate) struct Collapsing<'a, 'db> {
    db: &'db dyn Db,
    seeds: &'a Seeds<'db>,
    flow: &'a Flow<'db>,
    /// The supertypes of the families in play.
    families: Vec<Def>,
    /// The types that the query names, or names a member of.
    named_types: Vec<Def>,
}

impl<'a, 'db> Collapsing<'a, 'db> {
    pub(crate) fn new(
        db: &'db dyn Db,
        seeds: &'a Seeds<'db>,
        flow: &'a Flow<'db>,
        options: Options,
    ) -> Collapsing<'a, 'db> {
        let collapses = options.adaptive && !flow.calls.is_empty();
        let mut named_types: Vec<Def> = seeds.types().map(ItemRef::def).collect();
        named_types.extend(
            seeds.callables().filter_map(|named| hir_lite::container(db, named.item.def())),
        );
        let mut collapsing = Collapsing { db, seeds, flow, families: Vec::new(), named_types };
        if collapses {
            collapsing.families = collapsing.families_in_play();
        }
        collapsing
    }

    pub(crate) fn collapses(&self, file: File) -> bool {
        let is_family_file = |&supertype: &Def| {
            supertype.file == file && self.members(supertype).iter().any(|ty| ty.file == file)
        };
        self.families.iter().any(is_family_file)
            || (self.is_interchangeable(file) && self.flow.steps().all(|step| step.file != file))
    }

    /// Whether a file holds a sibling that the query asks nothing of its own about. If the flow passes
    /// through it, it is there as an example.
    pub(crate) fn is_interchangeable(&self, file: File) -> bool {
        let holds_sibling = |&supertype: &Def| {
            let members = self.members(supertype);
            // A sibling that the query singles out is its subject, and no other can stand in for it.
            let mut named = members.iter().filter(|member| self.named_types.contains(member));
            let is_subject =
                named.next().is_some_and(|ty| ty.file == file) && named.next().is_none();
            members.iter().any(|ty| ty.file == file) && !is_subject
        };
        let spares = |named: Named<'_>| named.item.file == file && named.naming <= Naming::Unique;
        self.families.iter().any(holds_sibling) && !self.seeds.callables().any(spares)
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
            || self.flow.steps().any(|step| step == item)
            || (!item.kind.is_type() && (naming == Some(Naming::Unique) || is_supertypes_own()))
    }

    fn members(&self, supertype: Def) -> &'db [Def] {
        hir_lite::family(self.db, supertype).unwrap_or_default()
    }

    fn families_in_play(&self) -> Vec<Def> {
        let Collapsing { db, seeds, flow, .. } = *self;
        let mut methods: Vec<Name> = seeds.shared.iter().map(|name| Name::new(name)).collect();
        methods.extend(seeds.callables().map(|named| named.item.name));
        methods.extend(flow.steps().map(|step| step.name));

        let mut types = self.named_types.clone();
        types.extend(flow.steps().filter_map(|step| hir_lite::container(db, step.def())));
        let supertypes = types.iter().flat_map(|&ty| hir_lite::supertypes(db, ty).to_vec());

        let mut in_play = Vec::new();
        for supertype in supertypes.chain(types.iter().copied()) {
            if in_play.contains(&supertype)
                || hir_lite::implementing_file_count(db, supertype) > MAX_FAMILY_FILES
            {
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
                let mut implementing =
                    members.iter().filter(|&&member| has_method(db, member, name));
                implementing.nth(MIN_MEMBERS_IN_PLAY - 1).is_some()
            };
            let is_listed = listed >= MIN_MEMBERS_IN_PLAY && listed * 2 >= members.len();
            if is_listed || declared.iter().any(is_shared) {
                in_play.push(supertype);
            }
        }
        in_play
    }
}

fn has_method(db: &dyn Db, ty: Def, name: Name) -> bool {
    let is_it = |item: ItemRef<'_>| item.name == name && item.kind == hir_lite::Kind::Method;
    hir_lite::members(db, ty).iter().any(|member| is_it(member.item(db)))
}
