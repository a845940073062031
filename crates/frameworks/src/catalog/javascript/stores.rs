//! Redux Toolkit and Zustand.

use hir_lite::sketch::Expr;
use hir_lite::{EdgeKind, Kind, Name};

use super::SCRIPT;
use crate::clue::Clue;
use crate::findings::{Channel, Message, Target};
use crate::framework::Framework;
use crate::listeners;
use crate::rules::{Custom, listen};
use crate::scan::Scan;
use crate::sign::Sign;

const ACTIONS: Channel = Channel { kind: EdgeKind::Event, name: "action" };
pub(super) const REDUX: Framework = Framework {
    name: "Redux Toolkit",
    signs: &[Sign::Package("@reduxjs/toolkit")],
    rules: &[
        &Custom {
            signs: &[Sign::Call("createSlice")],
            root: slice_actions,
            clues: |_, def| vec![Clue::File(def.file)],
            ..Custom::USES
        },
        &Custom { signs: &[Sign::Call("addCase")], call: extra_reducer, ..Custom::LISTENERS },
        &Custom {
            signs: &[Sign::Call("dispatch")],
            call: dispatch,
            clues: |db, def| listeners::clues(db, def, ACTIONS),
            ..Custom::USES
        },
    ],
    ..SCRIPT
};

pub(super) const ZUSTAND: Framework = Framework {
    name: "Zustand",
    signs: &[Sign::Package("zustand")],
    rules: &[&Custom {
        signs: &[Sign::Any],
        call: store_action,
        clues: |_, def| vec![Clue::Def(def)],
        ..Custom::USES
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
    let is_hook = |hook: &Expr<'_>| hook.name().starts_with("use");
    let (store, name) = match call.receiver() {
        Some(state) if state.is_call() && state.name() == "get" && state.receiver().is_none() => {
            (call.owner().ancestors().find(|it| it.kind.is_value())?, call.name())
        }
        Some(state) if state.name() == "getState" => {
            (state.receiver()?.definition()?.item(scan.db), call.name())
        }
        Some(_) => return None,
        None if let Some(hook) = call.callee_holder().filter(is_hook) => {
            (hook.definition()?.item(scan.db), call.name())
        }
        None => {
            let hook = call.callee_value()?;
            let selected = hook.block()?.held()?.name();
            (hook.definition()?.item(scan.db), selected)
        }
    };
    let mut namesakes = store.file_items_named(Name::new(name));
    let action =
        namesakes.find(|it| it.kind.is_callable() && it.ancestors().any(|outer| outer == store))?;
    scan.reach(call, Target::Def(EdgeKind::Callback, action.def()));
    Some(())
}

/// `addCase(signedOut, reducer)`, or the same with `load.fulfilled`.
fn extra_reducer(scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
    let action = call.arg(0).filter(|_| call.name() == "addCase")?;
    let creator = action.chain().find_map(Expr::definition)?;
    listen(scan, ACTIONS, Message::Type(creator), call.arg(1)?);
    Some(())
}

fn dispatch(scan: &mut Scan<'_>, call: Expr<'_>) -> Option<()> {
    let creator = call.arg(0).filter(|_| call.name() == "dispatch")?.definition()?;
    scan.reach(call, Target::Message(ACTIONS, Message::Type(creator)));
    Some(())
}
