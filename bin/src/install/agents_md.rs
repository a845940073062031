//! The lines in AGENTS.md that teach the command line to sub-tasks, which see no MCP instructions.

use std::ops::Range;

use anyhow::bail;

use super::{block, newline_of};

pub(super) const START: &str = "<!-- codegraph:start -->";
const END: &str = "<!-- codegraph:end -->";

pub(crate) const LESSON: &str = "\
## Reading this codebase

Before grep or opening files, run `codegraph explore \"QUERY\"`. It prints the call path and the source
that matters, with line numbers, and needs no set-up. Ask in one sentence and add the names that
you can guess (`Type.method`, both ends of a flow), or paste the error message.

- `codegraph callers SYMBOL` lists every call site, and `codegraph impact SYMBOL` what depends on it.
- `codegraph text PATTERN` finds every line that has a text, under its function or key.
- `codegraph affected --since HEAD` lists the tests that your changes reach.";

pub(super) fn add(text: Option<&str>) -> anyhow::Result<String> {
    let lines = format!("{START}\n{LESSON}\n{END}");
    if let Some(text) = text
        && let Some(old) = find(text)?
    {
        let lines = lines.replace('\n', newline_of(text));
        return Ok([&text[..old.start], &lines, &text[old.end..]].concat());
    }
    Ok(block::append(text, &(lines + "\n")))
}

pub(super) fn remove(text: &str) -> anyhow::Result<Option<String>> {
    Ok(match find(text)? {
        Some(lines) => block::remove(text, lines),
        None => Some(text.into()),
    })
}

fn find(text: &str) -> anyhow::Result<Option<Range<usize>>> {
    match (&*lines_equal_to(START, text), &*lines_equal_to(END, text)) {
        ([], []) => Ok(None),
        (&[start], &[end]) if start < end => Ok(Some(start..end + END.len())),
        _ => bail!("it needs one `{START}` and then one `{END}`, or neither"),
    }
}

fn lines_equal_to(marker: &str, text: &str) -> Vec<usize> {
    let starts_line = |at: usize| at == 0 || text[..at].ends_with('\n');
    let fills_line = |at: usize| text[at..].lines().next().map(str::trim_end) == Some(marker);
    let offsets = text.match_indices(marker).map(|(at, _)| at);
    offsets.filter(|&at| starts_line(at) && fills_line(at)).collect()
}
