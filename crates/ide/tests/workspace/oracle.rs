//! What must hold of any answer, and a digest by which two databases are compared.

use std::ops::ControlFlow;
use std::path::Path;

use codegraph_ide::{
    CacheLocation, Error, ExploreOptions, Snapshot, SymbolQuery, Workspace, WorkspaceOptions,
};

/// The status, the export the answers to `queries` and the places of their first words, a line
/// for each row.
pub(crate) fn digest(snapshot: &Snapshot, queries: &[&str]) -> Result<Vec<String>, Error> {
    let mut lines = vec![format!("{:?}", snapshot.status()?)];
    snapshot.export(|row| {
        lines.push(format!("{row:?}"));
        ControlFlow::Continue(())
    })?;
    for word in queries.iter().flat_map(|query| query.split(' ').next()) {
        lines.push(format!("{:?}", snapshot.text(word, &Default::default())?));
        match snapshot.callers(&SymbolQuery::new(word), &Default::default()) {
            Err(Error::UnknownSymbol { .. }) => {}
            calls => lines.push(format!("{:?}", calls?)),
        }
    }
    if snapshot.require_source().is_ok() {
        for query in queries {
            lines.extend(explore(snapshot, query)?.lines().map(str::to_owned));
        }
    }
    Ok(lines)
}

/// An answer, once each of its numbered lines has been compared with that line of its file.
pub(crate) fn explore(snapshot: &Snapshot, query: &str) -> Result<String, Error> {
    let answer = snapshot.explore(query, &ExploreOptions::default())?;
    let markdown = format!("\n{}", answer.markdown);
    let sections: Vec<_> = markdown.split("\n#### ").skip(1).collect();
    assert_eq!(sections.len(), answer.files.len(), "{}", answer.markdown);
    for (section, file) in sections.iter().zip(&answer.files) {
        let source = snapshot.line_index(&file.path)?;
        for (number, text) in section.lines().filter_map(|line| line.split_once('\t')) {
            if let Ok(number) = number.parse::<u32>() {
                assert_eq!(text, source.line(number - 1), "{}:{number}", file.path);
            }
        }
    }
    Ok(answer.markdown)
}

/// A database that shares nothing with any other.
pub(crate) fn fresh(root: &Path) -> Workspace {
    let options = WorkspaceOptions::default().with_cache(CacheLocation::Memory).with_watch(false);
    Workspace::open(root, &options.with_threads(std::num::NonZero::<usize>::MIN)).unwrap()
}

/// Fails with the first line that differs, which is easier to read than both digests.
#[track_caller]
pub(crate) fn assert_same(actual: &[String], expected: &[String]) {
    actual.iter().zip(expected).for_each(|(actual, expected)| assert_eq!(actual, expected));
    assert_eq!(actual.len(), expected.len());
}
