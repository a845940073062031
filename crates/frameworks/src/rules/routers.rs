//! Routes that are added by calls: `router.get("/items", list)`, in groups and under mounts.

use hir_lite::Kind;
use hir_lite::wiring::{HOLE, method_named};

use super::handlers::{add_route, guard, guards, handler, member};
use crate::scan::{Phase, Router, Rule, Says, Scan};
use crate::source::{Bound, Expr};

/// How many names and calls are followed to the router that they stand for.
const MAX_STEPS: usize = 400;
const PREFIX_OPTIONS: [&str; 3] = ["prefix", "url_prefix", "path"];
const GUARD_OPTIONS: [&str; 4] = ["dependencies", "middleware", "preHandler", "onRequest"];

/// The names of a framework's calls. `get`, `GET` and the like are always routes.
pub(crate) struct Routers {
    pub(crate) marks: &'static [&'static str],
    /// Makes a router, perhaps with a `prefix` option.
    pub(crate) creates: &'static [&'static str],
    /// Part of the type or the name of a parameter that holds one.
    pub(crate) parameters: &'static [&'static str],
    /// Adds a route whose methods are said some other way, or not at all.
    pub(crate) routes: &'static [&'static str],
    /// Gives a router inside this one, or passes it to a function.
    pub(crate) groups: &'static [&'static str],
    /// Puts another router inside this one.
    pub(crate) mounts: &'static [&'static str],
    pub(crate) guards: &'static [&'static str],
    pub(crate) scoping: Scoping,
    /// Whether a route's guards follow its handler.
    pub(crate) is_handler_first: bool,
}

/// What a guard applies to, and so what a chain of calls is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scoping {
    /// The routes that are added after it.
    Later,
    /// All routes of its router.
    All,
    /// The route that the call before it added, or else all of its router.
    Chained,
    /// As `Chained`, and a call without a router of its own belongs to the block that it is in.
    Blocks,
}

impl Routers {
    pub(crate) const BLANK: Routers = Routers {
        marks: &[],
        creates: &[],
        parameters: &[],
        routes: &[],
        groups: &[],
        mounts: &[],
        guards: &[],
        scoping: Scoping::Later,
        is_handler_first: false,
    };

    /// The router that a call is made on.
    pub(crate) fn router_under(&self, scan: &mut Scan<'_>, call: Expr<'_>) -> Router {
        self.under(scan, call, MAX_STEPS)
    }

    pub(crate) fn router_of(&self, scan: &mut Scan<'_>, expr: Expr<'_>) -> Router {
        self.of(scan, expr, MAX_STEPS)
    }

    fn under(&self, scan: &mut Scan<'_>, call: Expr<'_>, steps: usize) -> Router {
        match call.receiver() {
            Some(receiver) if !self.is_facade(receiver) => self.of(scan, receiver, steps),
            _ => match self.enclosing_group(call) {
                Some(group) => scan.local(group),
                None => Router::Def(call.owner().def()),
            },
        }
    }

    fn of(&self, scan: &mut Scan<'_>, expr: Expr<'_>, steps: usize) -> Router {
        let Some(steps) = steps.checked_sub(1) else { return scan.local(expr) };
        if expr.is_function() || self.is_group(expr) {
            return scan.local(expr);
        }
        if expr.name() == "require" && expr.is_call() {
            return expr.imported().map_or_else(|| scan.local(expr), Router::Def);
        }
        if expr.is_call() && !self.is_creation(expr) {
            let is_chained =
                expr.receiver().is_some_and(|it| it.is_call() || self.is_known(it, steps));
            return match expr.definition() {
                Some(def) if !is_chained => Router::Def(def),
                _ if expr.receiver().is_some() => self.under(scan, expr, steps),
                _ => self.created(scan, expr),
            };
        }
        match expr.bounds().next() {
            _ if expr.is_call() => self.created(scan, expr),
            Some(Bound::Value(value)) => self.of(scan, value, steps),
            Some(Bound::Parameter { function, .. }) => match function.call_of_block() {
                Some(call) if self.is_group(call) => scan.local(call),
                Some(call) if self.mounts.contains(&call.name()) => scan.local(function),
                _ => Router::Def(function.owner().def()),
            },
            None => Router::Def(expr.definition().unwrap_or_else(|| expr.owner().def())),
        }
    }

    /// Other files know a router by the variable that holds it.
    fn created(&self, scan: &mut Scan<'_>, call: Expr<'_>) -> Router {
        let owner = call.owner();
        if owner.kind.is_value() { Router::Def(owner.def()) } else { scan.local(call) }
    }

    fn is_creation(&self, call: Expr<'_>) -> bool {
        let name = match (call.name(), call.receiver()) {
            ("new" | "New" | "default" | "Default", Some(ty)) => ty.name(),
            (name, _) => name,
        };
        call.is_call() && self.creates.contains(&name)
    }

    /// Whether it is surely a router, and not some other thing with a `get`.
    fn is_known(&self, expr: Expr<'_>, steps: usize) -> bool {
        let Some(steps) = steps.checked_sub(1) else { return false };
        if expr.is_call() {
            let is_on_one = expr.receiver().is_some_and(|it| self.is_known(it, steps));
            return self.is_creation(expr) || self.is_group(expr) || is_on_one;
        }
        match expr.bounds().next() {
            Some(Bound::Value(value)) => self.is_known(value, steps),
            Some(Bound::Parameter { declaration, function }) => {
                self.parameters.iter().any(|part| declaration.code().contains(part))
                    || function.call_of_block().is_some_and(|call| self.is_group(call))
            }
            None => self.is_facade(expr),
        }
    }

    fn is_facade(&self, expr: Expr<'_>) -> bool {
        self.scoping == Scoping::Blocks && !expr.is_call() && self.creates.contains(&expr.name())
    }

    fn is_group(&self, call: Expr<'_>) -> bool {
        let has_handler = || {
            let is_route_too =
                self.routes.contains(&call.name()) || self.mounts.contains(&call.name());
            is_route_too && call.args().len() > 1
        };
        call.is_call()
            && self.groups.contains(&call.name())
            && !has_handler()
            && self.route_before(call).is_none()
    }

    fn enclosing_group<'s>(&self, call: Expr<'s>) -> Option<Expr<'s>> {
        let blocks = call.ancestors().filter(|outer| outer.is_function());
        blocks.filter_map(Expr::call_of_block).find(|&outer| self.is_group(outer))
    }

    /// The route that a chained call is about.
    fn route_before<'s>(&self, call: Expr<'s>) -> Option<Expr<'s>> {
        let is_chained = matches!(self.scoping, Scoping::Chained | Scoping::Blocks);
        call.chain()
            .skip(1)
            .take_while(|_| is_chained)
            .find(|&it| it.is_call() && self.is_route(it))
    }

    fn is_route(&self, call: Expr<'_>) -> bool {
        verb(call).is_some() || self.routes.contains(&call.name())
    }

    fn add_group(&self, scan: &mut Scan<'_>, call: Expr<'_>) {
        let child = scan.local(call);
        // A group that is made on no router is mounted by whatever it is passed to.
        let is_free =
            self.scoping != Scoping::Blocks && call.receiver().is_none_or(|it| it.code() == "web");
        if is_free {
            return scan
                .say(child, Says::Prefix(call.arg(0).map(Expr::text_or_hole).unwrap_or_default()));
        }
        let parent = self.router_under(scan, call);
        let mut args = call.args();
        args.retain(|arg| !arg.is_function());
        let is_guard = self.guards.contains(&call.name());
        let has_path = |first: &Expr<'_>| !is_guard && !first.is_collection() && !first.is_call();
        let path = args.first().copied().filter(has_path);
        let prefix = call.option(&PREFIX_OPTIONS).or(path).map(Expr::text_or_hole);
        let is_descriptive =
            ["name", "as", "controller", "domain", "namespace"].contains(&call.name());
        if is_descriptive {
            return scan.mount(parent, String::new(), child);
        }
        let own = args.into_iter().skip(path.is_some().into()).chain(call.option(&GUARD_OPTIONS));
        scan.say(
            parent,
            Says::Mount { child, prefix: prefix.unwrap_or_default(), guards: guards(own) },
        );
    }

    fn add_mount(&self, scan: &mut Scan<'_>, call: Expr<'_>) {
        let (paths, mut others): (Vec<_>, Vec<_>) =
            call.args().into_iter().partition(|&it| is_path(it));
        others.retain(|it| !it.is_collection());
        let Some(last) = others.pop() else { return };
        // Before a router, a name that is no function is a prefix that cannot be worked out.
        let computed = others
            .first()
            .copied()
            .filter(|&it| paths.is_empty() && !it.is_call() && handler(it).is_none());
        let path = call.option(&PREFIX_OPTIONS).or(paths.first().copied()).or(computed);
        // `users.routes()` stands for `users`.
        let last = last
            .receiver()
            .filter(|_| last.is_call() && ["routes", "middleware"].contains(&last.name()))
            .unwrap_or(last);
        let (parent, child) = (self.router_under(scan, call), self.router_of(scan, last));
        let own = others
            .into_iter()
            .filter(|&it| Some(it) != computed)
            .chain(call.option(&GUARD_OPTIONS));
        let (prefix, guards) = (path.map(Expr::text_or_hole).unwrap_or_default(), guards(own));
        scan.say(parent, Says::Mount { child, prefix, guards });
    }

    fn add_guards(&self, scan: &mut Scan<'_>, call: Expr<'_>) {
        let is_mount_too = self.mounts.contains(&call.name());
        let mut args = call.args();
        let path = args.first().copied().filter(|&it| is_path(it));
        let may_mount = |last: &Expr<'_>| {
            let is_function =
                last.definition().is_some_and(|it| it.item(scan.db).kind.is_callable());
            is_mount_too
                && !last.is_function()
                && (self.is_known(*last, MAX_STEPS) || (path.is_some() && !is_function))
        };
        if args.last().is_some_and(may_mount) {
            return;
        }
        if args.is_empty() {
            args.push(call);
        }
        let (router, prefix) =
            (self.router_under(scan, call), path.and_then(Expr::text).unwrap_or_default());
        for guard in guards(args.into_iter().skip(path.is_some().into())) {
            scan.say(
                router,
                Says::Guard {
                    guard,
                    prefix: prefix.clone(),
                    only_later: self.scoping == Scoping::Later,
                },
            );
        }
    }

    fn add_routes(&self, scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
        let mut args = call.args();
        args.extend(call.block().filter(|block| args.last() != Some(block)));
        let mut methods: Vec<_> = verb(call).into_iter().collect();
        if methods.is_empty() && args.len() > 2 {
            methods = methods_in([args[0]]);
            args.drain(..usize::from(!methods.is_empty()));
        }
        methods.extend(methods_in(call.option(&["methods", "method"])));
        let chained = call.calls_after().filter(|it| it.name() == "Methods");
        methods.extend(methods_in(chained.flat_map(Expr::args)));

        if self.is_handler_first && args.len() > 2 {
            args[1..].rotate_left(1);
        }
        let target = match call.is_attribute() {
            true => None,
            false => Some(
                call.option(&["view_func", "endpoint", "handler"])
                    .filter(|it| !it.is_string())
                    .or_else(|| args.pop())?,
            ),
        };
        // After `route("/a")`, the path is said already.
        let is_placed = call.chain().skip(1).any(|it| it.name() == "route" && self.is_group(it))
            && args.first().is_none_or(|first| first.text().is_none());
        let written =
            call.option(&["path", "url", "rule"]).or(args.first().copied()).filter(|_| !is_placed);
        let mut path = written.map(Expr::text_or_hole).unwrap_or_default();
        if let Some((method, rest)) = path.split_once(' ') {
            methods.extend(method_named(method));
            path = rest.to_owned();
        }
        let is_known = match call.receiver() {
            Some(receiver) => self.is_known(receiver, MAX_STEPS),
            None => {
                self.scoping == Scoping::Blocks
                    && target?.is_function()
                    && (path.starts_with('/') || self.enclosing_group(call).is_some())
            }
        };
        let is_function = |it: Expr<'_>| {
            it.is_function()
                || it.definition().is_some_and(|def| def.item(scan.db).kind.is_callable())
        };
        let looks_like_one = match target {
            None => path.starts_with('/') || path.is_empty() || self.routes.contains(&call.name()),
            Some(target) => path.starts_with('/') && is_function(target) && !target.is_call(),
        };
        // `app.get("port")` reads a setting.
        let has_path = written.is_some()
            || call.receiver().is_none_or(|it| it.chain().any(|it| self.is_group(it)));
        if !(is_known || looks_like_one)
            || !has_path
            || (target.is_some_and(Expr::is_string) && written.is_none())
        {
            return None;
        }

        let router = self.router_under(scan, call);
        // A function that has a name is shown as the handler, and any other as part of the route.
        let named = target.filter(|&it| it.is_function() && handler(it).is_some());
        let end = named.map_or(call.range().end, |function| function.range().start);
        let registration = hir_lite::TextRange { start: call.offset(), end };
        let mut endpoint = scan.endpoint(registration, path);
        let listed = args.into_iter().skip(usize::from(!is_placed)).filter(|_| target.is_some());
        endpoint.guards = guards(listed.chain(call.option(&GUARD_OPTIONS)));
        for later in call
            .calls_after()
            .take_while(|_| self.scoping != Scoping::Later && self.scoping != Scoping::All)
        {
            if self.guards.contains(&later.name()) {
                endpoint.guards.extend(if later.args().is_empty() {
                    vec![guard(later)]
                } else {
                    guards(later.args())
                });
            } else if ["name", "Name", "WithName"].contains(&later.name()) {
                endpoint.name =
                    later.arg(0).and_then(Expr::text).map(|name| self.name_prefix(call) + &name);
            }
        }
        let Some(target) = target else {
            let decorated = call.owner();
            let variable = call.receiver().map(|it| it.value()).and_then(|it| it.arg(0)?.text());
            endpoint.name = Some(
                variable
                    .map_or(decorated.text.to_string(), |it| format!("{it}.{}", decorated.text)),
            );
            endpoint.handler = Some(decorated.def());
            methods.extend((methods.is_empty() && decorated.kind != Kind::Class).then_some("GET"));
            add_route(scan, router, endpoint, &methods);
            return Some(());
        };
        // `get(list).post(create)`, `get().to(list)`.
        let by_method: Vec<_> = target
            .chain()
            .filter(|it| it.is_call() && methods.is_empty())
            .filter_map(|it| Some((verb(it)?, it)))
            .collect();
        for &(method, own) in by_method.iter().rev() {
            let sent =
                own.arg(0).or_else(|| own.calls_after().find(|it| it.name() == "to")?.arg(0));
            add_route(
                scan,
                router,
                crate::scan::Endpoint { handler: sent.and_then(handler), ..endpoint.clone() },
                &[method],
            );
        }
        if by_method.is_empty() {
            endpoint.handler =
                if target.is_string() { self.action(scan, call, target) } else { handler(target) };
            add_route(scan, router, endpoint, &methods);
        }
        Some(())
    }

    /// The calls that made the groups around a route, the innermost first.
    fn group_calls<'s>(&self, call: Expr<'s>) -> impl Iterator<Item = Expr<'s>> {
        let groups =
            std::iter::successors(self.enclosing_group(call), |&group| self.enclosing_group(group));
        groups.flat_map(Expr::chain).filter(|it| it.is_call())
    }

    fn name_prefix(&self, call: Expr<'_>) -> String {
        let prefix = |group: Expr<'_>| {
            group
                .option(&["as"])
                .or(group.arg(0).filter(|_| ["name", "as"].contains(&group.name())))?
                .text()
        };
        self.group_calls(call).filter_map(prefix).fold(String::new(), |inner, outer| outer + &inner)
    }

    /// `'CartController@show'`, or `'show'` in a group that names the controller.
    fn action(&self, scan: &Scan<'_>, call: Expr<'_>, target: Expr<'_>) -> Option<hir_lite::Def> {
        let text = target.text()?;
        let Some((class, action)) = text.split_once('@') else {
            let controller = self.group_calls(call).find(|it| it.name() == "controller")?;
            return member(scan.db, handler(controller.arg(0)?)?, &text);
        };
        let mut classes =
            hir_lite::definitions(scan.db, hir_lite::Name::new(class.rsplit('\\').next()?))
                .to_vec();
        classes.sort_by_key(|def| !def.file.path(scan.db).contains(&class.replace('\\', "/")));
        classes.into_iter().find_map(|class| member(scan.db, class, action))
    }

    /// A function that is given a router adds its routes there.
    fn add_passing(&self, scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
        let passed = call
            .args()
            .into_iter()
            .find(|&arg| (!arg.is_call() || self.is_group(arg)) && self.is_known(arg, MAX_STEPS));
        let is_extension = call.receiver().is_some_and(|it| self.is_known(it, MAX_STEPS))
            || (call.receiver().is_none()
                && self.scoping == Scoping::Blocks
                && self.enclosing_group(call).is_some());
        if passed.is_none() && !is_extension {
            return None;
        }
        let child = Router::Def(call.definition()?);
        let parent = match passed {
            Some(arg) => self.router_of(scan, arg),
            None => self.router_under(scan, call),
        };
        scan.mount(parent, String::new(), child);
        Some(())
    }

    fn add_creation(&self, scan: &mut Scan<'_>, call: Expr<'_>) {
        let router = self.created(scan, call);
        if let Some(prefix) = call.option(&PREFIX_OPTIONS) {
            scan.say(router, Says::Prefix(prefix.text_or_hole()));
        }
        for guard in guards(call.option(&GUARD_OPTIONS)) {
            scan.say(router, Says::Guard { guard, prefix: String::new(), only_later: false });
        }
        // An extension is made around the router that it adds to: `Api(blueprint)`.
        if let Some(inner) = call.arg(0).filter(|&it| !it.is_call() && self.is_known(it, MAX_STEPS))
        {
            let parent = self.router_of(scan, inner);
            scan.mount(parent, String::new(), router);
        }
    }
}

impl Rule for Routers {
    fn phase(&self) -> Phase {
        Phase::Routes
    }

    fn marks(&self) -> &'static [&'static str] {
        self.marks
    }

    fn call(&self, scan: &mut Scan<'_>, call: Expr<'_>) {
        let name = call.name();
        if self.is_creation(call) {
            return self.add_creation(scan, call);
        }
        if self.is_group(call) {
            return self.add_group(scan, call);
        }
        if self.route_before(call).is_some()
            || (self.is_route(call) && self.add_routes(scan, call).is_some())
        {
            return;
        }
        if self.guards.contains(&name) {
            self.add_guards(scan, call);
        }
        if self.mounts.contains(&name) {
            self.add_mount(scan, call);
        } else if !self.guards.contains(&name) {
            self.add_passing(scan, call);
        }
    }
}

/// The method that a call is named after: `get`, `GET`, `MapGet`.
fn verb(call: Expr<'_>) -> Option<&'static str> {
    method_named(call.name().strip_prefix("Map").unwrap_or(call.name()))
}

/// Those that strings or constants such as `http.MethodPost` name.
pub(super) fn methods_in<'s>(exprs: impl IntoIterator<Item = Expr<'s>>) -> Vec<&'static str> {
    let method = |expr: Expr<'_>| match expr.text() {
        Some(text) => method_named(&text),
        None => method_named(expr.name().trim_start_matches("Method")),
    };
    exprs.into_iter().flat_map(Expr::each).filter_map(method).collect()
}

fn is_path(expr: Expr<'_>) -> bool {
    expr.text().is_some_and(|text| {
        text.is_empty() || text.starts_with(['/', '*']) || text.starts_with(HOLE)
    })
}
