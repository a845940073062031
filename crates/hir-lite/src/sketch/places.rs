//! Ties a sketch to the sites and the items of its file. Their offsets do that, so nothing is stored.

use std::cmp::Reverse;

use base_db::{Db, File};

use crate::facts::{ItemId, Section, SiteId, Sketch, TextRange, decode};
use crate::parse;

#[derive(PartialEq, Eq)]
pub(super) struct Placed {
    pub(super) sketch: Sketch,
    /// By the start of their names.
    sites: Vec<(TextRange, SiteId)>,
    /// By their starts, the outer first.
    items: Vec<Nested>,
}

#[derive(PartialEq, Eq)]
struct Nested {
    range: TextRange,
    id: ItemId,
    /// The position of the nearest one before it that does not end sooner.
    outer: Option<usize>,
}

#[base_db::query(capacity = 96)]
pub(super) fn placed_sketch(db: &dyn Db, file: File) -> Placed {
    let source_map = parse::source_map(db, file);
    let names = source_map.sites.iter().map(|span| span.name);
    let mut sites: Vec<_> = names.zip((0..).map(SiteId)).collect();
    sites.sort_by_key(|(range, _)| range.start);

    let ranges = source_map.items.iter().map(|span| span.range);
    let nested = |(range, id)| Nested { range, id, outer: None };
    let mut items: Vec<_> = ranges.zip((0..).map(ItemId)).map(nested).collect();
    items.sort_by_key(|item| (item.range.start, Reverse(item.range.end)));
    for position in 0..items.len() {
        items[position].outer = reaching(&items[..position], items[position].range.end);
    }
    Placed { sketch: decode(&parse::section(db, file, Section::Sketch)), sites, items }
}

impl Placed {
    /// Those of the name that starts at an offset, with or without a sigil.
    pub(super) fn sites_at(&self, start: u32) -> impl Iterator<Item = SiteId> {
        let first = self.sites.partition_point(|(range, _)| range.start + 1 < start);
        let near = self.sites[first..].iter().take_while(move |(it, _)| it.start <= start + 1);
        near.filter(move |(range, _)| range.touches(start + 1)).map(|&(_, site)| site)
    }

    pub(super) fn item_around(&self, range: TextRange) -> ItemId {
        let started = self.items.partition_point(|item| item.range.start <= range.start);
        reaching(&self.items[..started], range.end).map_or(ItemId::ROOT, |it| self.items[it].id)
    }
}

/// The position of the last item that does not end before an offset.
fn reaching(items: &[Nested], end: u32) -> Option<usize> {
    let mut outwards = std::iter::successors(items.len().checked_sub(1), |&it| items[it].outer);
    outwards.find(|&it| items[it].range.end >= end)
}
