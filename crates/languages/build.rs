//! Fingerprints the lowerings and their grammars, for the cache key.

use std::path::Path;
use std::{fs, io};

use xxhash_rust::xxh3::Xxh3;

fn main() -> io::Result<()> {
    let mut hasher = Xxh3::new();
    println!("cargo::rerun-if-changed=Cargo.toml");
    for pin in fs::read_to_string("Cargo.toml")?.lines().filter(|line| line.contains("\"=")) {
        hasher.update(pin.as_bytes());
    }
    // Without its grammar, a header in one of these is parsed as C.
    hasher.update(&[cfg!(feature = "cpp"), cfg!(feature = "objc")].map(u8::from));
    println!("cargo::rerun-if-changed=src");
    hash_tree(Path::new("src"), &mut hasher)?;
    println!("cargo::rustc-env=LOWERING_VERSION={:032x}", hasher.digest128());
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut Xxh3) -> io::Result<()> {
    if path.is_dir() {
        let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::path);
        return entries.iter().try_for_each(|entry| hash_tree(&entry.path(), hasher));
    }
    // A prelude is a file like any other, whose facts are stored under the hash of its text.
    if path.extension().is_some_and(|extension| extension == "rs" || extension == "scm") {
        hasher.update(&fs::read(path)?);
    }
    Ok(())
}
