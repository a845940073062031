//! Runs tree-sitter within limits.

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::ControlFlow;

use always_assert::never;
use tree_sitter::{InputEdit, ParseOptions, ParseState, Parser, Point, Tree};

use super::copy::{Copied, copy};
use super::repair::{Insertion, repair};
use super::screen::{Repair, Screen, Verdict};
use super::{Grammar, Syntax};
use crate::facts::{Problem, TextRange};

/// Text is handed over in pieces of this size, so that a lexer which goes back is counted.
const PIECE_BYTES: usize = 1024;
/// Tree-sitter reports progress after each hundred operations, which cost about as much as lexing
/// this many pieces.
const WORK_PER_REPORT: u32 = 2;

/// An edited file's last text and tree, which make the next parse incremental.
#[derive(Default)]
pub struct PreviousParse {
    last: Option<(String, Tree)>,
    copied: Copied,
    /// All that went into the tree, so that edits cannot carry a file past the limit unnoticed.
    work: ParseSteps,
}

/// The work spent on one text. Unlike time, it is the same on every machine and under any load.
#[derive(Default)]
struct ParseSteps(Cell<u32>);

impl ParseSteps {
    fn spend(&self, amount: u32) {
        self.0.set(self.0.get().saturating_add(amount));
    }
}

/// Parses `prepared`, which has the offsets of `text`, or says why that was given up.
pub(crate) fn parse<'t>(
    grammar: &'static Grammar,
    text: &'t str,
    prepared: &str,
    previous: Option<&mut PreviousParse>,
) -> Result<Syntax<'t>, Problem> {
    let prepared = &*with_final_newline(prepared);
    let parse_sample = |sample, repair| parse_sample(grammar, sample, repair);
    let mut screen = Screen::new(prepared, &parse_sample);
    let fresh = ParseSteps::default();
    let (tree, work, copied) = match previous {
        Some(it) => (it.reparse(grammar, prepared, &mut screen), &it.work, Some(&mut it.copied)),
        None => (run(grammar, prepared, None, &fresh, Some(&mut screen)), &fresh, None),
    };
    if screen.has_rejected {
        return Err(Problem::MostlyErrors);
    }
    let place = |offset: u32| offset.min(text.len() as u32);
    let syntax = copy((&tree.ok_or(Problem::TooSlow)?, prepared), grammar, text, place, copied);
    if syntax.error.is_none() {
        return Ok(syntax);
    }
    match screen.verdict(&syntax) {
        Verdict::Foreign => Err(Problem::MostlyErrors),
        Verdict::BeyondRepair => Ok(syntax),
        Verdict::Repairable => Ok(repaired(syntax, prepared, work)),
    }
}

/// Scanners are tried on whole lines. Perl's never returns from a here-document that ends in half of
/// one, and no limit on work reaches into a scanner.
fn with_final_newline(text: &str) -> Cow<'_, str> {
    if text.is_empty() || text.ends_with('\n') { text.into() } else { format!("{text}\n").into() }
}

fn parse_sample<'t>(
    grammar: &'static Grammar,
    text: &'t str,
    repair: Repair,
) -> Option<Syntax<'t>> {
    let work = ParseSteps::default();
    let syntax = parse_with(grammar, text, text, &[], &work)?;
    Some(match repair {
        Repair::Yes if syntax.error.is_some() => repaired(syntax, text, &work),
        _ => syntax,
    })
}

fn repaired<'t>(syntax: Syntax<'t>, prepared: &str, work: &ParseSteps) -> Syntax<'t> {
    let Syntax { grammar, text, .. } = syntax;
    repair(syntax, prepared, |insertions| parse_with(grammar, text, prepared, insertions, work))
}

/// Nodes keep the offsets of `text`; those of the insertions are empty.
fn parse_with<'t>(
    grammar: &'static Grammar,
    text: &'t str,
    prepared: &str,
    insertions: &[Insertion],
    work: &ParseSteps,
) -> Option<Syntax<'t>> {
    let mut repaired = String::with_capacity(prepared.len());
    let mut copied = 0;
    for insertion in insertions {
        repaired.extend([prepared.get(copied..insertion.offset as usize)?, &insertion.text]);
        copied = insertion.offset as usize;
    }
    repaired.push_str(&prepared[copied..]);
    let repaired = with_final_newline(&repaired);
    let place = |offset: u32| {
        let own = insertions.iter().fold(offset, |offset, insertion| {
            offset - offset.saturating_sub(insertion.offset).min(insertion.text.len() as u32)
        });
        own.min(text.len() as u32)
    };
    Some(copy((&run(grammar, &repaired, None, work, None)?, &repaired), grammar, text, place, None))
}

/// Parses a piece of `text` as if it stood between `prefix` and `suffix`, for code that the grammar
/// left as tokens. Nodes keep the offsets of `text`; those of the wrapping are empty.
pub(crate) fn parse_fragment<'t>(
    grammar: &'static Grammar,
    text: &'t str,
    prefix: &str,
    range: TextRange,
    suffix: &str,
) -> Option<Syntax<'t>> {
    let wrapped = [prefix, range.slice(text), suffix].concat();
    let tree = run(grammar, &wrapped, None, &ParseSteps::default(), None)?;
    let place =
        |offset: u32| (range.start + offset.saturating_sub(prefix.len() as u32)).min(range.end);
    Some(copy((&tree, &wrapped), grammar, text, place, None))
}

impl PreviousParse {
    fn reparse(
        &mut self,
        grammar: &'static Grammar,
        text: &str,
        screen: &mut Screen<'_, '_>,
    ) -> Option<Tree> {
        let reusable = self.last.take().filter(|(_, tree)| *tree.language() == *grammar.language());
        let incremental = reusable.and_then(|(old_text, mut old_tree)| {
            old_tree.edit(&edit_between(old_text.as_bytes(), text.as_bytes()));
            run(grammar, text, Some(&old_tree), &self.work, None)
        });
        // Recovery from an error depends on the old tree, and facts must depend on the text alone.
        let tree = match incremental {
            Some(tree) if !tree.root_node().has_error() => tree,
            _ => {
                self.work = ParseSteps::default();
                run(grammar, text, None, &self.work, Some(screen))?
            }
        };
        self.last = Some((text.to_owned(), tree.clone()));
        Some(tree)
    }
}

fn edit_between(old: &[u8], new: &[u8]) -> InputEdit {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let kept = old[start..]
        .iter()
        .rev()
        .zip(new[start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let point = |before: &[u8]| Point {
        row: memchr::memchr_iter(b'\n', before).count(),
        column: before.len() - memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1),
    };
    let (old_end, new_end) = (old.len() - kept, new.len() - kept);
    InputEdit {
        start_byte: start,
        old_end_byte: old_end,
        new_end_byte: new_end,
        start_position: point(&old[..start]),
        old_end_position: point(&old[..old_end]),
        new_end_position: point(&new[..new_end]),
    }
}

fn run(
    grammar: &'static Grammar,
    text: &str,
    old_tree: Option<&Tree>,
    work: &ParseSteps,
    mut screen: Option<&mut Screen<'_, '_>>,
) -> Option<Tree> {
    thread_local! {
        /// Taken while in use, since a screen parses its samples in the middle of another parse.
        static PARSER: Cell<Option<Parser>> = const { Cell::new(None) };
    }
    let mut parser = PARSER.take().unwrap_or_default();
    let is_set = parser.set_language(grammar.language());
    if never!(is_set.is_err(), "a grammar does not suit this tree-sitter: {:?}", is_set) {
        return None;
    }
    let mut report = |state: &ParseState| {
        work.spend(WORK_PER_REPORT);
        if work.0.get() > grammar.max_work {
            return ControlFlow::Break(());
        }
        screen
            .as_mut()
            .map_or(ControlFlow::Continue(()), |screen| screen.report(state, work.0.get()))
    };
    let mut read = |offset: usize, _| {
        work.spend(1);
        let rest = text.as_bytes().get(offset..).unwrap_or_default();
        &rest[..rest.len().min(PIECE_BYTES)]
    };
    let options = ParseOptions::new().progress_callback(&mut report);
    let tree = parser.parse_with_options(&mut read, old_tree, Some(options));
    PARSER.set(Some(parser));
    tree
}
