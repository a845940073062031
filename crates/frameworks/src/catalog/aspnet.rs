//! ASP.NET Core: controllers, with attributes or by convention, and minimal APIs.

use base_db::{Db, File};
use hir_lite::sketch::Expr;
use hir_lite::wiring::{Guard, HOLE};
use hir_lite::{Def, EdgeKind, Flags, Visibility};

use crate::clue::Clue;
use crate::findings::{Endpoint, GuardScope, Target};
use crate::framework::Framework;
use crate::rules::{
    Action, Callable, Controllers, Custom, Does, Facet, Labels, Links, Markup, Renders, Routers,
    Style, UrlGuard, guards, methods_in,
};
use crate::scan::Scan;
use crate::sign::{Sign, calls};
use crate::table::joined;
use crate::text::manifests::project_of;
use crate::{lineage, templates};

const DEFAULT_ROUTE: &str = "{controller=Home}/{action=Index}/{id?}";
const AUTHORIZATIONS: [&str; 4] =
    ["Authorize", "RequireAuthorization", "AuthorizeFilter", "FallbackPolicy"];

#[rustfmt::skip]
const ROUTING: &[Sign] = &[
    Sign::Attribute("HttpGet"), Sign::Attribute("HttpPost"), Sign::Attribute("HttpPut"), Sign::Attribute("HttpPatch"),
    Sign::Attribute("HttpDelete"), Sign::Attribute("Route"), Sign::Ending("Controller.cs"), Sign::Name("Controller"),
];
#[rustfmt::skip]
const MAPPING: &[Sign] = &[
    Sign::Call("MapGet"), Sign::Call("MapPost"), Sign::Call("MapPut"), Sign::Call("MapPatch"), Sign::Call("MapDelete"),
    Sign::Call("MapMethods"), Sign::Call("MapGroup"), Sign::Call("UseEndpoints"), Sign::Name("WebApplication"),
    Sign::Name("IEndpointRouteBuilder"), Sign::Name("RouteGroupBuilder"),
];

pub(super) const ASP_NET: Framework = Framework {
    name: "ASP.NET Core",
    language: "csharp",
    signs: &[Sign::Import("Microsoft.AspNetCore"), Sign::Name("WebApplication")],
    rules: &[
        &Controllers {
            signs: ROUTING,
            is_controller,
            verb: ("Http", ""),
            paths: &["Route"],
            labels: Labels { path: &["template"], name: &["Name"], ..Labels::NONE },
            guards: &["Authorize", "AllowAnonymous", "ValidateAntiForgeryToken", "RequiredScope"],
            guard_lists: &["ServiceFilter", "TypeFilter"],
            absolute: &["/", "~/"],
            is_implied: |it| {
                it.visibility == Visibility::Public
                    && !it.flags.intersects(Flags::STATIC | Flags::OVERRIDE)
            },
            complete,
            ..Controllers::BLANK
        },
        &Routers {
            signs: MAPPING,
            applications: &[
                "CreateBuilder",
                "CreateSlimBuilder",
                "WebApplication",
                "IApplicationBuilder",
            ],
            parts: &["IEndpointRouteBuilder", "RouteGroupBuilder"],
            holders: &["endpoint"],
            verb_prefix: "Map",
            calls: &[
                ("Map", Does::Route),
                ("MapMethods", Does::Route),
                ("MapGroup", Does::Group),
                ("UseEndpoints", Does::Group),
                ("RequireAuthorization", Does::Set(Facet::Guard)),
                ("AddEndpointFilter", Does::Set(Facet::Guard)),
                ("UseMiddleware", Does::Set(Facet::Guard)),
                ("AllowAnonymous", Does::Set(Facet::Lifts("RequireAuthorization"))),
                ("WithName", Does::Set(Facet::Name)),
            ],
            scope: GuardScope::All,
            style: Style { is_chained: true, ..Style::PLAIN },
            amend: minimal,
            ..Routers::BLANK
        },
        &Renders {
            signs: &[Sign::Call("View"), Sign::Call("PartialView")],
            calls: &["View", "PartialView"],
        },
        &Custom {
            signs: &[Sign::Call("View")],
            call: default_view,
            clues: view_clues,
            ..Custom::USES
        },
        &Markup { endings: &[".cshtml", ".razor"], callable: Callable::Unique },
        &Links(&[".cshtml", ".razor"]),
    ],
    ..Framework::BLANK
};

fn is_controller(class: &Action<'_>) -> bool {
    lineage::derives_from(class.db, class.class, &["Controller", "ControllerBase"])
        || class.attribute(&["ApiController", "Route"]).is_some()
        || class.class.item(class.db).text.ends_with("Controller")
}

/// The patterns of `MapControllerRoute` and its like, in order.
#[base_db::query]
fn conventions(db: &dyn Db) -> Vec<(File, String)> {
    let pattern = |call: Expr<'_>| match call.name() {
        "MapDefaultControllerRoute" | "UseMvcWithDefaultRoute" => Some(DEFAULT_ROUTE.to_owned()),
        _ => call
            .option(&["pattern", "template"])
            .or(call.args().into_iter().rfind(|it| it.text().is_some()))?
            .text(),
    };
    let all = calls(
        db,
        &["MapDefaultControllerRoute", "UseMvcWithDefaultRoute", "MapControllerRoute", "MapRoute"],
    );
    all.into_iter()
        .filter_map(|it| Some((it.file(), pattern(it).filter(|it| it.contains("{controller"))?)))
        .collect()
}

/// What every controller is asked for.
#[base_db::query]
fn global_guards(db: &dyn Db) -> Vec<UrlGuard> {
    let mapping = calls(db, &["MapControllers", "MapDefaultControllerRoute", "MapControllerRoute"])
        .into_iter();
    let required =
        mapping.flat_map(Expr::calls_after).filter(|it| it.name() == "RequireAuthorization");
    let mut all: Vec<_> = required
        .chain(calls(db, &["AuthorizeFilter"]))
        .map(|it| UrlGuard::new(it.file(), vec![guards::of_call(it)]))
        .collect();
    let mut falling_back =
        base_db::by_path(db, hir_lite::sketch::files::with_name(db, "FallbackPolicy"));
    falling_back.retain(|&file| !hir_lite::is_test_file(db, file));
    all.extend(
        falling_back
            .into_iter()
            .map(|it| UrlGuard::new(it, vec![Guard::new("FallbackPolicy", None)])),
    );
    all
}

fn complete(action: &Action<'_>, mut endpoint: Endpoint) -> Vec<Endpoint> {
    let (db, file) = (action.db, action.class.file);
    let Some(handler) = endpoint.handler.filter(|_| action.attribute(&["NonAction"]).is_none())
    else {
        return Vec::new();
    };
    let stated = |name| action.attribute(&[name]).and_then(|it| it.arg(0)?.text());
    let values = [
        ("controller", Some(action.class.item(db).text.trim_end_matches("Controller").to_owned())),
        (
            "action",
            stated("ActionName")
                .or(Some(handler.item(db).text.trim_end_matches("Async").to_owned())),
        ),
        ("area", stated("Area")),
    ];
    endpoint
        .methods
        .extend(methods_in(action.attribute(&["AcceptVerbs"]).map(Expr::args).unwrap_or_default()));
    let project = project_of(db, file);
    let own = global_guards(db).iter().filter(|it| project_of(db, it.file) == project);
    endpoint.outermost = UrlGuard::of_all(own, &endpoint);
    lift_guards(&mut endpoint);
    if action.has_path {
        let filled = values.iter().fold(endpoint.path.clone(), |path, (token, value)| {
            path.replace(&format!("[{token}]"), value.as_deref().unwrap_or(HOLE))
        });
        let path = by_convention(&filled, &values).into_iter().next().unwrap_or(filled);
        return vec![Endpoint { path, ..endpoint }];
    }
    let nearest = conventions(db)
        .iter()
        .min_by_key(|it| hir_lite::paths::distance(file.path(db), it.0.path(db)));
    let mut patterns = conventions(db).iter().filter(|it| nearest.is_some_and(|own| own.0 == it.0));
    let fitting = patterns.find(|it| it.1.contains("{area") == values[2].1.is_some());
    let paths = match fitting {
        Some((_, pattern)) => by_convention(pattern, &values),
        None if endpoint.methods.is_empty() => Vec::new(),
        None => by_convention(&format!("{HOLE}/{{controller}}/{{action}}"), &values),
    };
    paths.into_iter().map(|path| Endpoint { path, ..endpoint.clone() }).collect()
}

/// A pattern with its controller and its action filled in, and then without those that are defaults.
fn by_convention(pattern: &str, values: &[(&str, Option<String>)]) -> Vec<String> {
    let mut segments = Vec::new();
    let mut needed = 0;
    for segment in pattern.split('/').filter(|it| !it.is_empty()) {
        let inside =
            segment.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or_default();
        let name = inside.split([':', '=']).next();
        let value = values.iter().find(|it| Some(it.0) == name).and_then(|it| it.1.as_deref());
        segments.push(value.unwrap_or(segment));
        let is_default = value.is_some_and(|it| {
            inside.split_once('=').is_some_and(|(_, default)| default.eq_ignore_ascii_case(it))
        });
        if !is_default && !inside.ends_with('?') {
            needed = segments.len();
        }
    }
    let mut paths = vec![joined("", &segments.join("/"))];
    let named = segments.iter().rposition(|it| !it.starts_with('{')).map_or(0, |it| it + 1);
    paths.extend((needed..named).map(|length| format!("/{}", segments[..length].join("/"))));
    paths
}

fn lift_guards(endpoint: &mut Endpoint) {
    if endpoint.guards.iter().any(|it| it.is_named("AllowAnonymous")) {
        endpoint.exemptions.extend(AUTHORIZATIONS.map(str::to_owned));
    }
}

/// `MapMethods` has its methods after its path, and a handler may have attributes.
fn minimal(
    scan: &mut Scan<'_>,
    call: Expr<'_>,
    target: Option<Expr<'_>>,
    mut endpoint: Endpoint,
) -> Vec<Endpoint> {
    if call.name() == "MapMethods" {
        endpoint.methods = methods_in(call.arg(1));
        endpoint.guards.retain(|it| {
            hir_lite::wiring::method_named(it.text.rsplit('.').next().unwrap_or_default()).is_none()
        });
    }
    let written = target.into_iter().flat_map(Expr::children).filter(|it| it.is_attribute());
    let named = endpoint.handler.into_iter().flat_map(|it| Expr::attributes_of(scan.db, it));
    let attributes =
        written.chain(named).filter(|it| ["Authorize", "AllowAnonymous"].contains(&it.name()));
    endpoint.guards.extend(attributes.map(guards::guard).collect::<Vec<_>>());
    lift_guards(&mut endpoint);
    vec![endpoint]
}

fn view_clues(db: &dyn Db, def: Def) -> Vec<Clue> {
    templates::stem_of(db, def).map(|action| Clue::Name(action.to_owned())).into_iter().collect()
}

/// `View()` without a name renders the view that is named after its action.
fn default_view(scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
    if call.name() != "View" || call.arg(0).is_some_and(|it| it.text().is_some()) {
        return None;
    }
    let action = call.owner();
    let name = format!(
        "{}/{}.cshtml",
        action.qualifiers().next()?.trim_end_matches("Controller"),
        action.text
    );
    for view in templates::named(scan.db, scan.file, &name) {
        scan.reach(call, Target::Def(EdgeKind::Template, Def::root(view)));
    }
    Some(())
}
