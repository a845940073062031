//! Asks what happens on a concrete URL, and looks for the first line of the handler that runs.

use anyhow::Result;

use super::answers::{self, Function};
use super::mcp::Server;
use super::tool::Tool;
use super::{Options, corpus, mean};

pub(super) fn run(tool: &Tool, options: &Options) -> Result<()> {
    let mut outcomes = Vec::new();
    for (name, _) in options.data("routes")? {
        let root = corpus::repository(&name)?;
        let mut server = Server::start(tool, &tool.prepare(&name)?)?;
        let first = outcomes.len();
        for [method, url, _, path, line, symbol] in corpus::table(&format!("routes/{name}.tsv"))? {
            let request = format!("{} {url}", method.replace("ANY", "GET"));
            let answer = server.explore(&format!("What happens on {request}?"))?;
            let line = line.parse()?;
            let head = [Function { path, symbol, start: line, end: line }];
            let is_shown = answers::missed(&answer, &head, &root)?.is_empty();
            if options.verbose && !is_shown {
                println!("  {request} lacks {}:{line}", head[0].path);
            }
            outcomes.push((is_shown, answer.chars().count()));
        }
        println!("{} {name:13}{}", tool.name(), summary(&outcomes[first..]));
    }
    println!("{} {:13}{}", tool.name(), "all", summary(&outcomes));
    Ok(())
}

fn summary(outcomes: &[(bool, usize)]) -> String {
    format!(
        "routes={} handler={:.3} chars={:.0}",
        outcomes.len(),
        mean(outcomes.iter().map(|&(is_shown, _)| f64::from(is_shown))),
        mean(outcomes.iter().map(|&(_, chars)| chars as f64)),
    )
}
