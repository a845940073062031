//! Call hierarchy and type hierarchy. An item is found again by the position of its name.

use ide::{CallGroup, Error, Snapshot, Symbol, SymbolKind};
use lsp_types::{
    CallHierarchyIncomingCall, CallHierarchyItem, CallHierarchyOutgoingCall, Range,
    TextDocumentIdentifier, TextDocumentPositionParams,
};
use serde::Deserialize;

use crate::convert::{Scope, symbol_kind};
use crate::world::World;

/// The two hierarchies have items of the same shape, and `lsp-types` gets the `tags` of the other
/// one wrong.
type Item = CallHierarchyItem;
type List<T> = Result<Option<Vec<T>>, Error>;

#[derive(Deserialize)]
pub(super) struct ItemParams {
    item: Item,
}

pub(super) fn prepare_calls(world: &World, at: TextDocumentPositionParams) -> List<Item> {
    // A class is called to construct it, and a variable when it holds a function.
    prepare(world, &at, |_| true)
}

pub(super) fn prepare_types(world: &World, at: TextDocumentPositionParams) -> List<Item> {
    prepare(world, &at, SymbolKind::is_type)
}

fn prepare(
    world: &World,
    at: &TextDocumentPositionParams,
    is_wanted: fn(SymbolKind) -> bool,
) -> List<Item> {
    let items = world.ask_at(at, |scope, path, offset| {
        let symbols = scope.snapshot.definition(path, offset)?;
        let wanted = symbols.iter().filter(|symbol| is_wanted(symbol.kind));
        wanted.map(|symbol| item(scope, symbol)).collect::<Result<Vec<_>, _>>()
    });
    Ok(items?.filter(|items| !items.is_empty()))
}

pub(super) fn incoming_calls(world: &World, params: ItemParams) -> List<CallHierarchyIncomingCall> {
    related(world, params, Snapshot::incoming_calls, |scope, group| {
        let from = item(scope, &group.symbol)?;
        Ok(CallHierarchyIncomingCall { from, from_ranges: sites(scope, group)? })
    })
}

pub(super) fn outgoing_calls(world: &World, params: ItemParams) -> List<CallHierarchyOutgoingCall> {
    related(world, params, Snapshot::outgoing_calls, |scope, group| {
        let to = item(scope, &group.symbol)?;
        Ok(CallHierarchyOutgoingCall { to, from_ranges: sites(scope, group)? })
    })
}

pub(super) fn supertypes(world: &World, params: ItemParams) -> List<Item> {
    related(world, params, Snapshot::supertypes, item)
}

pub(super) fn subtypes(world: &World, params: ItemParams) -> List<Item> {
    related(world, params, Snapshot::subtypes, item)
}

fn related<Found, T>(
    world: &World,
    ItemParams { item }: ItemParams,
    find: impl Fn(&Snapshot, &str, u32) -> Result<Vec<Found>, Error>,
    convert: impl Fn(&Scope<'_>, &Found) -> Result<T, Error>,
) -> List<T> {
    let document = TextDocumentIdentifier::new(item.uri);
    let at = TextDocumentPositionParams::new(document, item.selection_range.start);
    world.ask_at(&at, |scope, path, offset| {
        find(scope.snapshot, path, offset)?.iter().map(|found| convert(scope, found)).collect()
    })
}

fn item(scope: &Scope<'_>, symbol: &Symbol) -> Result<Item, Error> {
    let file = scope.file(&symbol.location.path)?;
    Ok(Item {
        name: symbol.name.clone(),
        kind: symbol_kind(symbol.kind),
        tags: None,
        detail: symbol.container.clone(),
        range: file.range(&symbol.range),
        selection_range: file.range(&symbol.location.range),
        uri: file.uri,
        data: None,
    })
}

fn sites(scope: &Scope<'_>, group: &CallGroup) -> Result<Vec<Range>, Error> {
    group.sites.iter().map(|site| Ok(scope.location(&site.location)?.range)).collect()
}
