//! The search terms of one file, in a form that is searched without being decoded.

use serde::Deserialize;

use super::{Term, words};
use crate::facts::{Encoded, ItemTree, SourceMap, TextRange};

/// How much a word in a name says about a file, as a number of words elsewhere.
const NAME_WEIGHT: f32 = 4.0;
/// The weighted count at which a term has half of its greatest weight in a file of typical size.
const HALF_WEIGHT_COUNT: f32 = 3.0;
/// The words in a file of typical size. It is fixed, since facts depend on their own file alone.
const TYPICAL_FILE_WORDS: f32 = 1024.0;
/// The share of a count that is judged against the size of its file.
const LENGTH_NORMALISATION: f32 = 0.5;

/// Which item has which term, and how often.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Terms {
    /// Each term once, in four bytes, sorted. Hashes would spoil the compression of the lists.
    keys: Vec<u8>,
    /// For each term, a length in bytes and then its items: the distance from the last, and the counts.
    lists: Vec<u8>,
}

/// The occurrences of one term in one item's own text, without the items inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub in_name: bool,
    pub in_doc: u8,
    pub in_body: u8,
}

/// A term, an item and [`Counts`] in one word, which sorts in that order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Record(u64);

const NAME_BIT: u8 = 0x80;
const DOC_INCREMENT: u8 = 0x20;
const MAX_DOC_COUNT: u8 = 3;
const MAX_BODY_COUNT: u8 = DOC_INCREMENT - 1;

impl Record {
    fn new(term: Term, item: usize, counts: u8) -> Record {
        Record(u64::from(term.0) << 32 | u64::from((item as u32) << 8) | u64::from(counts))
    }

    fn term(self) -> Term {
        Term((self.0 >> 32) as u32)
    }

    fn item(self) -> u32 {
        self.0 as u32 >> 8
    }

    fn counts(self) -> Counts {
        let byte = self.0 as u8;
        let in_doc = (byte & !NAME_BIT) / DOC_INCREMENT;
        Counts { in_name: byte & NAME_BIT != 0, in_doc, in_body: byte & MAX_BODY_COUNT }
    }

    /// Adds the counts of a record for the same term and item.
    fn merge(self, other: Record) -> Record {
        let Counts { in_name, in_doc, in_body } = self.counts().plus(other.counts());
        let counts = (u8::from(in_name) * NAME_BIT)
            | (in_doc.min(MAX_DOC_COUNT) * DOC_INCREMENT)
            | in_body.min(MAX_BODY_COUNT);
        Record::new(self.term(), self.item() as usize, counts)
    }
}

impl Counts {
    pub fn plus(self, other: Counts) -> Counts {
        Counts {
            in_name: self.in_name || other.in_name,
            in_doc: self.in_doc.saturating_add(other.in_doc),
            in_body: self.in_body.saturating_add(other.in_body),
        }
    }
}

impl Terms {
    pub(crate) fn collect(text: &str, items: &ItemTree, source_map: &SourceMap) -> Terms {
        let mut records = Vec::with_capacity(text.len() / 8);
        for region in regions(text, source_map) {
            let terms = words(region.range.slice(text)).filter_map(Term::of);
            records.extend(terms.map(|term| Record::new(term, region.item, region.increment)));
        }
        for id in items.ids() {
            let terms = Term::of_name(&items[id].text);
            records.extend(terms.map(|term| Record::new(term, id.index(), NAME_BIT)));
        }
        records.sort_unstable();
        let (mut terms, mut list) = (Terms::default(), Vec::new());
        for of_term in records.chunk_by(|a, b| a.term() == b.term()) {
            let mut previous = 0;
            for same in of_term.chunk_by(|a, b| a.item() == b.item()) {
                let record = same[1..].iter().copied().fold(same[0], Record::merge);
                _ = postcard::to_io(&(record.item() - previous, record.0 as u8), &mut list);
                previous = record.item();
            }
            terms.keys.extend(of_term[0].term().0.to_le_bytes());
            _ = postcard::to_io(&list, &mut terms.lists);
            list.clear();
        }
        terms
    }

    pub(super) fn encode(&self) -> Encoded {
        Encoded::new(self.lists.clone(), &self.keys)
    }

    pub(crate) fn decode(section: &[u8]) -> Terms {
        let (lists, keys) = Encoded::split(section).unwrap_or_default();
        Terms { keys: keys.into(), lists: lists.into() }
    }

    /// Each term of the file once, with a weight for the index to keep.
    pub(crate) fn postings(&self) -> impl Iterator<Item = (u32, u8)> {
        let total: usize = self.lists().map(|(_, records)| records.count()).sum();
        // Rounded, so that most edits leave the weights of the words they do not touch alone.
        let length = total.next_power_of_two() as f32 / TYPICAL_FILE_WORDS;
        let half = HALF_WEIGHT_COUNT * (1.0 + LENGTH_NORMALISATION * (length - 1.0));
        self.lists().map(move |(term, records)| {
            let weighted = records.map(Record::counts).map(|counts| {
                NAME_WEIGHT * f32::from(counts.in_name) + f32::from(counts.in_doc + counts.in_body)
            });
            let count: f32 = weighted.sum();
            (term.0, (255.0 * count / (count + half)).ceil() as u8)
        })
    }

    /// For each of some terms, the items that have it, by their positions in the item tree.
    pub(crate) fn items_with(&self, terms: &[Term]) -> Vec<Vec<(u32, Counts)>> {
        let keys = self.keys.as_chunks().0;
        let place_of =
            |term: Term| keys.binary_search_by_key(&term.0, |&it| u32::from_le_bytes(it));
        let places = terms.iter().zip(0..).filter_map(|(&it, at)| Some((place_of(it).ok()?, at)));
        let mut places: Vec<(usize, usize)> = places.collect();
        places.sort_unstable();

        // A list is found by passing over those before it, which is done once for all terms.
        let mut found = vec![Vec::new(); terms.len()];
        let (mut lists, mut passed) = (self.lists(), 0);
        for same in places.chunk_by(|a, b| a.0 == b.0) {
            let Some((_, records)) = lists.nth(same[0].0 - passed) else { break };
            passed = same[0].0 + 1;
            let items: Vec<_> = records.map(|record| (record.item(), record.counts())).collect();
            same.iter().for_each(|&(_, position)| found[position].clone_from(&items));
        }
        found
    }

    fn lists(&self) -> impl Iterator<Item = (Term, impl Iterator<Item = Record>)> {
        let terms = self.keys.as_chunks().0.iter().map(|&key| Term(u32::from_le_bytes(key)));
        terms.zip(values::<&[u8]>(&self.lists)).map(|(term, list)| {
            let records = values::<(usize, u8)>(list).scan(0, move |item, (step, counts)| {
                *item += step;
                Some(Record::new(term, *item, counts))
            });
            (term, records)
        })
    }
}

fn values<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || {
        let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
        bytes = rest;
        Some(value)
    })
}

/// Text that belongs to one item, and what one word of it adds to the counts.
#[derive(Clone, Copy)]
struct Region {
    range: TextRange,
    item: usize,
    increment: u8,
}

/// Cuts a text into pieces that each belong to the innermost item or doc comment around them.
fn regions(text: &str, source_map: &SourceMap) -> Vec<Region> {
    let mut nested: Vec<Region> = Vec::with_capacity(source_map.items.len() * 2);
    for (item, span) in source_map.items.iter().enumerate().skip(1) {
        nested.push(Region { range: span.range, item, increment: 1 });
        nested.push(Region { range: span.doc, item, increment: DOC_INCREMENT });
    }
    nested.retain(|region| region.range.start < region.range.end);
    nested.sort_by_key(|region| (region.range.start, std::cmp::Reverse(region.range.end)));
    let end = text.len() as u32;
    nested.push(Region { range: TextRange { start: end, end }, item: 0, increment: 1 });

    let mut pieces = Vec::with_capacity(nested.len() * 2);
    let mut open = vec![Region { range: TextRange { start: 0, end }, item: 0, increment: 1 }];
    let mut offset = 0;
    for next in nested {
        while let Some(&inner) = open.last() {
            let end = inner.range.end.min(next.range.start);
            if offset < end {
                pieces.push(Region { range: TextRange { start: offset, end }, ..inner });
                offset = end;
            }
            if inner.range.end > next.range.start {
                break;
            }
            open.pop();
        }
        open.push(next);
    }
    pieces
}
