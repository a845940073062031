//! Scores call edges against what each language's compiler or type checker resolves.
//!
//! Precision is right links over links made at the sampled sites, where a link from a call into
//! another package is wrong. Recall is right links over the sites whose target is in the repository.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use anyhow::{Result, bail};
use serde_json::Value;

use super::tool::Tool;
use super::{Options, mean};
use crate::output;

/// From a site's path and line and the target's name, to each target's path, first and last line.
type Links = HashMap<(String, u32, String), BTreeSet<(String, u32, u32)>>;

const PEER_CALLS: &str = "
    select source.file_path, edges.line, target.name, target.file_path, target.start_line, target.end_line
    from edges join nodes source on source.id = edges.source join nodes target on target.id = edges.target
    where edges.kind in ('calls', 'instantiates') and edges.provenance is null and edges.line is not null
        and source.kind != 'import' and target.kind != 'import'";

pub(super) fn run(tool: &Tool, options: &Options) -> Result<()> {
    let mut scores = Vec::new();
    for (name, file) in options.data("calls")? {
        let root = tool.prepare(&name)?;
        let links = if tool.is_peer { peer_links(&root)? } else { our_links(tool, &root)? };
        let (mut right, mut made, mut internal) = (0.0, 0.0, 0.0);
        for row in fs::read_to_string(file)?.lines().skip(1) {
            let [path, line, expr_line, callee, target_path, target_line] =
                row.split('\t').collect::<Vec<_>>()[..]
            else {
                bail!("bad row: {row}")
            };
            let at =
                |line: &str| links.get(&(path.to_owned(), line.parse().ok()?, callee.to_owned()));
            // The peer places a call where its expression starts; we place it at the callee's name.
            let found =
                at(expr_line).filter(|_| tool.is_peer).or(at(line)).cloned().unwrap_or_default();
            let wanted: u32 = target_line.parse()?;
            let hit = found.iter().any(|(path, first, last)| {
                path == target_path && (*first..=*last).contains(&wanted)
            });
            right += f64::from(hit);
            made += found.len() as f64;
            internal += f64::from(target_path != "-");
            if options.verbose && (found.len() > usize::from(hit) || (target_path != "-" && !hit)) {
                println!(
                    "  {path}:{line} {callee} wants {target_path}:{target_line}, got {found:?}"
                );
            }
        }
        let (precision, recall) = (right / f64::max(made, 1.0), right / internal);
        println!("{} {name:17}precision={precision:.3} recall={recall:.3}", tool.name());
        scores.push((precision, recall));
    }
    let (precision, recall) =
        (mean(scores.iter().map(|score| score.0)), mean(scores.iter().map(|score| score.1)));
    println!("{} {:17}precision={precision:.3} recall={recall:.3}", tool.name(), "all");
    Ok(())
}

/// Neither guesses nor the fan-out of dispatch.
fn our_links(tool: &Tool, root: &Path) -> Result<Links> {
    let mut links = Links::new();
    for row in output(tool.command().args(["export", "--path"]).arg(root))?.lines() {
        let row: Value = serde_json::from_str(row)?;
        if row["type"] == "call"
            && (row["resolution"] == "exact" || row["resolution"] == "inferred")
        {
            let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
            let line = |value: &Value| value["line"].as_u64().unwrap_or_default() as u32;
            let target = &row["target"];
            let site = (text(&row["path"]), line(&row), text(&target["name"]));
            links.entry(site).or_default().insert((
                text(&target["path"]),
                line(target),
                line(target),
            ));
        }
    }
    Ok(links)
}

fn peer_links(root: &Path) -> Result<Links> {
    let database = rusqlite::Connection::open(root.join(".codegraph/codegraph.db"))?;
    let mut statement = database.prepare(PEER_CALLS)?;
    let mut rows = statement.query([])?;
    let mut links = Links::new();
    while let Some(row) = rows.next()? {
        links.entry((row.get(0)?, row.get(1)?, row.get(2)?)).or_default().insert((
            row.get(3)?,
            row.get(4)?,
            row.get(5)?,
        ));
    }
    Ok(links)
}
