//! Which names live code leads to. A word counts as a use wherever it stands and however it is
//! spelled, so nothing here depends on a call being resolved. Namesakes live and die together.

use base_db::{Db, File};
use hir_lite::{Def, Flags, ItemRef, Name, TextRange};
use rustc_hash::FxHashMap;

use crate::source;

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
    pub(super) fn read(db: &dyn Db, candidates: &[Def]) -> Names {
        let mut by_spelling = FxHashMap::default();
        let mut ids = FxHashMap::default();
        for &def in candidates {
            let next = by_spelling.len();
            ids.insert(def, *by_spelling.entry(folded_name(&def.item(db).text)).or_insert(next));
        }
        let mut names = Names { ids, entries: vec![Entry::default(); by_spelling.len()] };

        let files = text_search::all_files(db);
        // Other threads read the texts, which would leave this query with no dependency on them.
        files.iter().for_each(|file| _ = file.content(db));
        let id_of = |word: &str| by_spelling.get(&folded_name(word)).copied();
        let mut roots = vec![Life::Dead; names.entries.len()];
        let mut layout = Layout::default();
        for (file, id, word) in text_search::find_words(db, files, id_of) {
            if layout.file != Some(file) {
                layout = Layout::of(db, file, &names.ids);
            }
            match layout.holder_at(word.name.start) {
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
#[derive(Default)]
struct Layout {
    file: Option<File>,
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
    fn of(db: &dyn Db, file: File, ids: &FxHashMap<Def, NameId>) -> Layout {
        let is_test = hir_lite::is_test_file(db, file);
        let mut stretches = Vec::new();
        if !is_test && source::is_source(db, file) {
            for item in ItemRef::root(db, file).file_items() {
                let holder = match ids.get(&item.def()) {
                    Some(&id) => Holder::Candidate(id),
                    None if item.flags.contains(Flags::TEST) => Holder::Test,
                    None => continue,
                };
                let span = item.span(db);
                let has_comment = span.doc.start < span.doc.end;
                let range = if has_comment { span.range.cover(span.doc) } else { span.range };
                stretches.push(Stretch { range, holder, reach: 0 });
            }
        }
        stretches.sort_by_key(|stretch| stretch.range.start);
        let mut reach = 0;
        for stretch in &mut stretches {
            reach = reach.max(stretch.range.end);
            stretch.reach = reach;
        }
        Layout { file: Some(file), is_test, stretches }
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

/// The hash of [`folded`]. Every word of the project comes here, so the usual one allocates nothing.
fn folded_name(name: &str) -> Name {
    let mut letters = [0; 64];
    if !name.is_ascii() || name.len() > letters.len() {
        return Name::new(&folded(name));
    }
    let mut length = 0;
    for byte in name.bytes() {
        letters[length] = byte.to_ascii_lowercase();
        length += usize::from(byte.is_ascii_alphanumeric());
    }
    Name::of_bytes(&letters[..length])
}
