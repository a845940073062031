//! Which names live code leads to. A word counts as a use wherever it stands and however it is
//! spelled, so nothing here depends on a call being resolved. Namesakes live and die together.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use base_db::{Db, File, RootDatabase, parallel};
use hir_lite::{Def, TextRange};
use rustc_hash::FxHashMap;

use super::candidates::{self, Place};

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Life {
    #[default]
    Dead,
    /// Only tests lead to it.
    Tested,
    Live,
}

pub(super) struct Names {
    ids: FxHashMap<Def, NameId>,
    entries: Vec<Entry>,
}

type NameId = usize;

#[derive(Clone, Default)]
struct Entry {
    life: Life,
    stands_elsewhere: bool,
    /// The names that stand in the definitions of this one, some of them several times.
    leads_to: Vec<NameId>,
}

/// What a word stands in.
#[derive(Clone, Copy)]
enum Holder {
    Candidate(NameId),
    Test,
    /// Any other text, which is taken to be live.
    Other,
}

impl Names {
    /// Each candidate comes with its [`spelling`].
    pub(super) fn read(db: &dyn Db, candidates: &[(Def, u64)]) -> Names {
        let mut by_spelling = FxHashMap::default();
        let mut ids = FxHashMap::default();
        for &(def, spelling) in candidates {
            let next = by_spelling.len();
            ids.insert(def, *by_spelling.entry(spelling).or_insert(next));
        }
        let mut names = Names { ids, entries: vec![Entry::default(); by_spelling.len()] };

        let files = text_search::all_files(db).iter();
        let layouts: Vec<_> = files.map(|&file| Layout::of(db, file, &by_spelling)).collect();
        // Other threads read the texts, which would leave this query with no dependency on them.
        layouts.iter().for_each(|layout| _ = layout.file.content(db));
        // Most words are of names that are known to live, and where else those stand says nothing.
        let is_live: Vec<_> = names.entries.iter().map(|_| AtomicBool::new(false)).collect();
        let uses_in = |db: &RootDatabase, layout: &Layout| {
            let mut uses = Vec::new();
            text_search::for_each_word(&base_db::file_text(db, layout.file), |offset, word| {
                let Some(&id) = by_spelling.get(&spelling(word)) else { return };
                if !is_live[id].load(Relaxed) {
                    let holder = layout.holder_at(offset);
                    if let Holder::Other = holder {
                        is_live[id].store(true, Relaxed);
                    }
                    uses.push((holder, id));
                }
            });
            uses
        };
        let mut roots = vec![Life::Dead; names.entries.len()];
        for (holder, id) in parallel::map(db, &layouts, uses_in).flatten() {
            match holder {
                Holder::Candidate(holder) if holder == id => continue,
                Holder::Candidate(holder) => names.entries[holder].leads_to.push(id),
                Holder::Test => roots[id] = roots[id].max(Life::Tested),
                Holder::Other => roots[id] = Life::Live,
            }
            names.entries[id].stands_elsewhere = true;
        }
        for (id, life) in roots.into_iter().enumerate() {
            names.raise(id, life);
        }
        names
    }

    pub(super) fn life(&self, def: Def) -> Life {
        self.entries[self.ids[&def]].life
    }

    /// Whether its name stands anywhere but in the definitions of that name.
    pub(super) fn stands_elsewhere(&self, def: Def) -> bool {
        self.entries[self.ids[&def]].stands_elsewhere
    }

    /// Takes a candidate to be live, with all that it leads to.
    pub(super) fn keep(&mut self, def: Def) {
        self.raise(self.ids[&def], Life::Live);
    }

    fn raise(&mut self, start: NameId, life: Life) {
        let mut pending = vec![start];
        while let Some(id) = pending.pop() {
            let entry = &mut self.entries[id];
            if entry.life < life {
                entry.life = life;
                pending.extend(&entry.leads_to);
            }
        }
    }
}

/// Where the candidates and the inline tests of one file are.
struct Layout {
    file: File,
    is_test: bool,
    /// By start, so an inner one follows those around it.
    stretches: Vec<Stretch>,
}

struct Stretch {
    range: TextRange,
    holder: Holder,
    /// The furthest end of this one and those before it, which ends a search backwards.
    reach: u32,
}

impl Layout {
    fn of(db: &dyn Db, file: File, ids: &FxHashMap<u64, NameId>) -> Layout {
        let stretch = |&Place { spelling, range, .. }| {
            let holder = spelling.map_or(Holder::Test, |it| Holder::Candidate(ids[&it]));
            Stretch { range, holder, reach: 0 }
        };
        let places = file.language(db).map(|_| candidates::places_in(db, file));
        let mut stretches: Vec<_> = places.into_iter().flatten().map(stretch).collect();
        stretches.sort_by_key(|stretch| stretch.range.start);
        let mut reach = 0;
        for stretch in &mut stretches {
            reach = reach.max(stretch.range.end);
            stretch.reach = reach;
        }
        Layout { file, is_test: hir_lite::is_test_file(db, file), stretches }
    }

    fn holder_at(&self, offset: u32) -> Holder {
        let started = self.stretches.partition_point(|it| it.range.start <= offset);
        let mut open = self.stretches[..started].iter().rev().take_while(|it| offset < it.reach);
        match open.find(|it| offset < it.range.end) {
            Some(innermost) => innermost.holder,
            None if self.is_test => Holder::Test,
            None => Holder::Other,
        }
    }
}

/// What the spellings of a name share, whatever their case and separators.
pub(super) fn folded(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The FNV-1a hash of [`folded`]. Every word of the project comes here, and nearly all are ASCII.
pub(super) fn spelling(name: &str) -> u64 {
    const START: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x100_0000_01b3;
    /// It makes a capital small, and is set in every digit.
    const CASE_BIT: u8 = 0x20;
    let add = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(PRIME);
    let mut hash = START;
    for byte in name.bytes() {
        if byte.is_ascii_alphanumeric() {
            hash = add(hash, byte | CASE_BIT);
        } else if !byte.is_ascii() {
            return folded(name).bytes().fold(START, add);
        }
    }
    hash
}
