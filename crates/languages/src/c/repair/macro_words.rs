//! Removes the macros that stand among the words of a declaration: `class EXPORT Widget`.

use super::{Draft, Keyword, gaps, is_macro_like, is_name, keyword};

/// How the macros end that say how a definition is linked or compiled.
const MARKER_SUFFIXES: [&str; 5] = ["_API", "_EXPORT", "_INLINE", "_CONSTEXPR", "_CALL"];

/// Removes the annotations of compilers and of common code bases, which may stand anywhere.
pub(super) fn remove_known(draft: &mut Draft<'_>) {
    let mut index = 0;
    while index < draft.lexemes.len() {
        let last = match draft.at(index).text {
            "__attribute__" | "__attribute" | "__declspec" | "_Pragma" | "__pragma"
            | "__aligned" | "__section" | "alignas" | "_Alignas" => draft.arguments_end(index),
            "__user"
            | "__iomem"
            | "__rcu"
            | "__percpu"
            | "__force"
            | "__bitwise"
            | "__packed"
            | "__init"
            | "__exit"
            | "__maybe_unused"
            | "__always_unused"
            | "__always_inline"
            | "__must_check"
            | "__extension__"
            | "____cacheline_aligned"
            | "____cacheline_aligned_in_smp"
            | "__randomize_layout"
            | "__cdecl"
            | "__stdcall"
            | "_Nullable"
            | "_Nonnull"
            | "Q_SLOTS"
            | "Q_EMIT" => Some(index),
            "slots" if draft.at(index + 1).text == ":" => Some(index),
            "signals" | "Q_SIGNALS" if draft.at(index + 1).text == ":" => Some(index + 1),
            // A calling convention: `(WINAPI *callback)(`.
            word if draft.before(index).text == "("
                && is_macro_like(word)
                && is_name(draft.at(index))
                && [1, 3, 4].map(|ahead| draft.at(index + ahead).text) == ["*", ")", "("] =>
            {
                Some(index)
            }
            word if MARKER_SUFFIXES.iter().any(|suffix| word.ends_with(suffix))
                && (draft.at(index + 1).is_word() || draft.at(index + 1).text == "~") =>
            {
                Some(index)
            }
            _ => gaps::removable(draft, index),
        };
        if let Some(last) = last {
            draft.remove(index..=last);
        }
        index = last.unwrap_or(index) + 1;
    }
}

/// A declaration has one type and one name, so in a longer run of words the others are macros.
pub(super) fn remove_surplus(draft: &mut Draft<'_>) {
    let mut names = Vec::new();
    let mut index = 0;
    while index < draft.lexemes.len() {
        let run = Run::read(draft, index, &mut names);
        if run.end > index {
            run.trim(draft, &mut names);
        }
        index = run.end.max(index + 1);
    }
}

/// Adjacent words. A qualified name counts as one.
struct Run {
    start: usize,
    end: usize,
    /// Whether a keyword gives the type.
    has_type: bool,
    has_tag: bool,
}

impl Run {
    /// Reads the run at `start`, and puts the places of its words other than keywords in `names`.
    fn read(draft: &mut Draft<'_>, start: usize, names: &mut Vec<usize>) -> Run {
        let mut run = Run { start, end: start, has_type: false, has_tag: false };
        names.clear();
        while draft.at(run.end).is_word() {
            let word = draft.at(run.end).text;
            let starts_declaration =
                matches!(keyword(word), Some(Keyword::Specifier | Keyword::Tag))
                    || matches!(
                        word,
                        "namespace" | "template" | "using" | "public" | "private" | "protected"
                    );
            if starts_declaration && !draft.before(start).text.starts_with([':', '.', '-']) {
                draft.remove(names.drain(..));
            }
            match keyword(word) {
                Some(Keyword::Primitive) => run.has_type = true,
                Some(Keyword::Tag) => run.has_tag = true,
                Some(Keyword::Other) => break,
                Some(_) => {}
                None => names.push(run.end),
            }
            run.end += 1;
            while keyword(word).is_none()
                && draft.at(run.end).text == "::"
                && is_name(draft.at(run.end + 1))
            {
                run.end += 2;
            }
        }
        run
    }

    fn trim(&self, draft: &mut Draft<'_>, names: &mut Vec<usize>) {
        let (before, after) = (draft.before(self.start).text, draft.at(self.end).text);
        let is_suspect =
            |index: usize| is_macro_like(draft.at(index).text) && draft.at(index + 1).text != "::";
        let starts_statement = matches!(before, "" | ";" | "{" | "}");
        // `operator` and `~` begin the name, and after `]` or at the end of a block there is none.
        let only_macros = names.iter().all(|&name| is_suspect(name))
            && (matches!((before, after), (";", "}" | "") | ("}", "") | ("]", "=" | "{" | ";"))
                || starts_statement && after == "~");
        // It has no type, and only it has a `:` after its parameters or repeats its class's name.
        let is_constructor = after == "("
            && (draft.at(draft.skip(self.end)).text == ":" && starts_statement
                || draft.at(self.end.wrapping_sub(2)).text == "::"
                    && draft.at(self.end.wrapping_sub(3)).text == draft.before(self.end).text);
        let is_class = draft.at(self.start).text == "class";
        let room = match after {
            _ if only_macros => 0,
            _ if self.end - self.start == 1 => return,
            _ if is_constructor => 1,
            "{" | ":" | "final"
                if is_class
                    || self.has_tag && names.first().is_some_and(|&first| is_suspect(first)) =>
            {
                1
            }
            "*" | "&" | "operator" => usize::from(!self.has_type),
            "<" if names.first().is_some_and(|&first| is_suspect(first)) => 1,
            _ if self.has_type || matches!(before, "*" | "&") => 1,
            _ => 2,
        };
        if names.len() <= room {
            return;
        }
        // The least likely to be the type or the name come first.
        let last = names.last().copied().filter(|_| !matches!(after, "*" | "&" | "operator"));
        names.sort_by_key(|&name| match (is_suspect(name), Some(name) == last) {
            _ if self.has_tag
                && room == 2
                && keyword(draft.before(name).text) == Some(Keyword::Tag) =>
            {
                4
            }
            (_, true) if after == "(" => 5,
            (true, false) => 0,
            (true, true) => 1,
            (false, false)
                if !draft.at(name).text.ends_with("_t") && draft.at(name + 1).text != "::" =>
            {
                2
            }
            (false, false) => 3,
            (false, true) => 5,
        });
        names.truncate(names.len() - room);
        names.retain(|&name| draft.at(name + 1).text != "::");
        draft.remove(names.drain(..));
    }
}
