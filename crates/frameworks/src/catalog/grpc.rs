//! gRPC, Connect and grpc-gateway in Go, from the code that their generators write.

use base_db::Db;
use hir_lite::sketch::Expr;
use hir_lite::wiring::{Guard, method_named};
use hir_lite::{Def, EdgeKind, ItemRef, Kind, Name};

use crate::clue::Clue;
use crate::findings::{Endpoint, Router, Target};
use crate::framework::Framework;
use crate::rules::{Custom, guards};
use crate::scan::Scan;
use crate::sign::{Sign, calls};

const GENERATED: &[Sign] = &[
    Sign::Name("ClientConnInterface"),
    Sign::Both(&Sign::Name("connect"), &Sign::Name("HTTPClient")),
];

/// What the interface that a service must implement has after the service's name.
const SERVER_ENDINGS: [&str; 2] = ["Server", "Handler"];

pub(super) const GRPC: Framework = Framework {
    name: "gRPC",
    language: "go",
    signs: GENERATED,
    rules: &[
        &Custom { signs: GENERATED, root: procedures, clues: procedure_clues, ..Custom::ROUTES },
        &Custom {
            signs: &[Sign::Call("WithHTTPPathPattern")],
            call: gateway_path,
            clues: procedure_clues,
            ..Custom::ROUTES
        },
        &Custom {
            signs: GENERATED,
            root: client_methods,
            clues: |db, def| vec![Clue::Name(def.item(db).text.to_string())],
            ..Custom::USES
        },
    ],
    ..Framework::BLANK
};

/// Each `"/package.Service/Method"` is a route.
fn procedures(scan: &mut Scan<'_>, root: Expr<'_>) {
    let mut seen = Vec::new();
    for string in root.descendants().filter(|expr| expr.is_string()) {
        let path = string.text().filter(|path| !seen.contains(path)).unwrap_or_default();
        if let Some(declared) = declaration_at(scan, &path) {
            add(scan, string, &path, declared, "POST");
            seen.push(path);
        }
    }
}

/// The gateway writes each path beside its procedure's.
fn gateway_path(scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
    let args = call.name().starts_with("Annotate").then(|| call.args())?;
    let [.., procedure, pattern] = args[..] else { return None };
    let declared = declaration_at(scan, &procedure.text()?)?;
    let registration =
        call.ancestors().find(|outer| outer.is_call() && outer.name() == "Handle")?;
    let written = registration.arg(0)?;
    let method = method_named(written.label().trim_start_matches("Method"))?;
    add(scan, pattern, &pattern.arg(0)?.text()?, declared, method);
    Some(())
}

/// A procedure's path ends in the name of its method.
fn procedure_clues(db: &dyn Db, def: Def) -> Vec<Clue> {
    vec![Clue::text(&def.item(db).text)]
}

fn add(scan: &mut Scan<'_>, at: Expr<'_>, path: &str, declared: Def, method: &'static str) {
    let handler = servers(scan.db, declared).next();
    let mut endpoint =
        Endpoint { handler, methods: vec![method], ..scan.endpoint(at, path.to_owned()) };
    // It is not followed which server a service is registered with.
    endpoint.outermost = interceptors(scan.db).clone();
    scan.route(Router::Def(Def::root(scan.file)), endpoint);
}

#[base_db::query]
fn interceptors(db: &dyn Db) -> Vec<Guard> {
    let all = calls(db, &["UnaryInterceptor", "ChainUnaryInterceptor", "WithInterceptors"]);
    guards::all(all.into_iter().flat_map(Expr::args)).into_iter().map(Guard::doubted).collect()
}

/// A method of the generated client leads to those that serve it.
fn client_methods(scan: &mut Scan<'_>, _: Expr<'_>) {
    let (db, root) = (scan.db, scan.root());
    for method in root.children() {
        let receiver = method.data().receiver.as_ref();
        let Some(client) = receiver.and_then(|it| it.text.strip_suffix("Client")) else { continue };
        let (first, rest) = client.split_at_checked(1).unwrap_or_default();
        let declared = declaration(root, &(first.to_uppercase() + rest), &method.text);
        for server in declared.into_iter().flat_map(|declared| servers(db, declared)) {
            let target = Target::Def(EdgeKind::Rpc, server);
            scan.targets.push((method.def(), method.span(db).name.start, target));
        }
    }
}

/// The interface's method for a procedure's path, in the package of the scanned file.
fn declaration_at(scan: &Scan<'_>, path: &str) -> Option<Def> {
    let (service, method) = path.strip_prefix('/')?.split_once('/')?;
    let service = service.rsplit('.').next()?;
    let folder = hir_lite::paths::folder(scan.file.path(scan.db));
    let mut files = hir_lite::places::files_in(scan.db, folder).into_iter();
    files.find_map(|file| declaration(ItemRef::root(scan.db, file), service, method))
}

fn declaration(root: ItemRef<'_>, service: &str, method: &str) -> Option<Def> {
    let named = |ending| root.file_items_named(Name::new(&format!("{service}{ending}")));
    let interface =
        SERVER_ENDINGS.into_iter().flat_map(named).find(|it| it.kind == Kind::Interface)?;
    interface.children().find(|item| item.text == method).map(ItemRef::def)
}

/// Without the generated placeholder and the tests' fakes.
fn servers(db: &dyn Db, declared: Def) -> impl Iterator<Item = Def> {
    let implementations = hir_lite::implementations(db, declared).iter().copied();
    implementations.filter(move |it| it.file != declared.file && !it.item(db).is_test(db))
}
