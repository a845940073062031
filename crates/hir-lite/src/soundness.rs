//! What a check asks of the resolver: whether each site leads anywhere, and what a type or a match lacks.

use base_db::{Db, File};

use crate::edge::site_span;
use crate::facts::{Access, Expr, Import, Origin, SiteId, SiteSpan};
use crate::resolve::{Misfit, Outcome, Resolver, imported_module};
use crate::{Def, ItemRef, Name, aliases, is_read_by_name, parse};

/// A site, with what it comes to.
#[derive(Clone, Copy, Debug)]
pub struct CheckedSite {
    id: SiteId,
    pub name: Name,
    pub span: SiteSpan,
    pub form: SiteForm,
    pub access: Access,
    /// For a call, how many arguments it gives by position.
    pub arguments: Option<usize>,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SiteForm {
    Import,
    Bare,
    Member,
}

/// The wanted sites of a file that are written out, in no order. Not memoized.
pub fn checked_sites(
    db: &dyn Db,
    file: File,
    is_wanted: impl Fn(Name, SiteSpan) -> bool,
) -> Vec<CheckedSite> {
    let resolver = Resolver::new(db, file).filter(|_| !is_read_by_name(db, file));
    let Some(mut resolver) = resolver else { return Vec::new() };
    let (bodies, tree) = (parse::bodies(db, file), parse::item_tree(db, file));
    let mut checked = Vec::new();
    for (id, &span) in bodies.site_ids().zip(parse::source_map(db, file).sites.iter()) {
        let site = bodies.site(id);
        let (named, arguments) = match &bodies[site.expr] {
            Expr::Call { callee, args, .. } => {
                (*callee, Some(args.iter().filter(|arg| arg.label.is_none()).count()))
            }
            _ => (site.expr, None),
        };
        let form = match bodies[named] {
            Expr::Import(_) => SiteForm::Import,
            Expr::Name { .. } | Expr::Item(_) => SiteForm::Bare,
            Expr::Member { .. } => SiteForm::Member,
            _ => continue,
        };
        let Some(name) = bodies.site_name(site, tree) else { continue };
        if span.name.start < span.name.end && is_wanted(name, span) {
            let outcome = resolver.outcome(id);
            checked.push(CheckedSite {
                id,
                name,
                span,
                form,
                access: site.access,
                arguments,
                outcome,
            });
        }
    }
    checked
}

/// How a call of `file` would not fit, if it meant this method.
pub fn misfit_if(db: &dyn Db, file: File, call: &CheckedSite, method: Def) -> Option<Misfit> {
    Resolver::new(db, file)?.misfit_if(call.id, method.item(db))
}

/// Whether an import of `file` has a specifier that names no module of the workspace.
pub fn leads_nowhere(db: &dyn Db, file: File, import: &Import) -> bool {
    let Origin::Specifier(specifier) = &import.origin else { return false };
    let scope = ItemRef::root(db, file).at(import.scope).def();
    imported_module(db, scope, specifier.clone()).is_none()
}

/// The names that a use of a definition may spell.
pub fn spelled_as(db: &dyn Db, def: Def) -> &[Name] {
    aliases::names_of(db, def, ())
}

/// Whether a type or a module may have members that are not seen: from a library, a glob or an attribute.
pub fn is_open(db: &dyn Db, holder: Def) -> bool {
    Resolver::new(db, holder.file).is_none_or(|mut resolver| resolver.is_open(holder.item(db)))
}

/// Whether a method calls the one of its name in a supertype.
pub fn calls_super(db: &dyn Db, method: ItemRef<'_>) -> bool {
    let bodies = parse::bodies(db, method.file);
    let is_super = |id| match bodies[id] {
        Expr::Member { base, name, .. } => {
            name == method.name && matches!(bodies[base], Expr::Super { .. })
        }
        _ => false,
    };
    // A lowering may also ask the supertype for a result's type, which is no site.
    bodies.sites_of(method.id).any(|site| match bodies[bodies.site(site).expr] {
        Expr::Call { callee, .. } => is_super(callee),
        _ => is_super(bodies.site(site).expr),
    })
}

/// The methods that a type's supertypes leave to it, each with whether something defines it.
pub fn obligations<'db>(db: &'db dyn Db, ty: ItemRef<'db>) -> Vec<(ItemRef<'db>, bool)> {
    Resolver::new(db, ty.file).map(|mut resolver| resolver.obligations(ty)).unwrap_or_default()
}

/// The variants that a file's matches must name and do not, each with the function and the first case.
pub fn unmatched_variants(db: &dyn Db, file: File) -> Vec<(ItemRef<'_>, SiteSpan, ItemRef<'_>)> {
    let unmatched = Resolver::new(db, file).into_iter().flat_map(|mut it| it.unmatched_variants());
    let (bodies, root) = (parse::bodies(db, file), ItemRef::root(db, file));
    let placed =
        |(case, variant)| (root.at(bodies.site(case).owner), site_span(db, file, case), variant);
    unmatched.map(placed).collect()
}
