//! What a second process has to read.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use codegraph_base_db::{ContentHash, FactCache};

use crate::{Echo, Project};

/// Indexes until the files are old enough for their stamps to be trusted, and saves those.
fn settled(files: &[(&str, &str)]) -> (Project, Arc<FactCache>) {
    let cache = Arc::<FactCache>::default();
    let mut project = Project::new(files).reopen(Arc::clone(&cache), false);
    let looked_at = AtomicUsize::new(1);
    while looked_at.swap(0, Ordering::Relaxed) > 0 {
        let count = |_| looked_at.fetch_add(1, Ordering::Relaxed) < usize::MAX;
        project.vfs.refresh(&Echo { recalls: false }, &count).unwrap();
    }
    project.vfs.plan_stamps(1).into_iter().for_each(|save| save());
    (project, cache)
}

#[test]
fn an_unchanged_file_is_not_read() {
    let (project, cache) = settled(&[("a.py", "x")]);
    // With the file gone once it has been walked, only its stamp can tell what it held.
    let vanish = |_| fs::remove_file(project.path("a.py")).is_ok();
    let refresh = project.reopen(cache, false).vfs.refresh(&Echo { recalls: true }, &vanish);
    assert_eq!(refresh.unwrap().changes[0].state.content.hash(), Some(ContentHash::of("x")));
}

#[cfg(unix)]
#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    let (project, cache) = settled(&[("a.py", "x")]);
    let modified = project.path("a.py").metadata().unwrap().modified().unwrap();
    project.write("a.py", "y");
    fs::File::options()
        .write(true)
        .open(project.path("a.py"))
        .unwrap()
        .set_modified(modified)
        .unwrap();
    let mut restarted = project.reopen(cache, false);
    restarted.changes_with(&Echo { recalls: true });
    assert_eq!(restarted.files["a.py"].0.content.hash(), Some(ContentHash::of("y")));
}

#[test]
fn a_file_whose_summary_is_lost_is_read_again() {
    let (project, cache) = settled(&[("a.py", "x")]);
    assert_eq!(project.reopen(cache, false).changes(), ["a.py: x"]);
}

#[test]
fn the_format_of_an_unchanged_lookalike_is_remembered() {
    let (project, cache) = settled(&[("de.ts", "<?xml version='1.0'?>")]);
    let vanish = |_| fs::remove_file(project.path("de.ts")).is_ok();
    let refresh = project.reopen(cache, false).vfs.refresh(&Echo { recalls: true }, &vanish);
    let state = refresh.unwrap().changes.remove(0).state;
    assert_eq!((state.role, state.lookalike), (crate::Role::Text, Some(&crate::XML)));
}

#[cfg(target_os = "linux")]
#[test]
fn a_kept_listing_hides_no_change() {
    let paths: Vec<_> = (0..40).map(|number| format!("m{number}/a.py")).collect();
    let mut files: Vec<_> = paths.iter().map(|path| (&**path, "x")).collect();
    files.extend([
        (".gitignore", "old.py"),
        ("m1/old.py", "x"),
        ("m2/run", "plain"),
        ("codegraph.json", "{}"),
    ]);
    let (mut project, cache) = settled(&files);
    project.vfs.plan_listings().unwrap()();
    let restart = || {
        let mut restarted = project.reopen(Arc::clone(&cache), false);
        restarted.changes_with(&Echo { recalls: false });
        restarted
    };
    assert!(restart().vfs.plan_listings().is_none(), "no folder is listed again");
    let is_source =
        |path| restart().files.get(path).is_some_and(|it| it.0.role.language().is_some());
    assert_eq!(
        ["m0/b.py", "m1/old.py", "m2/run", "m3/a.py"].map(is_source),
        [false, false, false, true]
    );

    // Only the first of these changes a folder's own times.
    project.write("m0/b.py", "x");
    assert!(is_source("m0/b.py"));
    project.write("m2/run", "#!/bin/sh");
    assert!(is_source("m2/run"));
    project.write("codegraph.json", r#"{"exclude": ["/m3/a.py"]}"#);
    assert!(!is_source("m3/a.py"));
    project.write("codegraph.json", "{}");
    project.write(".gitignore", "");
    assert!(is_source("m1/old.py"));
}
