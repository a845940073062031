//! Routes in a form that means the same in another process.

use base_db::{Db, File};
use hir_lite::wiring::{Anchor, Constraint, Guard, Route, method_named};
use hir_lite::witness::numbered_files;
use hir_lite::{Def, TextRange};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::framework;

/// A position among the [`numbered_files`].
type FileNumber = usize;
type StoredDef = (FileNumber, [u8; 8]);

/// A [`Route`], field by field.
#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    method: Option<String>,
    pattern: String,
    handler: Option<StoredDef>,
    inline_in: Option<StoredDef>,
    registration: (FileNumber, FileNumber, u32),
    range: (u32, u32),
    guards: Vec<(String, Option<StoredDef>, bool)>,
    name: Option<String>,
    framework: String,
    constraints: Vec<(String, String)>,
    order: Vec<(FileNumber, u32)>,
    gets_any_method: bool,
    is_mounted: bool,
}

/// `None` if a route names a file outside the workspace.
pub(super) fn of(
    db: &dyn Db,
    routes: &[Route],
    range_of: impl Fn(Anchor) -> TextRange,
) -> Option<Vec<Row>> {
    let numbers: FxHashMap<File, FileNumber> =
        numbered_files(db).iter().copied().zip(0..).collect();
    let file = |file: File| numbers.get(&file).copied();
    let def = |def: Option<Def>| convert(def, |def| Some((file(def.file)?, def.key())));
    let guard = |it: &Guard| Some((it.text.clone(), def(it.def)?, it.is_certain));
    let row = |route: &Route| {
        let (anchor, range) = (route.registration, range_of(route.registration));
        let constraints = route.constraints.iter().cloned();
        Some(Row {
            method: route.method.map(str::to_owned),
            pattern: route.pattern.clone(),
            handler: def(route.handler)?,
            inline_in: def(route.inline_in)?,
            registration: (file(anchor.file)?, file(anchor.found_in)?, anchor.index),
            range: (range.start, range.end),
            guards: route.guards.iter().map(guard).collect::<Option<_>>()?,
            name: route.name.clone(),
            framework: route.framework.to_owned(),
            constraints: constraints.map(|it| (it.parameter, it.regex)).collect(),
            order: route.order.iter().map(|it| Some((file(it.0)?, it.1))).collect::<Option<_>>()?,
            gets_any_method: route.gets_any_method,
            is_mounted: route.is_mounted,
        })
    };
    routes.iter().map(row).collect()
}

/// Each with the place of its registration.
pub(super) fn routes(db: &dyn Db, rows: Vec<Row>) -> Option<Vec<(Route, TextRange)>> {
    let (files, frameworks) = (numbered_files(db), framework::names(db));
    let file = |number: FileNumber| files.get(number).copied();
    let def =
        |def: Option<StoredDef>| convert(def, |(at, key)| Some(Def::with_key(file(at)?, key)));
    let guard = |(text, stored, is_certain)| Some(Guard { text, def: def(stored)?, is_certain });
    let route = |row: Row| {
        let (own, found_in, index) = row.registration;
        let constraints = row.constraints.into_iter();
        let route = Route {
            method: convert(row.method.as_deref(), method_named)?,
            pattern: row.pattern,
            handler: def(row.handler)?,
            inline_in: def(row.inline_in)?,
            registration: Anchor { file: file(own)?, found_in: file(found_in)?, index },
            guards: row.guards.into_iter().map(guard).collect::<Option<_>>()?,
            name: row.name,
            framework: frameworks.iter().find(|&&name| name == row.framework)?,
            constraints: constraints
                .map(|(parameter, regex)| Constraint { parameter, regex })
                .collect(),
            order: row.order.iter().map(|it| Some((file(it.0)?, it.1))).collect::<Option<_>>()?,
            gets_any_method: row.gets_any_method,
            is_mounted: row.is_mounted,
        };
        Some((route, TextRange { start: row.range.0, end: row.range.1 }))
    };
    rows.into_iter().map(route).collect()
}

/// `None` if there is a value and it cannot be converted.
fn convert<A, B>(value: Option<A>, convert: impl Fn(A) -> Option<B>) -> Option<Option<B>> {
    value.map_or(Some(None), |value| convert(value).map(Some))
}
