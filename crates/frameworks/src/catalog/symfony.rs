//! Symfony: routes in attributes and in YAML, and the rules of `access_control`.

use base_db::{Db, File};
use hir_lite::wiring::{Constraint, Guard, HOLE, method_named};
use hir_lite::{Def, Name, TextRange, paths};
use yaml_rust2::Yaml;

use crate::findings::{Endpoint, Layer, Router};
use crate::framework::Framework;
use crate::lineage;
use crate::rule::{Phase, Rule};
use crate::rules::{
    Action, Callable, Controllers, Labels, Links, Markup, NamedRoutes, Renders, UrlGuard,
};
use crate::scan::Scan;
use crate::sign::Sign;
use crate::table::joined;
use crate::text::settings::{offset_of_key, strings, yaml};

const ATTRIBUTES: Controllers = Controllers {
    signs: &[Sign::Attribute("Route")],
    verb: ("#", ""),
    paths: &["Route"],
    labels: Labels { path: &["path"], methods: &["methods"], name: &["name"], ..Labels::NONE },
    constraints: &["requirements"],
    guards: &["IsGranted", "Security", "CurrentUser", "IsCsrfTokenValid"],
    invokes: "__invoke",
    is_ordered: true,
    complete,
    ..Controllers::BLANK
};

pub(super) const SYMFONY: Framework = Framework {
    name: "Symfony",
    language: "php",
    signs: &[
        Sign::Import("Symfony.Component.Routing"),
        Sign::Import("Symfony.Bundle.FrameworkBundle"),
    ],
    rules: &[
        &ATTRIBUTES,
        &RouteFiles,
        &NamedRoutes(&["generateUrl", "redirectToRoute"]),
        &Renders { signs: &[Sign::Word("twig")], calls: &[] },
        &Markup { endings: &[".twig"], callable: Callable::Unique },
        &Links(&[".twig"]),
    ],
    ..Framework::BLANK
};

fn is_route_file(path: &str) -> bool {
    let is_named = ["routes", "routing"].iter().any(|it| {
        paths::stem(path).starts_with(it) || paths::file_name(paths::folder(path)) == *it
    });
    (path.ends_with(".yaml") || path.ends_with(".yml")) && path.contains("config/") && is_named
}

fn entries(document: &Yaml) -> impl Iterator<Item = (&str, &Yaml)> {
    document
        .as_hash()
        .into_iter()
        .flatten()
        .filter_map(|(name, entry)| Some((name.as_str()?, entry)))
}

/// A `%parameter%` is not looked up.
fn text(value: &Yaml) -> Vec<String> {
    let segment = |it| if str::contains(it, '%') { HOLE } else { it };
    strings(value)
        .into_iter()
        .map(|it| it.split('/').map(segment).collect::<Vec<_>>().join("/"))
        .collect()
}

fn layers(entry: &Yaml) -> Vec<Layer> {
    let requirements = entries(&entry["requirements"]).filter_map(|(name, regex)| {
        Some(Constraint {
            parameter: name.to_owned(),
            regex: regex.as_str().filter(|it| !it.contains('%'))?.to_owned(),
        })
    });
    let name = entry["name_prefix"].as_str().unwrap_or_default().to_owned();
    let layer = Layer { name, constraints: requirements.collect(), ..Layer::default() };
    let mut prefixes = text(&entry["prefix"]);
    prefixes.extend(prefixes.is_empty().then(String::new));
    prefixes.into_iter().map(|prefix| Layer { prefix, ..layer.clone() }).collect()
}

/// The path of the file or the folder that an entry imports.
fn resource(db: &dyn Db, file: File, entry: &Yaml) -> Option<String> {
    let written = entry["resource"].as_str().or(entry["resource"]["path"].as_str())?;
    let project = file.path(db).split("config/").next()?.trim_end_matches("app/");
    match written.split(['*', '{']).next()? {
        "routing.controllers" | "attributes" => paths::join(project, "src"),
        relative => paths::join(paths::folder(file.path(db)), relative),
    }
}

/// What the imports add to the controllers below each path.
#[base_db::query]
fn imports(db: &dyn Db) -> Vec<(String, Vec<Layer>)> {
    let mut imports = Vec::new();
    for &file in base_db::text_files(db).iter().filter(|it| is_route_file(it.path(db))) {
        let document = yaml(db, file);
        imports.extend(
            entries(&document)
                .filter_map(|(_, entry)| Some((resource(db, file, entry)?, layers(entry)))),
        );
    }
    imports
}

#[base_db::query]
fn access_rules(db: &dyn Db) -> Vec<UrlGuard> {
    let mut rules = Vec::new();
    for &file in ["security.yaml", "security.yml"]
        .iter()
        .flat_map(|it| text_search::text_files_named(db, it))
    {
        for entry in yaml(db, file)["security"]["access_control"].as_vec().into_iter().flatten() {
            let mut roles =
                [&entry["roles"], &entry["role"], &entry["allow_if"]].map(strings).concat();
            roles.retain(|it| !["PUBLIC_ACCESS", "IS_AUTHENTICATED_ANONYMOUSLY"].contains(it));
            let mut rule =
                UrlGuard::new(file, roles.into_iter().map(|it| Guard::new(it, None)).collect());
            rule.methods =
                strings(&entry["methods"]).into_iter().filter_map(method_named).collect();
            if let Some(path) = entry["path"].as_str() {
                let pieces: Vec<_> = path
                    .split('%')
                    .enumerate()
                    .map(|(at, it)| if at % 2 == 0 { it } else { "[^/]+" })
                    .collect();
                let start = if path.starts_with('^') { "" } else { ".*" };
                rule.selectors.push("{url}".to_owned());
                rule.constraints.push(Constraint {
                    parameter: "url".into(),
                    regex: format!("{start}(?:{}).*", pieces.concat()),
                });
            }
            // It depends on who asks, too.
            if ["ip", "ips", "host", "route"].iter().any(|&it| !entry[it].is_badvalue()) {
                rule.exceptions.push(HOLE.to_owned());
            }
            rules.push(rule);
        }
    }
    rules
}

fn guarded(db: &dyn Db, file: File, mut endpoint: Endpoint) -> Endpoint {
    endpoint.outermost =
        UrlGuard::of_first(UrlGuard::nearest(db, access_rules(db), file), &endpoint);
    endpoint
}

fn complete(action: &Action<'_>, endpoint: Endpoint) -> Vec<Endpoint> {
    let (db, file) = (action.db, action.class.file);
    let importing = imports(db).iter().filter(|it| file.path(db).starts_with(&it.0));
    let plain = vec![Layer::default()];
    let layers = importing.max_by_key(|it| it.0.len()).map_or(&plain, |it| &it.1);
    let inside = |layer: &Layer| Endpoint {
        path: joined(&joined("", &layer.prefix), &endpoint.path),
        name: endpoint.name.as_ref().map(|own| format!("{}{own}", layer.name)),
        constraints: [&endpoint.constraints[..], &layer.constraints].concat(),
        ..endpoint.clone()
    };
    layers.iter().map(|it| guarded(db, file, inside(it))).collect()
}

struct RouteFiles;

impl Rule for RouteFiles {
    fn phase(&self) -> Phase {
        Phase::Routes
    }

    fn claims(&self, path: &str) -> bool {
        is_route_file(path)
    }

    fn reads_settings(&self) -> bool {
        true
    }

    fn file(&self, scan: &mut Scan<'_>) {
        let (db, file) = (scan.db, scan.file);
        let own = Router::Def(Def::root(file));
        for (name, entry) in entries(&yaml(db, file)) {
            if let Some(imported) = resource(db, file, entry)
                .filter(|it| is_route_file(it))
                .and_then(|it| text_search::file_at(db, &it))
            {
                layers(entry)
                    .into_iter()
                    .for_each(|it| scan.mount(own, it, Router::Def(Def::root(imported))));
            }
            let start = offset_of_key(db, file, name);
            let controller =
                entry["controller"].as_str().or(entry["defaults"]["_controller"].as_str());
            for path in text(&entry["path"]) {
                let endpoint = Endpoint {
                    methods: strings(&entry["methods"])
                        .into_iter()
                        .flat_map(|it| it.split('|'))
                        .filter_map(method_named)
                        .collect(),
                    handler: controller.and_then(|it| handler_named(db, it)),
                    name: Some(name.to_owned()),
                    constraints: layers(entry).swap_remove(0).constraints,
                    is_ordered: true,
                    ..scan.endpoint_at(file, TextRange { start, end: start }, path)
                };
                scan.route(own, guarded(db, file, endpoint));
            }
        }
    }
}

/// `App\Controller\Carts::show`.
fn handler_named(db: &dyn Db, controller: &str) -> Option<Def> {
    let (class, action) = controller.split_once("::").unwrap_or((controller, "__invoke"));
    let classes = hir_lite::definitions(db, Name::new(class.rsplit('\\').next()?)).iter();
    let shared = |it: &&Def| {
        it.file
            .path(db)
            .rsplit('/')
            .zip(class.rsplit('\\'))
            .skip(1)
            .take_while(|(a, b)| a == b)
            .count()
    };
    lineage::method(db, *classes.max_by_key(shared)?, action)
}
