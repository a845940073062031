//! JAX-RS.

use base_db::{Db, File};
use hir_lite::sketch::{Expr, files};
use hir_lite::{Kind, paths};

use super::SETTINGS;
use crate::findings::Endpoint;
use crate::framework::Framework;
use crate::lineage;
use crate::rules::{Action, Controllers, Labels, UrlGuard, guards};
use crate::sign::{Sign, calls};
use crate::table::joined;
use crate::text::{manifests, settings};

const PREFIXES: [&str; 4] = [
    "quarkus.rest.path",
    "quarkus.resteasy.path",
    "quarkus.resteasy-reactive.path",
    "spring.jersey.application-path",
];
/// Part of the name of each implementation's servlet, in lower case.
const SERVLETS: [&str; 4] = ["jersey", "resteasy", "cxf", "ws.rs"];

pub(super) const JAX_RS: Framework = Framework {
    name: "JAX-RS",
    language: "java",
    signs: &[Sign::Import("jakarta.ws.rs"), Sign::Import("javax.ws.rs")],
    rules: &[&Controllers {
        signs: &[Sign::Attribute("Path")],
        is_controller: |class| class.attribute(&["Path"]).is_some(),
        paths: &["Path"],
        labels: Labels { path: &["value"], ..Labels::NONE },
        guards: &["Auth"],
        rival_guards: &["RolesAllowed", "PermitAll", "DenyAll", "Authenticated"],
        has_locators: true,
        complete,
        ..Controllers::BLANK
    }],
    ..Framework::BLANK
};

fn complete(action: &Action<'_>, mut endpoint: Endpoint) -> Vec<Endpoint> {
    let (db, file) = (action.db, action.class.file);
    let setting = |key| settings::value(db, file, &SETTINGS, key);
    let nearest =
        prefixes(db).iter().min_by_key(|it| paths::distance(file.path(db), it.0.path(db)));
    let prefix = PREFIXES.into_iter().find_map(setting).or(nearest.map(|it| &*it.1));
    for prefix in prefix.into_iter().chain(setting("quarkus.http.root-path")) {
        endpoint.path = joined(&joined("", prefix.trim_end_matches('*')), &endpoint.path);
    }
    endpoint.outermost = UrlGuard::of_all(UrlGuard::nearest(db, filters(db), file), &endpoint);
    vec![endpoint]
}

/// What each `@ApplicationPath` and each `web.xml` says.
#[base_db::query]
fn prefixes(db: &dyn Db) -> Vec<(File, String)> {
    let stated = |it: Expr<'_>| Some((it.file(), it.entries().first()?.value.text_or_hole()));
    let mapped = |&file: &File| Some((file, manifests::servlet_path(db, file, &SERVLETS)?));
    let mapped = text_search::text_files_named(db, "web.xml").iter().filter_map(mapped);
    mapped.chain(calls(db, &["ApplicationPath"]).into_iter().filter_map(stated)).collect()
}

/// A filter may be bound to some resources by code, so none is certain. One that is bound by an
/// attribute shows as that attribute.
#[base_db::query]
fn filters(db: &dyn Db) -> Vec<UrlGuard> {
    const FILTER: &str = "ContainerRequestFilter";
    let files = base_db::by_path(db, files::with_name(db, FILTER)).into_iter();
    let classes = files.flat_map(|it| hir_lite::ItemRef::root(db, it).file_items());
    let classes = classes.filter(|it| it.kind == Kind::Class && !it.is_test(db)).map(|it| it.def());
    let is_unbound = |&class: &hir_lite::Def| {
        Expr::attributes_of(db, class).iter().all(|it| it.definition().is_none())
    };
    let filters = classes.filter(|&it| lineage::derives_from(db, it, &[FILTER])).filter(is_unbound);
    filters.map(|it| UrlGuard::new(it.file, vec![guards::of_def(db, it).doubted()])).collect()
}
