use std::fs;

use proptest::prelude::*;
use tempfile::TempDir;

use super::*;

fn entry(n: u32) -> (CacheKey, Vec<u8>) {
    let key = CacheKey(xxhash_rust::xxh3::xxh3_128(&n.to_le_bytes()));
    // Hashes, which compression leaves at their size.
    let words = (0..=n % 450)
        .map(|index| xxhash_rust::xxh3::xxh3_64_with_seed(&n.to_le_bytes(), index.into()));
    (key, words.flat_map(u64::to_le_bytes).collect())
}

fn fill(cache: &FactCache, numbers: std::ops::Range<u32>) {
    numbers.map(entry).for_each(|(key, bytes)| cache.insert(key, &bytes));
    cache.flush();
}

/// How many of the entries are found. None may be wrong.
fn hits(cache: &FactCache, numbers: std::ops::Range<u32>) -> usize {
    let found = numbers.map(entry).filter_map(|(key, bytes)| Some((cache.get(key)?, bytes)));
    found.inspect(|(found, stored)| assert_eq!(found, stored)).count()
}

#[test]
fn entries_move_from_memory_to_the_next_process() {
    let folder = TempDir::new().unwrap();
    let cache = FactCache::on_disk(folder.path());
    fill(&cache, 0..50);
    assert_eq!(cache.memory.lock().young_bytes, 0);
    assert_eq!(hits(&FactCache::on_disk(folder.path()), 0..60), 50);
    assert_eq!(cache_usage(folder.path()).entries, 50);
}

#[test]
fn a_value_comes_back_with_its_hashes_whether_or_not_it_compresses() {
    let (cache, (key, hashes)) = (FactCache::default(), entry(40));
    for bytes in [&[][..], &[7; 3], &[7; 3000], &hashes] {
        cache.insert_with_hashes(key, bytes, &hashes);
        assert_eq!(cache.get(key), Some([bytes, &hashes].concat()));
    }
}

#[test]
fn memory_is_bounded_without_a_flush() {
    let folder = TempDir::new().unwrap();
    let cache = FactCache::on_disk(folder.path());
    (0..6000).map(entry).for_each(|(key, bytes)| cache.insert(key, &bytes));
    assert!(cache.memory.lock().young_bytes < BATCH_BYTES);
    assert_eq!(hits(&cache, 0..6000), 6000);
}

#[test]
fn unsaved_buffers_stay_off_the_disk() {
    let folder = TempDir::new().unwrap();
    let cache = FactCache::on_disk(folder.path());
    let draft = Content::InMemory {
        hash: crate::ContentHash([0; 16]),
        text: "draft".into(),
        unsaved: true,
    };
    let unsaved = cache.for_content(&draft);
    fill(unsaved, 0..6000);
    cache.flush();
    assert_eq!(hits(unsaved, 5900..6000), 100);
    assert_eq!(hits(unsaved, 0..100), 0);
    assert_eq!(cache_usage(folder.path()).entries, 0);
}

#[test]
fn a_folder_that_cannot_be_written_leaves_entries_in_memory() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let cache = FactCache::on_disk(&file.path().join("cache"));
    fill(&cache, 0..50);
    assert_eq!(hits(&cache, 0..50), 50);
    assert!(cache.check_writable().is_err());
}

#[cfg(unix)]
#[test]
fn files_are_for_the_user_alone() {
    use std::os::unix::fs::PermissionsExt;

    let folder = TempDir::new().unwrap();
    let files = || fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path());
    let mode = |file: PathBuf| file.metadata().unwrap().permissions().mode() & 0o777;
    let first = FactCache::on_disk(folder.path());
    fill(&first, 0..5);
    assert_eq!(files().map(mode).collect::<Vec<_>>(), [0o600; 3]);

    files().for_each(|file| fs::set_permissions(file, PermissionsExt::from_mode(0o666)).unwrap());
    assert_eq!(hits(&FactCache::on_disk(folder.path()), 0..5), 5);
    assert_eq!(files().map(mode).collect::<Vec<_>>(), [0o600; 3]);
}

/// Permissions do not bind root, so a folder in the place of the log's index is what stops writing.
#[cfg(unix)]
#[test]
fn a_cache_that_cannot_be_written_is_read_with_or_without_its_log() {
    let original = TempDir::new().unwrap();
    let writer = FactCache::on_disk(original.path());
    fill(&writer, 0..50);
    (50..60).map(entry).for_each(|(key, bytes)| writer.insert(key, &bytes));
    writer.write_batch();

    let files = ["facts-1.sqlite", "facts-1.sqlite-wal"];
    for (copied, entries) in [(&files[..1], 50), (&files[..], 60)] {
        let folder = TempDir::with_prefix("odd ?#%41").unwrap();
        for name in copied {
            fs::copy(original.path().join(name), folder.path().join(name)).unwrap();
        }
        fs::create_dir(folder.path().join("facts-1.sqlite-shm")).unwrap();

        let cache = FactCache::on_disk(folder.path());
        assert_eq!(cache.check_writable(), Err("it is read-only".to_owned()));
        fill(&cache, 60..70);
        assert_eq!(hits(&cache, 0..70), entries + 10);
        assert_eq!(cache_usage(folder.path()).entries, entries as u64);
        assert_eq!(fs::read_dir(&folder).unwrap().count(), copied.len() + 1);
    }
}

#[test]
fn a_full_store_drops_its_oldest_entries() {
    let folder = TempDir::new().unwrap();
    let limit = 1 << 20;
    let cache = FactCache { store: Some(Store::new(folder.path(), limit)), ..FactCache::default() };
    (0..100).for_each(|batch| fill(&cache, batch * 30..(batch + 1) * 30));
    assert!(cache_usage(folder.path()).bytes < limit * 5 / 4);
    assert_eq!((hits(&cache, 0..100), hits(&cache, 2900..3000)), (0, 100));
}

#[test]
fn several_writers_share_one_folder() {
    let folder = TempDir::new().unwrap();
    std::thread::scope(|scope| {
        for start in [0, 100, 200, 300] {
            let cache = FactCache::on_disk(folder.path());
            scope.spawn(move || fill(&cache, start..start + 200));
        }
    });
    assert_eq!(hits(&FactCache::on_disk(folder.path()), 0..500), 500);
}

#[test]
fn clearing_spares_other_files() {
    let folder = TempDir::new().unwrap();
    fill(&FactCache::on_disk(folder.path()), 0..5);
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    clear_cache(folder.path()).unwrap();
    let left: Vec<_> = fs::read_dir(&folder).unwrap().map(|it| it.unwrap().file_name()).collect();
    assert_eq!(left, ["notes.txt"]);
}

/// Damages the file of a cache that holds entries 0 to 100.
fn damaged(damage: impl FnOnce(&mut Vec<u8>)) -> TempDir {
    let folder = TempDir::new().unwrap();
    fill(&FactCache::on_disk(folder.path()), 0..100);
    let file = folder.path().join("facts-1.sqlite");
    let mut bytes = fs::read(&file).unwrap();
    damage(&mut bytes);
    fs::write(&file, bytes).unwrap();
    folder
}

#[test]
fn a_ruined_file_is_replaced() {
    let ruins: [fn(&mut Vec<u8>); 3] =
        [|bytes| bytes.fill(0xa5), |bytes| bytes.truncate(10_000), |bytes| bytes[8192..].fill(7)];
    for ruin in ruins {
        let folder = damaged(ruin);
        let cache = FactCache::on_disk(folder.path());
        assert_eq!(hits(&cache, 0..100), 0);
        fill(&cache, 0..100);
        assert_eq!(hits(&FactCache::on_disk(folder.path()), 0..100), 100);
    }
}

proptest! {
    #[test]
    fn damage_never_gives_a_wrong_value(flips: Vec<(prop::sample::Index, u8)>) {
        let folder = damaged(|bytes| flips.iter().for_each(|(at, bits)| *at.get_mut(bytes) ^= bits));
        let cache = FactCache::on_disk(folder.path());
        hits(&cache, 0..100);
        fill(&cache, 100..110);
        hits(&cache, 0..110);
    }
}
