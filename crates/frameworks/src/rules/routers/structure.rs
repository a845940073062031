//! What makes routers, puts them inside one another and guards them.

use hir_lite::sketch::{Expr, Form, files};
use hir_lite::wiring::{Constraint, Guard, HOLE};
use hir_lite::{Def, Flags, ItemRef, Kind, Name};

use super::{Does, Facet, Routers, is_path};
use crate::findings::{GuardScope, Layer, Router, Says};
use crate::rules::{guards, methods_in};
use crate::scan::Scan;

impl Routers {
    pub(super) fn add_creation(&self, scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
        let router = self.router_of(scan, call)?;
        scan.say(router, Says::Layer(self.labelled_layer(call)));
        if let Some(Does::Custom(read)) = self.does(call) {
            read(self, scan, call);
        }
        Some(())
    }

    /// What the labelled arguments of a call say.
    pub(crate) fn labelled_layer(&self, call: Expr<'_>) -> Layer {
        let text = |labels| Routers::labelled(call, labels).map(Expr::text_or_hole);
        Layer {
            prefix: text(self.labels.prefix).unwrap_or_default(),
            guards: guards::all(Routers::labelled(call, self.labels.guards)),
            ..Layer::default()
        }
    }

    pub(super) fn add_group(&self, scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
        let child = self.router_of(scan, call)?;
        let mut args = call.args();
        let body = args.pop_if(|it| it.function().is_some() && self.is_body(*it, call));
        let mut layer = self.labelled_layer(call);
        let mut prefixes = vec![layer.prefix.clone()];
        if let Some(Does::Refine(facet)) = self.does(call) {
            self.refine(&mut layer, call, facet);
            prefixes = vec![layer.prefix.clone()];
        } else {
            if args.first().is_some_and(|it| !it.is_function()) && self.labels.prefix.is_empty() {
                prefixes = args.remove(0).each().into_iter().map(Expr::text_or_hole).collect();
            }
            layer.name = call.option(self.labels.name).and_then(Expr::text).unwrap_or_default();
            layer.methods = methods_in(args.first().copied().filter(|_| self.style.has_blocks));
            layer.guards.extend(guards::all(args.into_iter().filter(|_| !self.style.has_blocks)));
        }
        let parent = self.traced_under(scan, call).map(|it| it.router);
        for prefix in prefixes {
            let layer = Layer { prefix, ..layer.clone() };
            match parent {
                Some(parent) => scan.mount(parent, layer, child),
                None => scan.say(child, Says::Layer(layer)),
            }
        }
        if parent.is_none() {
            scan.say(child, Says::NeedsMount);
        }
        if let Some(function) = body.filter(|it| !it.is_function()).and_then(Expr::function) {
            let taken = self.router_taken_by(scan, function);
            scan.mount(child, Layer::default(), taken);
        }
        Some(())
    }

    /// Whether the last argument of a group is given the group, and is no guard.
    fn is_body(&self, arg: Expr<'_>, group: Expr<'_>) -> bool {
        let takes_router = |it: Expr<'_>| {
            it.parameters().last().and_then(Expr::held).is_none_or(|ty| self.may_be_router(ty))
        };
        !arg.is_call()
            && !matches!(self.does(group), Some(Does::Refine(_)))
            && (self.style.has_blocks || arg.function().is_some_and(takes_router))
    }

    /// The router of a function's first parameter.
    pub(crate) fn router_taken_by(&self, scan: &mut Scan<'_>, function: Expr<'_>) -> Router {
        let is_method = function.owner().kind == Kind::Method;
        let own = function.parameters().count().saturating_sub(function.owner().params.len());
        match function.parameters().nth(if is_method && function.defined().is_some() {
            own.min(1)
        } else {
            0
        }) {
            Some(parameter) => scan.router_at(parameter),
            None => scan.router_of_function(function),
        }
    }

    pub(crate) fn refine(&self, layer: &mut Layer, call: Expr<'_>, facet: Facet) {
        let mut args = call.args();
        args.retain(|&it| Some(it) != call.block() || !self.style.has_blocks);
        let text = || args.first().map(|it| it.text_or_hole()).unwrap_or_default();
        match facet {
            Facet::Prefix | Facet::Subtree => layer.prefix = text(),
            Facet::Name => layer.name = text(),
            Facet::Methods => layer.methods = methods_in(args),
            Facet::Guards | Facet::FirstGuards if !args.is_empty() => {
                layer.guards.extend(guards::all(args))
            }
            Facet::Guard | Facet::Guards | Facet::FirstGuards => {
                layer.guards.push(guards::of_call(call))
            }
            Facet::Exemptions => {
                layer.exemptions.extend(guards::all(args).into_iter().map(|it| it.text))
            }
            Facet::Lifts(name) => {
                layer.exemptions.push(name.to_owned());
                layer.guards.push(guards::of_call(call));
            }
            Facet::Constraints => layer.constraints.extend(constraints(call)),
            Facet::Nothing => {}
        }
    }

    pub(super) fn add_setting(
        &self,
        scan: &mut Scan<'_>,
        call: Expr<'_>,
        facet: Facet,
    ) -> Option<()> {
        let router = self.router_under(scan, call)?;
        let mut layer = Layer::default();
        if call.is_attribute() {
            layer.guards.push(guards::of_def(scan.db, call.owner().def()));
        } else {
            self.refine(&mut layer, call, facet);
        }
        let scope = if facet == Facet::FirstGuards { GuardScope::All } else { self.scope };
        for guard in std::mem::take(&mut layer.guards) {
            scan.say(router, Says::Guard { guard, selector: None, scope });
        }
        if layer != Layer::default() {
            scan.say(router, Says::Layer(layer));
        }
        Some(())
    }

    pub(super) fn add_mount(&self, scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
        let parent = self.traced_under(scan, call)?;
        let mut args = call.args();
        let path = match args[..] {
            [_, second] if is_path(second) => args.pop(),
            [_, _, ..] => Some(args.remove(0)),
            _ => None,
        };
        let mut layer = self.labelled_layer(call);
        let labelled = Routers::labelled(call, self.labels.prefix);
        layer.prefix = path.map_or(layer.prefix, Expr::text_or_hole);
        layer.is_application = matches!(self.does(call), Some(Does::Host));
        layer.replaces_prefix = self.style.replaces_prefix && path.or(labelled).is_some();
        for arg in args.into_iter().flat_map(Expr::each) {
            let child = match self.traced(scan, arg) {
                Some(child) if parent.is_likely() || child.is_known() => child.router,
                _ if !parent.is_likely() => continue,
                _ => match self.mounted_definition(scan, arg) {
                    Some(child) => child,
                    None => continue,
                },
            };
            scan.mount(parent.router, layer.clone(), child);
        }
        Some(())
    }

    /// A function that is given the router, or a definition that has routes by its attributes.
    fn mounted_definition(&self, scan: &mut Scan<'_>, arg: Expr<'_>) -> Option<Router> {
        if arg.is_function() {
            return Some(self.router_taken_by(scan, arg));
        }
        arg.definition().or_else(|| arg.meant().definition()).map(Router::Def)
    }

    pub(super) fn add_uses(&self, scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
        let parent = self.traced_under(scan, call)?;
        let mut args = call.args();
        let is_computed = |first: Expr<'_>| {
            first.form() == Form::Name
                && first.function().is_none()
                && first.meant().form() == Form::Name
                && first.definition().is_some()
        };
        let has_path =
            args.len() > 1 && (is_path(args[0]) || args[0].is_string() || is_computed(args[0]));
        let paths = if has_path { args.remove(0).each() } else { Vec::new() };
        let mut prefixes: Vec<_> = paths.into_iter().map(|it| Some(it.text_or_hole())).collect();
        prefixes.extend(prefixes.is_empty().then_some(None));
        let args: Vec<_> = args.into_iter().flat_map(Expr::each).collect();
        let routers: Vec<_> = args.iter().map(|&it| self.used_router(scan, it)).collect();
        if !parent.is_likely() && routers.iter().all(Option::is_none) {
            return None;
        }
        for prefix in prefixes {
            for (&arg, router) in args.iter().zip(&routers) {
                let says = match router {
                    Some((child, inner)) => {
                        let prefix =
                            crate::table::joined(prefix.as_deref().unwrap_or_default(), inner);
                        Says::Mount { child: *child, layer: Layer::at(prefix) }
                    }
                    None if self.handles_errors(arg) => continue,
                    None => {
                        let selector = prefix.as_deref().and_then(|it| self.selector(it));
                        let guard = guards::doubted_if_selective(
                            scan.db,
                            guards::guard(arg),
                            arg.function(),
                        );
                        Says::Guard { guard, selector, scope: self.scope }
                    }
                };
                scan.say(parent.router, says);
            }
        }
        Some(())
    }

    fn handles_errors(&self, arg: Expr<'_>) -> bool {
        let function = || arg.function().filter(|_| !arg.is_call());
        let has = |count| function().is_some_and(|it| it.parameters().count() == count);
        self.style.error_parameters.is_some_and(has)
    }

    /// With the prefix that a library's call puts it under: `mount("/a", app)`.
    fn used_router(&self, scan: &mut Scan<'_>, arg: Expr<'_>) -> Option<(Router, String)> {
        let is_router =
            |it: &super::Traced| it.is_known() || (it.is_likely() && arg.function().is_none());
        if let Some(traced) = self.traced(scan, arg).filter(is_router) {
            return Some((traced.router, String::new()));
        }
        let mut given =
            if arg.is_call() && arg.function().is_none() { arg.args() } else { Vec::new() };
        let traced = self.traced(scan, given.pop()?).filter(|it| it.is_known())?;
        Some((traced.router, given.pop().map(Expr::text_or_hole).unwrap_or_default()))
    }

    /// `None` for all paths.
    fn selector(&self, path: &str) -> Option<String> {
        match path.trim_end_matches('/') {
            "" | "*" | "/*" => None,
            _ if self.style.has_exact_guards || path.ends_with('*') => Some(path.to_owned()),
            path => Some(format!("{path}/*")),
        }
    }

    /// A function that is given a router adds its routes and its guards there.
    pub(super) fn add_lending(&self, scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
        let is_implied =
            self.style.has_blocks && self.facades.is_empty() && call.receiver().is_none();
        if call.is_attribute() || (!is_implied && self.router_among(call).next().is_none()) {
            return None;
        }
        if is_implied {
            let parent = self.router_under(scan, call)?;
            let callee = call.definition().filter(|it| it.item(scan.db).receiver.is_some())?;
            scan.mount(parent, Layer::default(), Router::Def(callee));
            return Some(());
        }
        if self.style.is_wrapped && self.add_wrapper(scan, call).is_some() {
            return Some(());
        }
        self.add_extension(scan, call);
        // Finding all that a call may run reads many files.
        if !self.router_among(call).any(|it| self.traced(scan, it).is_some_and(|it| it.is_likely()))
        {
            return Some(());
        }
        let unresolved =
            (self.style.is_chained && call.definition().is_none()).then(|| extension(call));
        let unresolved = unresolved.flatten().and_then(|it| Expr::function_of(scan.db, it));
        for function in callees(call).into_iter().chain(unresolved) {
            for (parameter, arg) in call.passed_to(function) {
                let lent = self.may_be_router(arg).then(|| self.traced(scan, arg)).flatten();
                if let Some(lent) = lent.filter(|it| it.is_likely()) {
                    let borrower = scan.router_at(parameter);
                    scan.say(lent.router, Says::Lent(borrower));
                }
            }
        }
        Some(())
    }

    /// An extension of the project that gives its receiver a guard is known by its own name.
    fn add_extension(&self, scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
        let extension =
            Expr::function_of(scan.db, extension(call).filter(|_| self.style.is_chained)?)?;
        let sets_guard = |it: Expr<'_>| {
            matches!(self.does(it), Some(Does::Set(Facet::Guard)))
                && it.receiver().is_some_and(|it| !it.is_call() && it.is_input_of(extension))
        };
        let router =
            self.router_under(scan, call).filter(|_| extension.descendants().any(sets_guard))?;
        scan.say(
            router,
            Says::Guard { guard: guards::of_call(call), selector: None, scope: self.scope },
        );
        Some(())
    }

    /// `requireLogin(router)` guards all that the router has.
    fn add_wrapper(&self, scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
        let is_wrapper = match call.definition() {
            Some(callee) => self.handlers.is_middleware(scan.db, callee),
            None => call.inner_call().is_some() || call.callee_value().is_some(),
        };
        let args = call.args().into_iter().filter(|_| is_wrapper);
        let mut routers = args.filter_map(|it| Some((it, self.traced(scan, it)?)));
        let (arg, wrapped) = routers.find(|it| it.1.is_known())?;
        let mounts_it_bare = |it: Expr<'_>| {
            self.is_route(it) && it.args().pop().is_some_and(|it| it.value() == arg.value())
        };
        let is_certain = !Expr::within(scan.db, call.owner().def()).any(mounts_it_bare);
        let guard = Guard { is_certain, ..guards::of_wrapper(call) };
        scan.say(wrapped.router, Says::Guard { guard, selector: None, scope: GuardScope::All });
        Some(())
    }

    /// A field that is given a router stands for it in other files.
    pub(super) fn link_fields(&self, scan: &mut Scan<'_>, expr: Expr<'_>) {
        let given = match expr.form() {
            Form::Binding => expr.held().map(|it| (expr, it)).into_iter().collect(),
            Form::Collection if expr.held().is_some() => {
                expr.entries().into_iter().filter_map(|it| Some((it.label?, it.value))).collect()
            }
            _ => Vec::new(),
        };
        for (target, value) in given.into_iter().filter(|it| self.may_be_router(it.1)) {
            let field = target.definition().filter(|it| it.item(scan.db).kind.is_value());
            if let Some(field) = field
                && let Some(router) = self.traced(scan, value).filter(|it| it.is_known())
            {
                scan.say(Router::Def(field), Says::Continues(router.router));
            }
        }
    }
}

/// The project's method that a call on a library's value means. The resolver may not know that value's type.
pub(super) fn extension(call: Expr<'_>) -> Option<Def> {
    let (db, name) = (call.db(), Name::new(call.name()));
    let is_added = |item: &ItemRef<'_>| {
        let is_for_supertype =
            |it: ItemRef<'_>| it.kind == Kind::Extension && !it.supertypes.is_empty();
        item.flags.contains(Flags::SCOPED_EXTENSION) || item.parent().is_some_and(is_for_supertype)
    };
    call.definition().or_else(|| {
        let files = base_db::by_path(db, files::adding_method(db, name)).into_iter();
        let mut namesakes = files.flat_map(|file| ItemRef::root(db, file).file_items_named(name));
        namesakes.find(is_added).map(ItemRef::def)
    })
}

/// What a call may run: a function, the implementations of a method, or a constructor.
fn callees(call: Expr<'_>) -> Vec<Expr<'_>> {
    let db = call.db();
    let defs: Vec<Def> = match call.definition() {
        Some(ty) if ty.item(db).kind.is_type() => {
            let members = hir_lite::members(db, ty).iter().copied();
            members.filter(|it| it.item(db).kind == Kind::Constructor).collect()
        }
        Some(method) if method.item(db).kind == Kind::Method => {
            hir_lite::implementations(db, method).to_vec()
        }
        _ => Vec::new(),
    };
    defs.into_iter().filter_map(|it| Expr::function_of(db, it)).chain(call.function()).collect()
}

/// `where("id", "[0-9]+")`, or the same with a map.
pub(crate) fn constraints(call: Expr<'_>) -> Vec<Constraint> {
    let constraint = |parameter: String, regex: Expr<'_>| {
        Some(Constraint { parameter, regex: regex.text().filter(|it| !it.contains(HOLE))? })
    };
    match call.args()[..] {
        [name, regex] if call.is_call() => {
            name.text().and_then(|it| constraint(it, regex)).into_iter().collect()
        }
        [map] if call.is_call() => constraints(map),
        _ => call
            .entries()
            .into_iter()
            .filter_map(|it| constraint(it.label?.label().to_owned(), it.value))
            .collect(),
    }
}
