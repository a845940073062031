//! The sites of one name: in a file, and by what they lead to.

use base_db::{Db, File};
use rustc_hash::FxHashMap;
use tracing::debug_span;

use crate::aliases::names_of;
use crate::containers::container;
use crate::edge::ResolvedSites;
use crate::facts::SiteId;
use crate::index::{self, Key};
use crate::kept::Volume;
use crate::resolve::Resolver;
use crate::{Def, Name, language_of, parse};

/// A file with more sites keeps them by name, since a scan for each of its names would be quadratic.
const MAX_SITES_SCANNED: usize = 50_000;

/// The files whose code may name a definition. In no order, and perhaps repeated.
pub(crate) fn files_naming(db: &dyn Db, def: Def) -> Vec<File> {
    let default_export = language_of(db, def.file).and_then(|it| it.spec().special.default_export);
    let mut files = Vec::new();
    for &name in names_of(db, def, ()) {
        // A call of a member may be dispatched to it, and so have no edge there.
        if Some(name) == default_export && container(db, def).is_none() {
            files.extend(files_by_target(db, name, ()).get(&def).into_iter().flatten());
        } else {
            files.extend(index::weighted_files(db, Key::Mentions(name)).into_iter().map(|it| it.0));
        }
    }
    files
}

/// Half of a project may export something under one name, and the other half import it.
#[base_db::query]
fn files_by_target(db: &dyn Db, name: Name, _: ()) -> FxHashMap<Def, Vec<File>> {
    let files = index::files_with(db, Key::Mentions(name));
    let mut by_target = FxHashMap::<_, Vec<_>>::default();
    let gather = || {
        for edge in files.iter().flat_map(|&file| &uses_named(db, file, name).edges) {
            by_target.entry(edge.to).or_default().push(edge.from.file);
        }
    };
    base_db::with_prefetch(db, &files, |db, &file| _ = uses_named(db, file, name), gather);
    by_target
}

#[base_db::query(capacity = 4096, kept = Volume::Walks.if_loaded())]
pub(crate) fn uses_named(db: &dyn Db, file: File, name: Name) -> ResolvedSites {
    resolve(db, file, sites_spelling(db, file, name).into_iter())
}

pub(crate) fn sites_spelling(db: &dyn Db, file: File, name: Name) -> Vec<SiteId> {
    let bodies = parse::bodies(db, file);
    if bodies.sites.len() <= MAX_SITES_SCANNED {
        return bodies.sites_named(name, parse::item_tree(db, file));
    }
    let all = sites_by_name(db, file);
    let from = &all[all.partition_point(|&(other, _)| other < name)..];
    from.iter().take_while(|it| it.0 == name).map(|&(_, site)| site).collect()
}

#[base_db::query(capacity = 16)]
fn sites_by_name(db: &dyn Db, file: File) -> Vec<(Name, SiteId)> {
    let (bodies, tree) = (parse::bodies(db, file), parse::item_tree(db, file));
    let named = |site| Some((bodies.site_name(bodies.site(site), tree)?, site));
    let mut all: Vec<_> = bodies.site_ids().filter_map(named).collect();
    all.sort_unstable();
    all
}

pub(crate) fn resolve(
    db: &dyn Db,
    file: File,
    sites: impl Iterator<Item = SiteId>,
) -> ResolvedSites {
    let _span = debug_span!("resolve", file = file.path(db)).entered();
    Resolver::new(db, file).map(|mut resolver| resolver.uses(sites)).unwrap_or_default()
}
