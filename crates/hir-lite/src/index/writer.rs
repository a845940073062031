//! The single door through which files change, so that the index cannot drift from them.

use std::sync::{Arc, PoisonError, RwLockWriteGuard};

use always_assert::never;
use base_db::{Content, Db, File, LanguageTag, RootDatabase, Shelf, Workers};
use rustc_hash::{FxHashMap, FxHashSet};
use salsa::Setter;

use super::name_list::NameList;
use super::shard::{Postings, ShardEdit};
use super::stored::{LostIndex, Stored, StoredFiles};
use super::{Index, Posting, SHARDS, SPELLING_SHARDS, Shard, SpellingShard, places, shard_of};
use crate::extract::{Shift, Summary};
use crate::parse;

/// Below this many changed shards, waking other threads costs more than the work.
const MIN_SHARDS_TO_SHARE: usize = 1024;

/// Loading this many summaries takes as long as saving the index of a middling project does.
const MIN_UNSTORED_FILES: usize = 512;

/// The new state of one path.
pub struct FileUpdate {
    pub path: String,
    pub language: Option<LanguageTag>,
    pub content: Content,
    pub deprioritized: bool,
    /// Of `content`; empty for a manifest and for a file that is absent or skipped.
    pub summary: Summary,
}

pub struct IndexWriter {
    index: Index,
    files: FxHashMap<Box<str>, Indexed>,
    /// Those that the stored index has, with their slots. They join `files` when anything changes,
    /// which in most processes nothing does.
    unmapped: Vec<(File, u32)>,
    /// How many summaries have come since the index was last saved, or was loaded.
    unstored: usize,
    /// The files whose summaries the cache has in neither form.
    unkept: FxHashSet<File>,
    /// Whether a summary may be let go, to be derived from the cached facts when its file changes.
    pub relies_on_cache: bool,
}

struct Indexed {
    file: File,
    slot: u32,
    summary: Summary,
}

/// What a batch does to the index, gathered so that each input is set once.
struct Batch {
    shards: Vec<ShardEdit>,
    spellings: FxHashMap<usize, FxHashMap<File, NameList>>,
    appeared: Vec<File>,
    any_vanished: bool,
    source_count: usize,

    lets_go: bool,
}

impl IndexWriter {
    /// Creates the database's index, which must have its languages and no index yet.
    pub fn new(db: &RootDatabase) -> IndexWriter {
        IndexWriter::with_postings(db, (0..SHARDS).map(|_| Postings::default()))
    }

    /// Gives `db` the files of `original` and its index, but for the spellings, without reading any.
    /// Of those files, only the ones at `paths` may be updated.
    pub(crate) fn copying<'p>(
        db: &mut RootDatabase,
        original: &dyn Db,
        paths: impl Iterator<Item = &'p str>,
    ) -> IndexWriter {
        let index = Index::get(original);
        let postings = index.shards(original).iter().map(|shard| shard.postings(original).clone());
        let mut writer = IndexWriter::with_postings(db, postings);
        let paths: FxHashSet<_> = paths.collect();
        let mut copies = FxHashMap::default();
        let mut slots = super::slots(original).clone();
        for (slot, file) in (0..).zip(&mut slots).filter_map(|(at, it)| Some((at, it.as_mut()?))) {
            let (path, content) = (file.path(original), file.content(original).clone());
            let (language, deprioritized) = (file.language(original), file.deprioritized(original));
            let copy = File::new(db, path.into(), language, content, deprioritized);
            if paths.contains(path) {
                let summary = summary_of(original, *file);
                writer.files.insert(path.into(), Indexed { file: copy, slot, summary });
            }
            copies.insert(std::mem::replace(file, copy), copy);
        }
        let files = index.files(original).iter().filter_map(|file| copies.get(file).copied());
        writer.index.set_files(db).to(files.collect());
        writer.index.set_slots(db).to(Arc::new(slots.into()));
        writer.index.set_source_count(db).to(index.source_count(original));
        writer
    }

    fn with_postings(db: &RootDatabase, postings: impl Iterator<Item = Postings>) -> IndexWriter {
        let shards = postings.map(|postings| Shard::new(db, postings)).collect();
        let spellings = (0..SPELLING_SHARDS).map(|_| SpellingShard::new(db, Vec::new())).collect();
        let preludes = parse::extractors(db).iter().map(|extractor| {
            let spec = extractor.spec();
            let (language, content) =
                (LanguageTag(spec.name), Content::in_memory(spec.prelude.into()));
            let deprioritized = false;
            File::new(db, "".into(), Some(language), content, deprioritized)
        });
        let index = Index::new(
            db,
            shards,
            spellings,
            preludes.collect(),
            Arc::default(),
            None,
            Vec::new(),
            0,
        );
        IndexWriter {
            index,
            files: FxHashMap::default(),
            unmapped: Vec::new(),
            unstored: 0,
            unkept: FxHashSet::default(),
            relies_on_cache: false,
        }
    }

    /// Makes the stored index the base of this one, for the first updates, whose summaries it gave.
    pub fn start_from(&mut self, db: &mut RootDatabase, files: StoredFiles, first: &[FileUpdate]) {
        let mut is_live = vec![false; files.len()];
        first
            .iter()
            .filter_map(|it| it.summary.stored_slot)
            .for_each(|slot| is_live[slot as usize] = true);
        self.slots(db).resize(files.len(), None);
        let stored = Arc::new(Stored::new(files, is_live));
        // Each input that is set starts a revision, so new ones cost less.
        let postings = |number| Postings::stored(Arc::clone(&stored), number, ShardEdit::default());
        let shards = (0..SHARDS).map(|number| Shard::new(db, postings(number))).collect();
        self.index.set_shards(db).to(shards);
        self.index.set_stored(db).to(Some(stored));
    }

    /// The write that leaves the index in the cache if that spares the next process enough, and else
    /// the summaries that the stored index lacks. The database may change while it runs.
    pub fn plan_save(&mut self, db: &dyn Db) -> Option<Box<dyn FnOnce()>> {
        let unkept = std::mem::take(&mut self.unkept);
        if Shelf::is_behind(self.unstored, self.file_count(), MIN_UNSTORED_FILES) {
            self.unstored = 0;
            return Some(Box::new(super::saving::plan(db)?));
        }
        let mut entries = Vec::new();
        for file in unkept {
            if let Content::OnDisk(hash) = *file.content(db)
                && let Some(extractor) = parse::extractor_of(db, file)
                && let Some(indexed) = self.files.get_mut(file.path(db))
            {
                entries.extend(indexed.summary.entry_to_keep(extractor, hash));
            }
        }
        let cache = Arc::clone(db.cache());
        Some(Box::new(move || entries.into_iter().for_each(|(key, it)| cache.insert(key, &it))))
    }

    /// The input for a path that has ever been applied.
    pub fn file(&self, path: &str) -> Option<File> {
        self.files.get(path).map(|indexed| indexed.file)
    }

    /// Sets only the inputs that differ. Of several updates to one path, the last counts.
    pub fn apply(&mut self, db: &mut RootDatabase, mut updates: Vec<FileUpdate>) {
        let _span = tracing::debug_span!("index", files = updates.len()).entered();
        if !updates.is_sorted_by(|a, b| a.path < b.path) {
            updates.reverse();
            updates.sort_by(|a, b| a.path.cmp(&b.path));
            updates.dedup_by(|a, b| a.path == b.path);
        }
        self.files.extend(std::mem::take(&mut self.unmapped).into_iter().map(|(file, slot)| {
            (file.path(db).into(), Indexed { file, slot, summary: Summary::stored_at(slot) })
        }));
        let summaries = updates.iter().filter(|it| it.summary.is_worth_keeping).count();
        let files = self.files.len() + updates.len();
        // The index will be saved as a whole, so nothing needs these once they are postings.
        let lets_go = self.relies_on_cache
            && Shelf::is_behind(self.unstored + summaries, files, MIN_UNSTORED_FILES);
        let mut batch = Batch {
            shards: vec![ShardEdit::default(); self.index.shards(db).len()],
            spellings: FxHashMap::default(),
            appeared: Vec::new(),
            any_vanished: false,
            source_count: self.index.source_count(db),
            lets_go,
        };
        for update in updates {
            match update.summary.stored_slot {
                Some(slot) => self.add_stored(db, update, slot, &mut batch),
                None => self.update_file(db, update, &mut batch),
            }
        }
        self.write_shards(db, batch.shards);
        self.write_spellings(db, batch.spellings);
        if batch.any_vanished || !batch.appeared.is_empty() {
            self.write_file_list(db, batch.appeared, batch.any_vanished);
        }
        if batch.source_count != self.index.source_count(db) {
            self.index.set_source_count(db).to(batch.source_count);
        }
    }

    fn file_count(&self) -> usize {
        self.files.len() + self.unmapped.len()
    }

    /// For one of the first updates, whose postings the stored index has.
    fn add_stored(&mut self, db: &RootDatabase, update: FileUpdate, slot: u32, batch: &mut Batch) {
        let FileUpdate { path, language, content, deprioritized, .. } = update;
        let file = File::new(db, path.into(), language, content, deprioritized);
        self.slots(db)[slot as usize] = Some(file);
        self.unmapped.push((file, slot));
        batch.appeared.push(file);
        batch.source_count += 1;
    }

    fn slots<'db>(&self, db: &'db RootDatabase) -> RwLockWriteGuard<'db, Vec<Option<File>>> {
        self.index.slots(db).write().unwrap_or_else(PoisonError::into_inner)
    }

    fn update_file(&mut self, db: &mut RootDatabase, update: FileUpdate, batch: &mut Batch) {
        let FileUpdate { path, language, content, deprioritized, summary } = update;
        let exists = content != Content::Absent;
        let is_source = language.is_some() && content.hash().is_some();
        let lets_go =
            batch.lets_go && summary.is_worth_keeping && matches!(content, Content::OnDisk(_));
        let is_full = self.file_count() == Posting::SLOTS;
        let mut existed = false;
        let indexed = match self.files.get_mut(path.as_str()) {
            Some(indexed) => {
                let file = indexed.file;
                if indexed.summary.stored_slot.is_some() {
                    indexed.summary = stored_summary(db, file);
                }
                existed = *file.content(db) != Content::Absent;
                batch.source_count -=
                    usize::from(file.language(db).is_some() && file.content(db).hash().is_some());
                if *file.content(db) != content {
                    file.set_content(db).to(content);
                }
                if file.language(db) != language {
                    file.set_language(db).to(language);
                }
                if file.deprioritized(db) != deprioritized {
                    file.set_deprioritized(db).to(deprioritized);
                }
                indexed
            }
            None if !exists => return,
            None if never!(is_full, "no room in the index for {}", path) => return,
            None => {
                let file = File::new(db, path.as_str().into(), language, content, deprioritized);
                let mut slots = self.slots(db);
                let slot = slots.len() as u32;
                slots.push(Some(file));
                let indexed = Indexed { file, slot, summary: Summary::default() };
                self.files.entry(path.as_str().into()).or_insert(indexed)
            }
        };
        batch.source_count += usize::from(is_source);
        self.unstored += usize::from(is_source);
        if summary.is_worth_keeping {
            self.unkept.insert(indexed.file);
        }
        if exists != existed {
            batch.move_file(indexed, &path, exists);
        }
        batch.replace_summary(indexed, summary);
        if lets_go {
            indexed.summary = Summary::stored_at(indexed.slot);
        }
    }

    fn write_shards(&self, db: &mut RootDatabase, edits: Vec<ShardEdit>) {
        let edits = self.index.shards(db).iter().copied().zip(edits);
        let edits: Vec<_> = edits.filter(|(_, edit)| !edit.is_empty()).collect();
        let is_large = edits.len() >= MIN_SHARDS_TO_SHARE;
        let workers = if is_large { db.workers().clone() } else { Workers::default() };
        // Taken out of their inputs, the postings are edited where they lie.
        let taken = |(shard, edit): (Shard, _)| {
            (shard, shard.set_postings(db).to(Postings::default()), edit)
        };
        let olds: Vec<_> = edits.into_iter().map(taken).collect();
        for (shard, postings) in workers.map(olds, |(shard, old, edit)| (shard, old.edited(edit))) {
            shard.set_postings(db).to(postings);
        }
    }

    fn write_spellings(
        &self,
        db: &mut RootDatabase,
        edits: FxHashMap<usize, FxHashMap<File, NameList>>,
    ) {
        for (shard, changed) in edits {
            let shard = self.index.spellings(db)[shard];
            let mut files = shard.files(db).clone();
            files.retain(|(file, _)| !changed.contains_key(file));
            files.extend(changed);
            shard.set_files(db).to(files);
        }
    }

    fn write_file_list(&self, db: &mut RootDatabase, appeared: Vec<File>, any_vanished: bool) {
        let mut files = self.index.set_files(db).to(Vec::new());
        if any_vanished {
            files.retain(|file| *file.content(db) != Content::Absent);
        }
        let files = base_db::by_path(db, files.into_iter().chain(appeared));
        self.index.set_files(db).to(files);
    }
}

/// The summary from which a stored file's postings were made, to tell what a change takes away.
fn stored_summary(db: &RootDatabase, file: File) -> Summary {
    let source = parse::extractor_of(db, file).zip(file.content(db).hash());
    let summary = source.and_then(|(language, hash)| Summary::cached(db.cache(), language, hash));
    summary.unwrap_or_else(|| std::panic::resume_unwind(Box::new(LostIndex)))
}

/// From the cache if that has it.
pub(crate) fn summary_of(db: &dyn Db, file: File) -> Summary {
    let source = parse::extractor_of(db, file).zip(file.content(db).hash());
    let Some((extractor, hash)) = source else { return Summary::default() };
    let cache = db.cache().for_content(file.content(db));
    let compute = || Summary::compute(cache, extractor, hash, &base_db::file_text(db, file), None);
    Summary::cached(cache, extractor, hash).unwrap_or_else(compute)
}

impl Batch {
    fn move_file(&mut self, indexed: &Indexed, path: &str, appears: bool) {
        for (table, key) in places::keys(path).map(|key| key.locate()) {
            let edit = &mut self.shards[shard_of(table, key)];
            let postings = if appears { &mut edit.added } else { &mut edit.removed };
            postings.push(Posting::new(key, indexed.slot, 0));
        }
        if appears {
            self.appeared.push(indexed.file);
        } else {
            self.any_vanished = true;
        }
    }

    fn replace_summary(&mut self, indexed: &mut Indexed, summary: Summary) {
        let old_summary = std::mem::replace(&mut indexed.summary, summary);
        for (shift, (table, key, weight)) in old_summary.differences(&indexed.summary) {
            let edit = &mut self.shards[shard_of(table, key)];
            let postings = match shift {
                Shift::Come => &mut edit.added,
                Shift::Gone => &mut edit.removed,
            };
            postings.push(Posting::new(key, indexed.slot, weight));
        }
        if old_summary.spellings != indexed.summary.spellings {
            let shard = self.spellings.entry(indexed.slot as usize % SPELLING_SHARDS).or_default();
            shard.insert(indexed.file, NameList::new(&indexed.summary.spellings));
        }
    }
}
