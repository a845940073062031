//! Valid code that the grammars reject, and that says nothing of definitions or calls.

use super::Draft;

/// More lexemes than an attribute or an instantiation has. Keeps the search for its end linear.
const MAX_LENGTH: usize = 64;

/// The last lexeme of something at `index` that is better left out.
pub(super) fn removable(draft: &mut Draft<'_>, index: usize) -> Option<usize> {
    let text = |offset: isize| draft.at(index.wrapping_add_signed(offset)).text;
    let find = |end: [&str; 2]| {
        (index..index + MAX_LENGTH)
            .find(|&last| [draft.before(last).text, draft.at(last).text] == end)
    };
    match text(0) {
        // `new T*[n]`
        "*" if text(1) == "[" && text(-2) == "new" => Some(index),
        // `case 1 ... 9:`
        "." if text(-2) == "case" && text(2) == "." => Some(index + 3),
        // `void f(Options options = {})`
        "{" if text(-1) == "=" && text(1) == "}" && matches!(text(2), ")" | ",") => {
            let zero = draft.at(index).start;
            draft.write(zero, "0");
            draft.remove([index + 1]);
            // The passes to come must not count the brace.
            draft.lexemes[index].text = "0";
            None
        }
        "[" if text(1) == "[" && draft.at(index + 2).is_word() => find(["]", "]"]),
        "extern" if text(1) == "template" && text(2) == "class" => find([">", ";"]),
        "template" if text(1) == "class" => find([">", ";"]),
        _ => None,
    }
}
