//! Takes the directives out, and leaves the branches of each `#if` one after another.

use hir_lite::facts::TextRange;

use super::blank;
use crate::c::conditionals::{Conditional, is_never};
use crate::c::lexer::{Lexeme, LexemeKind, lex};

/// The current branch of an `#if`.
struct Branch {
    start: u32,
    /// How many lexemes were kept before it, and how many brackets were open.
    first_lexeme: usize,
    open_brackets: isize,
    is_dropped: bool,
    /// An earlier branch stopped in the middle of something, which this one would begin again.
    follows_fragment: bool,
}

/// The lexemes that are left for the grammar; everything else but comments is blanked in `bytes`.
pub(super) fn readable_code<'t>(text: &'t str, bytes: &mut [u8]) -> Vec<Lexeme<'t>> {
    let mut code: Vec<Lexeme<'t>> = Vec::new();
    let mut branches: Vec<Branch> = Vec::new();
    let mut open_brackets = 0;
    for lexeme in lex(text) {
        if lexeme.kind != LexemeKind::Directive {
            match lexeme.text {
                "{" | "(" => open_brackets += 1,
                "}" | ")" => open_brackets -= 1,
                _ => {}
            }
            code.push(lexeme);
            continue;
        }
        blank(bytes, lexeme.range());
        let Some(conditional) = Conditional::of(lexeme) else { continue };
        let mut follows_fragment = false;
        if let Some(ended) = branches.pop_if(|_| conditional != Conditional::If) {
            if ended.is_dropped {
                blank(bytes, TextRange { start: ended.start, end: lexeme.start });
                code.truncate(ended.first_lexeme);
                open_brackets = ended.open_brackets;
            }
            let kept = code.get(ended.first_lexeme..).unwrap_or_default();
            let is_whole = kept.last().is_none_or(|last| matches!(last.text, "," | ":"))
                || kept.iter().rev().any(|lexeme| matches!(lexeme.text, ";" | "}"));
            follows_fragment =
                ended.follows_fragment || !is_whole || open_brackets != ended.open_brackets;
        }
        if conditional != Conditional::End {
            let is_dropped = follows_fragment || is_never(lexeme);
            let (start, first_lexeme) = (lexeme.start, code.len());
            branches.push(Branch {
                start,
                first_lexeme,
                open_brackets,
                is_dropped,
                follows_fragment,
            });
        }
    }
    code
}
