//! A second database, in which some files differ: the project as it was, or as it would be.

use std::collections::BTreeMap;
use std::path::Path;

use base_db::{Db, File, FileState, Role, RootDatabase, TextWriter};

use crate::{FileUpdate, IndexWriter, LanguageSet, index, wiring};

/// It shares the index and the cache, so it costs little more than the files that differ. Salsa
/// never frees an input, which is why these are not put into `original` and taken out again.
pub fn variant(original: &dyn Db, changes: &BTreeMap<String, FileState>) -> RootDatabase {
    let _span = tracing::debug_span!("variant").entered();
    let root = original.root().map(Path::to_owned);
    let (cache, workers) = (original.cache().clone(), original.workers().clone());
    let mut db = RootDatabase::new(root, cache, workers);
    LanguageSet::of(original).install(&db);
    crate::kept::install(&db);
    wiring::of(original).inspect(|wiring| wiring.install(&db));

    let (texts, sources): (Vec<_>, Vec<_>) =
        changes.iter().partition(|(_, it)| it.role == Role::Text);
    let state =
        |file: File| FileState::like(original, file, Role::Text, file.content(original).clone());
    let all = base_db::text_files(original).iter().map(|&it| (it.path(original), state(it)));
    let all: Vec<_> = all.collect();
    let all = all.iter().map(|(path, state)| (*path, state));
    TextWriter::default().apply(&mut db, all.chain(texts.iter().map(|&(path, it)| (&**path, it))));

    let mut writer =
        IndexWriter::copying(&mut db, original, sources.iter().map(|(path, _)| &***path));
    let update = |&(path, state): &(&String, &FileState)| {
        original.unwind_if_revision_cancelled();
        let FileState { role, ref content, deprioritized, .. } = *state;
        let (language, content) = (role.language(), content.clone());
        let loose = File::new(&db, path.as_str().into(), language, content.clone(), deprioritized);
        let summary = index::summary_of(&db, loose);
        FileUpdate { path: path.clone(), language, content, deprioritized, summary }
    };
    let updates = sources.iter().map(update).collect();
    writer.apply(&mut db, updates);
    db
}
