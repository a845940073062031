//! Prints the seconds that tree-sitter alone takes to parse a folder's source files on all cores:
//! the floor under a cold start.

#![allow(clippy::print_stdout, reason = "the result goes to the terminal")]

use std::time::Instant;

use codegraph_hir_lite::{classify, parse_only};
use rayon::prelude::*;

fn main() {
    let root = std::env::args().nth(1).unwrap_or_else(|| ".".to_owned());
    let entries = ignore::WalkBuilder::new(root).hidden(false).require_git(false).build().flatten();
    let sources: Vec<_> = entries
        .filter_map(|entry| {
            Some((classify(entry.path().to_str()?, None)?.language()?, entry.into_path()))
        })
        .collect();
    let start = Instant::now();
    sources.par_iter().for_each(|(language, path)| {
        if let Ok(text) = std::fs::read_to_string(path) {
            parse_only(*language, &text);
        }
    });
    println!("{}", start.elapsed().as_secs_f64());
}
