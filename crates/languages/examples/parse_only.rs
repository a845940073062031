//! Prints the seconds that tree-sitter alone takes to parse a folder's source files on all cores:
//! the floor under a cold start.

#![allow(clippy::print_stdout, reason = "the result goes to the terminal")]

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::time::Instant;

use base_db::Workers;
use codegraph_languages::ALL;
use hir_lite::Lowering;
use tree_sitter::{Parser, Tree};

fn main() {
    let root = std::env::args().nth(1).unwrap_or_else(|| ".".to_owned());
    let entries = ignore::WalkBuilder::new(root).hidden(false).require_git(false).build().flatten();
    let sources: Vec<_> = entries.filter_map(|entry| source(entry.into_path())).collect();
    let start = Instant::now();
    Workers::new(None).map(&sources, |(lowering, path)| drop(parse(*lowering, path)));
    println!("{}", start.elapsed().as_secs_f64());
}

fn source(path: PathBuf) -> Option<(&'static dyn Lowering, PathBuf)> {
    let language = ALL.classify(path.to_str()?, None)?.language()?;
    Some((ALL.get(language)?.as_lowering()?, path))
}

fn parse(lowering: &dyn Lowering, path: &Path) -> Option<Tree> {
    thread_local! {
        static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
    }
    let text = std::fs::read_to_string(path).ok()?;
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(lowering.grammar(&text).language()).ok()?;
        parser.parse(&text, None)
    })
}
