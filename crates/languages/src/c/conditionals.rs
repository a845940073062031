//! `#if` and its branches. All are read, but the definitions in some lose to their twins.

use hir_lite::facts::{Flags, TextRange};

use super::lexer::Lexeme;
use super::platforms::is_foreign_macro;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conditional {
    If,
    /// `#else` or `#elif`.
    Else,
    End,
}

impl Conditional {
    pub(super) fn of(directive: Lexeme<'_>) -> Option<Conditional> {
        match directive.contents().next()?.text {
            "if" | "ifdef" | "ifndef" => Some(Conditional::If),
            "else" | "elif" | "elifdef" | "elifndef" => Some(Conditional::Else),
            "endif" => Some(Conditional::End),
            _ => None,
        }
    }
}

/// `#if 0`, which is a way to write a comment.
pub(super) fn is_never(directive: Lexeme<'_>) -> bool {
    directive.contents().skip(1).map(|lexeme| lexeme.text).eq(["0"])
}

/// The branches that a build for Linux with every option on would skip, in order and disjoint.
/// Each comes with whether its own condition names another system.
pub(super) struct Fallbacks(Vec<(TextRange, bool)>);

impl Fallbacks {
    pub(super) fn new(directives: &[Lexeme<'_>]) -> Fallbacks {
        let mut ranges = Vec::new();
        // For each open conditional, whether one of its branches so far was taken.
        let mut taken: Vec<bool> = Vec::new();
        // Where the outermost skipped branch started, and how deep it is.
        let mut skipping: Option<(Lexeme<'_>, usize)> = None;
        for (index, &directive) in directives.iter().enumerate() {
            let Some(conditional) = Conditional::of(directive) else { continue };
            if conditional == Conditional::If {
                taken.push(false);
            } else if let Some((opener, _)) =
                skipping.take_if(|&mut (_, depth)| depth == taken.len())
            {
                let is_foreign = opener.contents().any(|lexeme| is_foreign_macro(lexeme.text));
                ranges.push((TextRange { start: opener.start, end: directive.start }, is_foreign));
            }
            let depth = taken.len();
            match (conditional, taken.last_mut()) {
                (Conditional::End, _) | (_, None) => _ = taken.pop(),
                (_, Some(taken))
                    if !*taken && (holds(directive) || is_guard(directives, index)) =>
                {
                    *taken = true
                }
                _ => _ = skipping.get_or_insert((directive, depth)),
            }
        }
        Fallbacks(ranges)
    }

    /// Those of a definition that starts at an offset.
    pub(super) fn flags_at(&self, offset: u32) -> Flags {
        let after = self.0.partition_point(|(range, _)| range.end < offset);
        match self.0.get(after).filter(|(range, _)| range.touches(offset)) {
            Some((_, true)) => Flags::FALLBACK | Flags::FOREIGN,
            Some((_, false)) => Flags::FALLBACK,
            None => Flags::empty(),
        }
    }
}

/// Judges a condition by its first name.
fn holds(directive: Lexeme<'_>) -> bool {
    let mut negated = false;
    for lexeme in directive.contents() {
        match lexeme.text {
            "!" | "ifndef" | "elifndef" => negated = !negated,
            "if" | "ifdef" | "elif" | "elifdef" | "else" | "defined" | "(" => {}
            "0" | "__ASSEMBLY__" | "__ASSEMBLER__" => return negated,
            name => {
                return negated == is_foreign_macro(name);
            }
        }
    }
    true
}

/// `#ifndef X` and `#define X`, as the first conditional of a file.
fn is_guard(directives: &[Lexeme<'_>], index: usize) -> bool {
    let Some((before, [test, define, ..])) = directives.split_at_checked(index) else {
        return false;
    };
    let defined = define.contents().nth(1).map(|name| name.text);
    before.iter().rev().all(|&earlier| Conditional::of(earlier).is_none())
        && test.contents().any(|lexeme| Some(lexeme.text) == defined)
}
