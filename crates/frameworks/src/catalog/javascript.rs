//! The servers, routers, stores and desktop shells of JavaScript.

use hir_lite::wiring::{HOLE, Request};
use hir_lite::{EdgeKind, Kind, Name, paths};

use crate::framework::{Framework, Sign};
use crate::rules::{
    Callable, Custom, CustomFile, Emits, Handled, Key, Listens, Markup, Pages, Renders, Routers,
    add_calls_in, add_route, default_export, handler, member,
};
use crate::scan::{Channel, Endpoint, Listener, Phase, Router, Scan, Target};
use crate::source::Expr;
use crate::table::joined;

#[rustfmt::skip]
pub(super) const ALL: &[&Framework] = &[
    &EXPRESS, &FASTIFY, &KOA, &HONO, &NEXT, &SVELTEKIT, &NUXT, &REACT_ROUTER, &TRPC, &REACT, &ANGULAR,
    &VUE, &REDUX, &ZUSTAND, &EMITTERS, &ELECTRON, &TAURI,
];

const SCRIPT: Framework = Framework { language: "typescript", ..Framework::BLANK };
const SERVER: Routers = Routers {
    parameters: &[
        "app",
        "router",
        "Router",
        "server",
        "Express",
        "Application",
        "fastify",
        "Fastify",
        "Hono",
    ],
    routes: &["all"],
    groups: &["route"],
    mounts: &["use"],
    guards: &["use"],
    ..Routers::BLANK
};

const EXPRESS: Framework = Framework {
    name: "Express",
    signs: &[Sign::Package("express")],
    rules: &[
        &Routers {
            marks: &["express", "Router(", "app.", "router."],
            creates: &["express", "Router"],
            ..SERVER
        },
        &Renders { marks: &[".render("], calls: &["render"] },
    ],
    ..SCRIPT
};

const FASTIFY: Framework = Framework {
    name: "Fastify",
    signs: &[Sign::Package("fastify")],
    rules: &[&Routers {
        marks: &["fastify", "Fastify"],
        creates: &["fastify", "Fastify"],
        routes: &["all", "route"],
        groups: &[],
        mounts: &["register"],
        guards: &["addHook"],
        ..SERVER
    }],
    ..SCRIPT
};

const KOA: Framework = Framework {
    name: "Koa",
    signs: &[Sign::Package("koa"), Sign::Package("@koa/router")],
    rules: &[&Routers { marks: &["koa"], creates: &["Koa", "Router"], ..SERVER }],
    ..SCRIPT
};

const HONO: Framework = Framework {
    name: "Hono",
    signs: &[Sign::Package("hono")],
    rules: &[&Routers {
        marks: &["hono", "Hono"],
        creates: &["Hono", "OpenAPIHono"],
        routes: &["all", "on"],
        groups: &["basePath"],
        mounts: &["route"],
        ..SERVER
    }],
    ..SCRIPT
};

const NEXT: Framework = Framework {
    name: "Next.js",
    signs: &[Sign::Package("next")],
    rules: &[
        &Pages { folder: "app", prefix: "", file: "route", handled: Handled::ByMethod },
        &Pages { folder: "app", prefix: "", file: "page", handled: Handled::ByDefault },
        &Pages { folder: "pages", prefix: "", file: "", handled: Handled::ByDefault },
    ],
    ..SCRIPT
};

const SVELTEKIT: Framework = Framework {
    name: "SvelteKit",
    signs: &[Sign::Package("@sveltejs/kit")],
    rules: &[
        &Pages { folder: "src/routes", prefix: "", file: "+server", handled: Handled::ByMethod },
        &Pages { folder: "src/routes", prefix: "", file: "+page", handled: Handled::ByDefault },
        &Pages {
            folder: "src/routes",
            prefix: "",
            file: "+page.server",
            handled: Handled::ByDefault,
        },
    ],
    ..SCRIPT
};

const NUXT: Framework = Framework {
    name: "Nuxt",
    signs: &[Sign::Package("nuxt"), Sign::File("nuxt.config.ts")],
    rules: &[
        &Pages { folder: "server/api", prefix: "/api", file: "", handled: Handled::ByDefault },
        &Pages { folder: "server/routes", prefix: "", file: "", handled: Handled::ByDefault },
        &Pages { folder: "pages", prefix: "", file: "", handled: Handled::ByDefault },
    ],
    ..SCRIPT
};

const REACT_ROUTER: Framework = Framework {
    name: "React Router",
    signs: &[Sign::Package("react-router"), Sign::Package("react-router-dom")],
    rules: &[&CustomFile { phase: Phase::Routes, marks: &["react-router"], root: screens }],
    ..SCRIPT
};

const TRPC: Framework = Framework {
    name: "tRPC",
    signs: &[Sign::Package("@trpc/server")],
    rules: &[
        &Custom { phase: Phase::Routes, marks: &["router(", "Router("], call: procedures },
        &Custom { phase: Phase::Uses, marks: &["trpc.", "api."], call: procedure_call },
    ],
    ..SCRIPT
};

const REACT: Framework = Framework {
    name: "React",
    signs: &[Sign::Package("react"), Sign::Package("next")],
    rules: &[&Custom { phase: Phase::Uses, marks: &["lazy(", "dynamic("], call: lazy }],
    ..SCRIPT
};

const ANGULAR: Framework = Framework {
    name: "Angular",
    signs: &[Sign::Package("@angular/core")],
    rules: &[
        &Renders { marks: &["templateUrl"], calls: &[] },
        &Markup { endings: &[".html"], callable: Callable::Sibling },
        &Custom { phase: Phase::Uses, marks: &["template:"], call: inline_template },
    ],
    ..SCRIPT
};

const COMPONENT_EVENTS: Channel = Channel { kind: EdgeKind::Event, name: "component" };
const VUE: Framework = Framework {
    name: "Vue",
    signs: &[Sign::Package("vue"), Sign::Package("nuxt")],
    rules: &[
        &CustomFile { phase: Phase::Listeners, marks: &["<template"], root: component_listeners },
        &Custom { phase: Phase::Uses, marks: &["emit("], call: component_event },
    ],
    ..SCRIPT
};

const REDUX: Framework = Framework {
    name: "Redux Toolkit",
    signs: &[Sign::Package("@reduxjs/toolkit")],
    rules: &[&CustomFile { phase: Phase::Uses, marks: &["createSlice("], root: slice_actions }],
    ..SCRIPT
};

const ZUSTAND: Framework = Framework {
    name: "Zustand",
    signs: &[Sign::Package("zustand")],
    rules: &[&Custom {
        phase: Phase::Uses,
        marks: &["=> s.", "=> state.", "get().", "getState().", "} = use"],
        call: store_action,
    }],
    prelude: "
type StateCreator<T> = (set: unknown, get: () => T) => T;
interface BoundStore<T> {
  (): T;
  <U>(select: (state: T) => U): U;
  getState(): T;
}
declare function create<T>(): (make: StateCreator<T>) => BoundStore<T>;
declare function create<T>(make: StateCreator<T>): BoundStore<T>;
declare function persist<T>(make: StateCreator<T>, options?: unknown): StateCreator<T>;
declare function devtools<T>(make: StateCreator<T>, options?: unknown): StateCreator<T>;
declare function immer<T>(make: StateCreator<T>): StateCreator<T>;
",
    ..SCRIPT
};

const EVENTS: Channel = Channel { kind: EdgeKind::Event, name: "emitter" };
const EMITTERS: Framework = Framework {
    signs: &[Sign::Source("EventEmitter"), Sign::Package("socket.io"), Sign::Package("mitt")],
    rules: &[
        &Listens {
            channel: EVENTS,
            names: &["on", "once", "OnEvent"],
            marks: &[
                "EventEmitter",
                "emitter.on(",
                "socket.on(",
                "bus.on(",
                "events.on(",
                "@OnEvent",
            ],
            key: Key::DistinctiveText,
        },
        &Emits { channel: EVENTS, calls: &[".emit(", ".emitAsync("], key: Key::DistinctiveText },
    ],
    ..SCRIPT
};

const IPC: Channel = Channel { kind: EdgeKind::Rpc, name: "ipc" };
const ELECTRON: Framework = Framework {
    name: "Electron",
    signs: &[Sign::Package("electron")],
    rules: &[
        &Listens {
            channel: IPC,
            names: &["handle", "on", "once"],
            marks: &["ipcMain.", "ipcRenderer.on"],
            key: Key::Text,
        },
        &Custom {
            phase: Phase::Uses,
            marks: &["ipcRenderer.", "webContents.send"],
            call: ipc_message,
        },
    ],
    ..SCRIPT
};

pub(super) const COMMANDS: Channel = Channel { kind: EdgeKind::Rpc, name: "command" };
const TAURI: Framework = Framework {
    signs: &[Sign::Package("@tauri-apps/api"), Sign::Source("@tauri-apps/api")],
    rules: &[&Emits { channel: COMMANDS, calls: &["invoke(", "invoke<"], key: Key::Text }],
    ..SCRIPT
};

/// `export const { add } = slice.actions` makes an action that the reducer `add` handles.
fn slice_actions(scan: &mut Scan<'_>, _: Expr<'_>) {
    let (db, root) = (scan.db, scan.root());
    for action in root.children().filter(|item| item.kind.is_value()) {
        for reducer in root.file_items_named(action.name).filter(|item| item.kind == Kind::Method) {
            let target = Target::Def(EdgeKind::Event, reducer.def());
            scan.targets.push((action.def(), action.span(db).name.start, target));
        }
    }
}

/// A call of what `useStore((s) => s.add)` selected, or of `get().add` inside the store.
fn store_action(scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
    let (store, name) = match call.receiver() {
        Some(state) if state.code() == "get()" => {
            (call.owner().ancestors().find(|it| it.kind.is_value())?, call.name())
        }
        Some(state) if state.name() == "getState" => {
            (state.receiver()?.definition()?.item(scan.db), call.name())
        }
        Some(_) => return None,
        None if let Some(hook) = call.children().next()?.destructured_from() => {
            (hook.definition()?.item(scan.db), call.name())
        }
        None => {
            let hook = call.children().next()?.value();
            (hook.definition()?.item(scan.db), hook.block()?.children().last()?.name())
        }
    };
    let mut namesakes = store.file_items_named(Name::new(name));
    let action =
        namesakes.find(|it| it.kind.is_callable() && it.ancestors().any(|outer| outer == store))?;
    scan.reach(call, Target::Def(EdgeKind::Callback, action.def()));
    Some(())
}

fn ipc_message(scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
    let is_sent = ["invoke", "send", "sendSync"].contains(&call.name());
    let key = call.arg(0).filter(|_| is_sent)?.text()?;
    scan.reach(call, Target::Key(IPC, key));
    Some(())
}

/// `lazy(() => import("./Page"))` renders what that module exports by default.
fn lazy(scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
    let db = scan.db;
    let loader = call.arg(0).filter(|_| ["lazy", "dynamic"].contains(&call.name()))?;
    let module =
        loader.descendants().find(|it| it.is_call() && it.name() == "import")?.imported()?;
    let exported = default_export(module.item(db))?;
    scan.reach(call, Target::Def(EdgeKind::Component, exported.def()));
    Some(())
}

fn inline_template(scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
    let (db, class) = (scan.db, call.owner().def());
    let range = call.option(&["template"]).filter(|_| call.name() == "Component")?.range();
    let callee =
        |name: &str, is_member: bool| if is_member { None } else { member(db, class, name) };
    let text = base_db::file_text(db, scan.file);
    add_calls_in(scan, class, &text, range.start as usize..range.end as usize, callee);
    Some(())
}

/// `<Route path element>` and `{ path, element }`, each under the paths of those around it.
fn screens(scan: &mut Scan<'_>, root: Expr<'_>) {
    for route in root.descendants() {
        let Some(screen) = property(route, &["element", "Component", "component", "loader"]) else {
            continue;
        };
        if property(route, &["path", "index"]).is_none() {
            continue;
        }
        let around: Vec<_> = std::iter::once(route).chain(route.ancestors()).collect();
        let paths = around.iter().rev().filter_map(|&it| property(it, &["path"])?.text());
        let path = paths.fold(String::new(), |outer, own| {
            if own.starts_with('/') { own } else { joined(&outer, &own) }
        });
        let innermost =
            screen.descendants().filter(|it| it.kind() == "jsx_self_closing_element").last();
        let handler =
            innermost.map_or(handler(screen), |element| element.children().next()?.definition());
        let endpoint = Endpoint { handler, ..scan.endpoint(screen.range(), path) };
        add_route(scan, Router::Def(root.owner().def()), endpoint, &["GET"]);
    }
}

/// Of an object or of an element.
fn property<'s>(expr: Expr<'s>, names: &[&str]) -> Option<Expr<'s>> {
    let tag = match expr.kind() {
        "object" => return expr.option(names),
        "jsx_element" => expr.children().next()?,
        "jsx_self_closing_element" => expr,
        _ => return None,
    };
    let is_it =
        |it: &Expr<'s>| it.children().next().is_some_and(|name| names.contains(&name.code()));
    tag.children().filter(|it| it.kind() == "jsx_attribute").find(is_it)?.children().last()
}

/// Every procedure is a route under this prefix, with dots between the names of its routers.
const PROCEDURES: &str = "/trpc/";

fn procedures(scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
    let is_router =
        |it: Expr<'_>| it.is_call() && ["router", "createTRPCRouter"].contains(&it.name());
    let entries = call.arg(0).filter(|_| is_router(call))?.entries();
    let router = scan.local(call);
    if call.owner().text == "appRouter" && !call.ancestors().any(is_router) {
        scan.say(router, crate::scan::Says::Prefix(PROCEDURES.to_owned()));
    }
    for entry in entries {
        let (name, value) = (entry.label.unwrap_or(entry.value).label(), entry.value.value());
        let method = match value.name() {
            "query" | "subscription" => "GET",
            "mutation" => "POST",
            _ => {
                let child = if is_router(entry.value) {
                    Some(scan.local(value))
                } else {
                    entry.value.definition().map(Router::Def)
                };
                child.into_iter().for_each(|child| scan.mount(router, format!("{name}."), child));
                continue;
            }
        };
        let handler = value.arg(0).and_then(handler).unwrap_or(value.owner().def());
        let endpoint =
            Endpoint { handler: Some(handler), ..scan.endpoint(value.range(), name.to_owned()) };
        add_route(scan, router, endpoint, &[method]);
    }
    Some(())
}

fn procedure_call(scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
    let verbs = [
        "useQuery",
        "useSuspenseQuery",
        "useInfiniteQuery",
        "useMutation",
        "query",
        "mutate",
        "queryOptions",
        "mutationOptions",
    ];
    let names: Vec<_> = call.chain().skip(1).map(Expr::name).collect();
    let (_client, path) = names.split_last().filter(|_| verbs.contains(&call.name()))?;
    let path: Vec<_> = path.iter().rev().copied().collect();
    scan.reach(
        call,
        Target::Request(Request::new(None, &format!("{PROCEDURES}{}", path.join(".")))),
    );
    Some(())
}

/// `<CartRow @remove="drop">` runs `drop` when that component emits `remove`.
fn component_listeners(scan: &mut Scan<'_>, _: Expr<'_>) {
    static BINDING: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
        regex::Regex::new(
            r#"<([A-Za-z][A-Za-z0-9-]*)|(?:@|v-on:)([A-Za-z:-]+)[a-z.]*="([A-Za-z0-9_]+)"#,
        )
        .expect("the tests compile it")
    });
    let (text, root) = (base_db::file_text(scan.db, scan.file), scan.root());
    let mut component = String::new();
    for found in BINDING.captures_iter(&text) {
        if let Some(tag) = found.get(1) {
            tag.as_str().clone_into(&mut component);
        } else if let Some(function) =
            root.file_items_named(Name::new(&found[3])).find(|it| it.kind.is_callable())
        {
            let key = Name::new(&event_key(&component, &found[2]));
            let spelling = Some(found[2].to_owned());
            scan.declared.listeners.push(Listener {
                channel: COMPONENT_EVENTS,
                key,
                spelling,
                def: function.def(),
            });
        }
    }
}

fn component_event(scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
    let event = call
        .arg(0)
        .filter(|_| ["emit", "$emit"].contains(&call.name()))?
        .text()
        .filter(|it| !it.contains(HOLE))?;
    scan.reach(
        call,
        Target::Key(COMPONENT_EVENTS, event_key(paths::stem(scan.file.path(scan.db)), &event)),
    );
    Some(())
}

/// The same for `CartRow` and `cart-row`.
fn event_key(component: &str, event: &str) -> String {
    let words = [component, event].into_iter().flat_map(hir_lite::search::words);
    words.map(str::to_lowercase).collect::<Vec<_>>().join("-")
}
