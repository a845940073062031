//! NestJS.

use base_db::{Db, File, by_path};
use hir_lite::sketch::{Expr, files};
use hir_lite::wiring::Guard;
use hir_lite::{Def, paths};

use crate::findings::Endpoint;
use crate::framework::Framework;
use crate::rules::{Action, Controllers, Labels, UrlGuard, guards, methods_in};
use crate::sign::{Sign, calls};
use crate::table::joined;

/// Modules inside one another.
const MAX_DEPTH: usize = 8;
/// Part of the name of a decorator that the documentation has a global guard let through.
const OPENERS: [&str; 5] = ["public", "anonymous", "skip", "noauth", "unprotected"];

pub(super) const NEST: Framework = Framework {
    name: "NestJS",
    language: "typescript",
    signs: &[Sign::Package("@nestjs/common")],
    rules: &[&Controllers {
        signs: &[Sign::Attribute("Controller")],
        is_controller: |class| class.attribute(&["Controller"]).is_some(),
        paths: &["Controller", "All", "Sse"],
        labels: Labels { path: &["path"], ..Labels::NONE },
        guards: &["SetMetadata"],
        guard_lists: &["UseGuards", "UseInterceptors", "UsePipes"],
        is_ordered: true,
        complete,
        ..Controllers::BLANK
    }],
    ..Framework::BLANK
};

/// What an application's start says.
#[derive(PartialEq, Eq)]
struct Start {
    file: File,
    prefix: String,
    /// The paths that do not get the prefix.
    exceptions: Vec<String>,
    /// What stands before a version, and the default ones. `None` unless versions are in the path.
    version: Option<(String, Vec<String>)>,
}

#[base_db::query]
fn starts(db: &dyn Db) -> Vec<Start> {
    let mut starts: Vec<Start> = Vec::new();
    for call in calls(db, &["setGlobalPrefix", "enableVersioning"]) {
        let file = call.file();
        if starts.last().is_none_or(|it| it.file != file) {
            starts.push(Start {
                file,
                prefix: String::new(),
                exceptions: Vec::new(),
                version: None,
            });
        }
        let Some(start) = starts.last_mut() else { continue };
        let option = |key| call.args().into_iter().find_map(|it| it.member(&[key]));
        if call.name() == "setGlobalPrefix" {
            start.prefix = call.arg(0).map(Expr::text_or_hole).unwrap_or_default();
            start.exceptions = selectors(option("exclude"));
        } else if option("type").is_none_or(|it| it.name() == "URI") {
            let mark =
                option("prefix").map_or(Some("v".to_owned()), Expr::text).unwrap_or_default();
            start.version = Some((mark, versions(option("defaultVersion"))));
        }
    }
    starts
}

/// `VERSION_NEUTRAL` is no text, and means none.
fn versions(written: Option<Expr<'_>>) -> Vec<String> {
    written
        .map(Expr::each)
        .unwrap_or_default()
        .into_iter()
        .map(|it| it.text().unwrap_or_default())
        .collect()
}

/// Paths, and `{ path, method }`s.
fn selectors<'s>(written: impl IntoIterator<Item = Expr<'s>>) -> Vec<String> {
    let paths = written
        .into_iter()
        .flat_map(Expr::each)
        .filter_map(|it| it.member(&["path"]).unwrap_or(it).text());
    paths.map(|it| joined("", &it.replace("(.*)", "*"))).collect()
}

/// The guards of `APP_GUARD` and `useGlobalGuards`, and the modules' middleware, each with the
/// controller that it is for, if it is for one.
#[base_db::query]
fn global_guards(db: &dyn Db) -> Vec<(UrlGuard, Option<Def>)> {
    let mut all = Vec::new();
    for call in calls(db, &["forRoutes"]) {
        let args_of = |name| call.chain().filter(move |it| it.name() == name).flat_map(Expr::args);
        let mut rule = UrlGuard::new(call.file(), guards::all(args_of("apply")));
        rule.exceptions = selectors(args_of("exclude"));
        for target in call.args().into_iter().flat_map(Expr::each) {
            let below = selectors([target]).into_iter().flat_map(|it| [joined(&it, "*"), it]);
            let methods = methods_in(target.member(&["method"]));
            let controller = target.definition().filter(|it| it.item(db).kind.is_type());
            all.push((
                UrlGuard { selectors: below.collect(), methods, ..rule.clone() },
                controller,
            ));
        }
    }
    let mut providing = by_path(db, files::with_name(db, "APP_GUARD"));
    providing.retain(|&file| !hir_lite::is_test_file(db, file));
    let maps =
        providing.into_iter().filter_map(|it| Expr::root(db, it)).flat_map(Expr::descendants);
    let providers = maps.filter(|it| {
        it.is_collection() && it.option(&["provide"]).is_some_and(|it| it.name() == "APP_GUARD")
    });
    let provided = providers.filter_map(|it| it.option(&["useClass", "useExisting", "useValue"]));
    for guard in provided.chain(calls(db, &["useGlobalGuards"]).into_iter().flat_map(Expr::args)) {
        all.push((
            UrlGuard::new(guard.file(), vec![Guard::new(guard.name(), guard.definition())]),
            None,
        ));
    }
    all
}

/// The controllers that `RouterModule.register` puts under a path.
#[base_db::query]
fn module_paths(db: &dyn Db) -> Vec<(Def, String)> {
    let mut paths = Vec::new();
    let importing = by_path(db, files::with_name(db, "RouterModule"));
    for call in
        importing.into_iter().filter_map(|it| Expr::root(db, it)).flat_map(Expr::descendants)
    {
        if call.is_call() && call.receiver().is_some_and(|it| it.name() == "RouterModule") {
            call.args().into_iter().for_each(|it| add_modules(it, "", MAX_DEPTH, &mut paths));
        }
    }
    paths
}

fn add_modules(list: Expr<'_>, prefix: &str, depth: usize, paths: &mut Vec<(Def, String)>) {
    for entry in list.each().into_iter().filter(|_| depth > 0) {
        let path =
            joined(prefix, &entry.member(&["path"]).map(Expr::text_or_hole).unwrap_or_default());
        let module = entry.member(&["module"]).unwrap_or(entry).definition();
        let attributes = module.into_iter().flat_map(|it| Expr::attributes_of(list.db(), it));
        let controllers =
            attributes.filter_map(|it| it.option(&["controllers"])).flat_map(Expr::each);
        paths.extend(controllers.filter_map(Expr::definition).map(|it| (it, path.clone())));
        entry
            .member(&["children"])
            .into_iter()
            .for_each(|it| add_modules(it, &path, depth - 1, paths));
    }
}

fn complete(action: &Action<'_>, mut endpoint: Endpoint) -> Vec<Endpoint> {
    let (db, file) = (action.db, action.class.file);
    if let Some((_, prefix)) = module_paths(db).iter().find(|it| it.0 == action.class) {
        endpoint.path = joined(prefix, &endpoint.path);
    }
    let rules: Vec<_> = global_guards(db)
        .iter()
        .filter(|it| it.1.is_none_or(|it| it == action.class))
        .map(|it| it.0.clone())
        .collect();
    endpoint.outermost = UrlGuard::of_all(UrlGuard::nearest(db, &rules, file), &endpoint);
    lift_guards(action, &mut endpoint);
    let Some(start) =
        starts(db).iter().min_by_key(|it| paths::distance(file.path(db), it.file.path(db)))
    else {
        return vec![endpoint];
    };
    let is_excepted =
        start.exceptions.iter().any(|it| hir_lite::wiring::covers(it, &[], &endpoint.path));
    let prefix = joined("", if is_excepted { "" } else { &start.prefix });
    let stated = action
        .attribute(&["Version"])
        .and_then(|it| it.arg(0))
        .or_else(|| action.attribute(&["Controller"])?.option(&["version"]));
    let mut prefixes = Vec::new();
    if let Some((mark, default)) = &start.version {
        let own = if stated.is_some() { &versions(stated) } else { default };
        prefixes.extend(own.iter().map(|it| {
            if it.is_empty() { prefix.clone() } else { joined(&prefix, &format!("{mark}{it}")) }
        }));
    }
    prefixes.extend(prefixes.is_empty().then_some(prefix));
    let path = endpoint.path.trim_end_matches('/');
    prefixes.iter().map(|it| Endpoint { path: joined(it, path), ..endpoint.clone() }).collect()
}

/// A guard that reads the metadata of `@Public()` lets its routes through.
fn lift_guards(action: &Action<'_>, endpoint: &mut Endpoint) {
    let db = action.db;
    for attribute in action.attributes().filter(|it| it.expr.name() == "SetMetadata") {
        let name = attribute.written.name().to_lowercase();
        let Some(key) = attribute
            .expr
            .arg(0)
            .and_then(Expr::text)
            .filter(|_| OPENERS.iter().any(|it| name.contains(it)))
        else {
            continue;
        };
        let reads_key = |guard: &&Guard| {
            let code = guard.def.into_iter().flat_map(|it| Expr::within(db, it));
            code.filter(|it| it.is_call() && it.name().starts_with("get"))
                .any(|it| it.arg(0).and_then(Expr::text).as_ref() == Some(&key))
        };
        let lifted = endpoint.outermost.iter().chain(&endpoint.guards).filter(reads_key);
        endpoint.exemptions.extend(lifted.map(|it| it.text.clone()).collect::<Vec<_>>());
    }
}
