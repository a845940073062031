//! What Spring Security's filter chains and Spring's interceptors ask of a URL.

use base_db::{Db, File};
use hir_lite::Def;
use hir_lite::sketch::Expr;
use hir_lite::wiring::{Guard, HOLE};

use crate::findings::Endpoint;
use crate::rules::{UrlGuard, guards, methods_in};
use crate::sign::calls;

#[rustfmt::skip]
const MATCHERS: [&str; 7] =
    ["requestMatchers", "antMatchers", "mvcMatchers", "pathMatchers", "anyRequest", "anyExchange", "authorize"];
const SCOPES: [&str; 3] = ["securityMatcher", "antMatcher", "mvcMatcher"];
const FILTERS: [&str; 3] = ["addFilterBefore", "addFilterAfter", "addFilterAt"];

#[derive(PartialEq, Eq)]
struct Chain {
    /// The function that builds it.
    builder: Def,
    /// The URLs that it is for, and its own filters.
    scope: UrlGuard,
    rules: Vec<UrlGuard>,
}

pub(super) fn guards_of(db: &dyn Db, file: File, endpoint: &Endpoint) -> Vec<Guard> {
    let scopes: Vec<_> = chains(db).iter().map(|it| it.scope.clone()).collect();
    let near = UrlGuard::nearest(db, &scopes, file);
    let mut fitting: Vec<_> = chains(db)
        .iter()
        .filter(|it| near.contains(&&it.scope) && it.scope.covers(endpoint) != Some(false))
        .collect();
    // One that names its URLs comes before one for all, or it could not be reached.
    if fitting
        .iter()
        .any(|it| !it.scope.selectors.is_empty() && it.scope.covers(endpoint) == Some(true))
    {
        fitting.retain(|it| !it.scope.selectors.is_empty());
    }
    let mut guards = Vec::new();
    for chain in &fitting {
        let own =
            chain.scope.guards.iter().cloned().chain(UrlGuard::of_first(&chain.rules, endpoint));
        guards.extend(own.map(|it| if fitting.len() > 1 { it.doubted() } else { it }));
    }
    for exception in UrlGuard::nearest(db, ignored(db), file) {
        match exception.covers(endpoint) {
            Some(true) => guards.clear(),
            Some(false) => {}
            None => guards.iter_mut().for_each(|it| it.is_certain = false),
        }
    }
    guards.extend(UrlGuard::of_all(UrlGuard::nearest(db, interceptors(db), file), endpoint));
    guards
}

#[base_db::query]
fn chains(db: &dyn Db) -> Vec<Chain> {
    let mut chains: Vec<Chain> = Vec::new();
    for matcher in security_calls(db, &MATCHERS).filter(|&it| !is_ignored(it)) {
        let Some(rule) = rule_of(matcher) else { continue };
        let builder = matcher.owner().def();
        match chains.last_mut().filter(|it| it.builder == builder) {
            Some(chain) => chain.rules.push(rule),
            None => chains.push(Chain { builder, scope: scope_of(db, builder), rules: vec![rule] }),
        }
    }
    chains
}

/// The URLs that no chain sees.
#[base_db::query]
fn ignored(db: &dyn Db) -> Vec<UrlGuard> {
    let matchers = security_calls(db, &MATCHERS).filter(|&it| is_ignored(it));
    matchers.map(|it| selecting(it.file(), it.args(), Vec::new())).collect()
}

fn is_ignored(matcher: Expr<'_>) -> bool {
    matcher.chain().any(|it| it.name() == "ignoring")
}

fn security_calls<'db>(
    db: &'db dyn Db,
    names: &[&str],
) -> impl Iterator<Item = Expr<'db>> + use<'db> {
    let imports = |file| hir_lite::sketch::files::imports(db, file, "org.springframework.security");
    calls(db, names).into_iter().filter(move |call| imports(call.file()))
}

fn scope_of(db: &dyn Db, builder: Def) -> UrlGuard {
    let own = |names: &'static [&str]| {
        Expr::within(db, builder).filter(|it| it.is_call() && names.contains(&it.name()))
    };
    let filters = guards::all(own(&FILTERS).filter_map(|it| it.arg(0)));
    // As an argument, `antMatcher(..)` belongs to a rule.
    let is_argument = |scope: &Expr<'_>| scope.parent().is_some_and(|it| it.args().contains(scope));
    let scopes = own(&SCOPES).filter(|it| !is_argument(it));
    selecting(builder.file, scopes.flat_map(Expr::args).collect(), filters)
}

fn rule_of(matcher: Expr<'_>) -> Option<UrlGuard> {
    let mut args = matcher.args();
    let decision = match matcher.name() {
        "authorize" => matcher.arg(1).and(args.pop())?,
        _ => matcher.calls_after().next()?,
    };
    args.retain(|it| it.name() != "anyRequest");
    let guards = match decision.name() {
        "permitAll" | "anonymous" => Vec::new(),
        _ if decision.is_call() => vec![guards::of_call(decision)],
        _ => vec![guards::guard(decision)],
    };
    Some(selecting(matcher.file(), args, guards))
}

/// From patterns and methods, which may be inside the calls that make matchers.
fn selecting(file: File, args: Vec<Expr<'_>>, guards: Vec<Guard>) -> UrlGuard {
    let mut rule = UrlGuard::new(file, guards);
    for arg in args.into_iter().flat_map(Expr::each) {
        let is_matcher = arg.is_call()
            && arg.text().is_none()
            && !arg.args().is_empty()
            && !arg.name().starts_with("to")
            && !arg.name().to_lowercase().starts_with("regex");
        for part in if is_matcher { arg.args() } else { vec![arg] } {
            match (&methods_in([part])[..], part.text()) {
                (&[method], _) => rule.methods.push(method),
                (_, Some(pattern)) => rule.selectors.push(pattern),
                // These are a library's own URLs, which no controller has.
                _ if part.chain().any(|it| {
                    ["EndpointRequest", "PathRequest", "DispatcherType"].contains(&it.name())
                }) =>
                {
                    rule.selectors.push("/actuator/**".to_owned())
                }
                _ => rule.selectors.push(HOLE.to_owned()),
            }
        }
    }
    rule
}

#[base_db::query]
fn interceptors(db: &dyn Db) -> Vec<UrlGuard> {
    let rule = |call: Expr<'_>| {
        let patterns = |name| {
            let calls = call.calls_after().filter(|it| it.name() == name);
            calls.flat_map(Expr::args).flat_map(Expr::each).map(Expr::text_or_hole).collect()
        };
        let (selectors, exceptions) =
            (patterns("addPathPatterns"), patterns("excludePathPatterns"));
        UrlGuard { selectors, exceptions, ..UrlGuard::new(call.file(), guards::all(call.arg(0))) }
    };
    let is_springs = |it: &Expr<'_>| {
        hir_lite::sketch::files::imports(db, it.file(), "org.springframework.web.servlet")
    };
    calls(db, &["addInterceptor"]).into_iter().filter(is_springs).map(rule).collect()
}
