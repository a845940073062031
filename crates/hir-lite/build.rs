//! Fingerprints what shapes the stored bytes, for the cache key.

use std::path::Path;
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3;

/// `extract` and all that it imports but `spec`, as `xtask/tests/modules.rs` checks.
const SOURCES: [&str; 5] = ["extract", "facts", "lower", "name.rs", "syntax"];

fn main() -> io::Result<()> {
    let mut hasher = Xxh3::new();
    println!("cargo::rerun-if-changed=Cargo.toml");
    for pin in fs::read_to_string("Cargo.toml")?.lines().filter(|line| line.contains("\"=")) {
        hasher.update(pin.as_bytes());
    }
    for source in SOURCES {
        println!("cargo::rerun-if-changed=src/{source}");
        hash_tree(&Path::new("src").join(source), &mut hasher)?;
    }
    println!("cargo::rustc-env=EXTRACTOR_VERSION={:032x}", hasher.digest128());
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
    if path.is_dir() {
        let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::path);
        return entries.iter().try_for_each(|entry| hash_tree(&entry.path(), hasher));
    }
    hasher.update(&fs::read(path)?);
    Ok(())
}
