//! Asks a question about a folder, and prints the call path and where each piece of source is.
//!
//! ```sh
//! cargo run -p codegraph-ide --example explore -- . "Workspace request refresh"
//! ```

use std::io::Write;

use codegraph_ide::{ExploreOptions, RequestOptions, Workspace, WorkspaceOptions};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut arguments = std::env::args().skip(1);
    let (Some(folder), Some(query)) = (arguments.next(), arguments.next()) else {
        return Err("usage: explore FOLDER QUERY".into());
    };

    // One question needs no watcher.
    let workspace = Workspace::open(folder, &WorkspaceOptions::default().with_watch(false))?;
    let options = RequestOptions::default()
        .with_progress(|progress| eprintln!("indexed {} of {}", progress.done, progress.total));
    let answer = workspace
        .request(&options, |snapshot| snapshot.explore(&query, &ExploreOptions::default()))?;

    let mut out = std::io::stdout().lock();
    for step in &answer.flow {
        writeln!(out, "-> {}", step.name)?;
    }
    for file in &answer.files {
        writeln!(out, "{}", file.path)?;
        for span in &file.spans {
            writeln!(out, "    {}", span.name)?;
        }
    }
    Ok(())
}
