//! Reshapes the macros with arguments that are not expressions: attributes, loops, definitions,
//! and calls that take a type.

use std::ops::Range;

use super::{Draft, Keyword, is_macro_like, is_name, keyword};
use crate::c::lexer::LexemeKind;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Scope {
    #[default]
    Namespace,
    Type,
    Enum,
    /// A function's body or an initialiser.
    Code,
}

/// What the current declaration has had so far.
#[derive(Default)]
struct Declaration {
    has_specifier: bool,
    has_type: bool,
    has_parameters: bool,
    /// Is past its `=`, or the `:` of a constructor.
    in_initializer: bool,
    /// What a brace would open, if not code.
    opens: Option<Scope>,
}

pub(super) fn repair(draft: &mut Draft<'_>) {
    let mut scopes = Vec::new();
    let mut declaration = Declaration::default();
    let mut index = 0;
    while index < draft.lexemes.len() {
        let scope = scopes.last().copied().unwrap_or_default();
        let lexeme = draft.at(index);
        let mut next = index + 1;
        match lexeme.text {
            "{" => scopes.push(
                declaration.opens.filter(|_| !declaration.has_parameters).unwrap_or(Scope::Code),
            ),
            "}" => _ = scopes.pop(),
            "(" if scope == Scope::Code => declaration.has_parameters = true,
            "(" => next = draft.skip(index),
            "=" if draft.before(index).text != "operator" => {
                (declaration.in_initializer, declaration.opens) = (true, None)
            }
            ":" => declaration.in_initializer |= declaration.has_parameters,
            _ if !lexeme.is_word() => {}
            _ if !is_name(lexeme) => declaration.add_keyword(draft, index),
            // A macro that stands for several enumerators.
            _ if scope == Scope::Enum => {
                let generates = draft
                    .arguments_end(index)
                    .filter(|_| matches!(draft.before(index).text, "{" | "," | ")"));
                if let Some(close) = generates.filter(|&close| draft.at(close + 1).text != "=") {
                    draft.remove(
                        (index..=close)
                            .chain((draft.at(close + 1).text == ",").then_some(close + 1)),
                    );
                }
            }
            _ if scope == Scope::Code && (declaration.has_type || !declaration.has_specifier)
                || declaration.in_initializer =>
            {
                in_code(draft, index, scope)
            }
            _ => next = declaration.add_name(draft, index, scope),
        }
        let ends_label = lexeme.text == ":"
            && matches!(draft.before(index).text, "public" | "private" | "protected");
        if ends_label || matches!(lexeme.text, "{" | "}" | ";") {
            declaration = Declaration::default();
        }
        index = next;
    }
}

impl Declaration {
    fn add_keyword(&mut self, draft: &Draft<'_>, index: usize) {
        match draft.at(index).text {
            "namespace" => self.opens = Some(Scope::Namespace),
            "extern" if draft.at(index + 2).text == "{" => self.opens = Some(Scope::Namespace),
            "enum" => (self.opens, self.has_type) = (Some(Scope::Enum), true),
            "struct" | "union" | "class" if draft.before(index).text != "enum" => {
                (self.opens, self.in_initializer, self.has_type) = (Some(Scope::Type), false, true);
            }
            "operator" => (self.has_type, self.has_parameters) = (true, true),
            word => match keyword(word) {
                Some(Keyword::Specifier) => self.has_specifier = true,
                Some(Keyword::Qualifier) => {}
                _ => self.has_type = true,
            },
        }
    }

    /// Reads the name at `index`, and gives the index to go on from.
    fn add_name(&mut self, draft: &mut Draft<'_>, index: usize, scope: Scope) -> usize {
        let name = draft.at(index).text;
        let close = draft.arguments_end(index);
        let last = close.unwrap_or(index);
        let (before, after) = (draft.before(index), draft.at(last + 1));
        let follows_parameters = self.has_parameters
            && (matches!(before.text, ")" | "const" | "noexcept" | "override" | "final")
                || is_macro_like(before.text));
        let ends_declarator = matches!(after.text, ";" | "=" | ",") || is_macro_like(after.text);
        let stands_for_members = scope == Scope::Type
            && !self.has_type
            && name.contains('_')
            && close.is_none()
            && (ends_line(draft, index) || after.text == "}");
        let is_attribute = close.is_some()
            && (keyword(before.text) == Some(Keyword::Tag) || before.text == "]" && after.text != "{"
                || draft.at(index + 2).kind == LexemeKind::Literal && (self.has_type || after.is_word())
                // `int count GUARDED_BY(lock);`
                || ends_declarator && is_name(before) && !name.starts_with("__") && follows_type(draft, index - 1));
        if is_macro_like(name) && close.is_some() && before.text == "," && after.text == ">" {
            // The last parameter of a template.
            draft.remove(index - 1..=last);
        } else if is_macro_like(name) && (follows_parameters || is_attribute || stands_for_members)
        {
            draft.remove(index..=last);
        } else if let Some(close) = close {
            if !self.has_type && unwrap_declarations(draft, index, close) {
                return index + 2;
            }
            let may_be_constructor =
                scope == Scope::Type && !(is_macro_like(name) && name.contains('_'));
            if self.has_type || may_be_constructor {
                (self.has_type, self.has_parameters) = (true, true);
            } else {
                self.leading_macro(draft, index, close, scope);
            }
        } else {
            // Of two macros in a row, the first is rarely the type.
            self.has_type |= !is_macro_like(name)
                || !is_macro_like(after.text)
                || after.text.starts_with('_')
                || !after.text.contains('_');
        }
        last + 1
    }

    /// A name with arguments, where a declaration would have its type.
    fn leading_macro(&mut self, draft: &mut Draft<'_>, index: usize, close: usize, scope: Scope) {
        let name = draft.at(index).text;
        let after = draft.at(close + 1);
        let declares_next = is_name(after)
            && match draft.at(close + 2).text {
                "(" => !is_macro_like(after.text) && after.text != name,
                next => matches!(next, ";" | "=" | "[" | ","),
            };
        match after.text {
            "{" if is_macro_like(name) => function_head(draft, index, close),
            "{" => {}
            ";" | "="
                if self.has_specifier || name.starts_with("DEFINE_") || scope == Scope::Type =>
            {
                // `static DEFINE_LOCK(name);`
                let declared = lone_names(draft, index)
                    .next()
                    .filter(|_| scope != Scope::Type || name.contains("DECLARE_"));
                let first = if declared.is_some() { index + 1 } else { index };
                draft.remove((first..=close).filter(|&other| Some(other) != declared));
                if declared.is_none() && after.text == ";" && !self.has_specifier {
                    draft.remove([close + 1]);
                }
            }
            // `EXPORT(Widget *) make(void)`
            _ if declares_next && arguments(draft, index).count() == 1 => {
                draft.remove([index, index + 1, close])
            }
            _ if declares_next || after.text == "*" => draft.remove(index + 1..=close),
            _ if after.is_word() || matches!(after.text, "" | "}" | "~") => {
                return draft.remove(index..=close);
            }
            _ => type_arguments(draft, index),
        }
        self.has_type = true;
    }
}

/// Leaves the declarations of `UNUSED(static void f(void))` and of `group(name, int a; int b;);`.
fn unwrap_declarations(draft: &mut Draft<'_>, index: usize, close: usize) -> bool {
    let starts_declaration = matches!(
        keyword(draft.at(index + 2).text),
        Some(Keyword::Specifier | Keyword::Primitive | Keyword::Tag)
    );
    let last = draft.before(close).text;
    if last == ";" {
        let labels = arguments(draft, index).take_while(|argument| argument.len() == 1).count();
        draft.remove(index + 2..index + 2 + labels * 2);
        draft.remove((draft.at(close + 1).text == ";").then_some(close + 1));
    } else if !(last == ")"
        && starts_declaration
        && is_macro_like(draft.at(index).text)
        && arguments(draft, index).count() == 1)
    {
        return false;
    }
    draft.remove([index, index + 1, close]);
    true
}

/// Whether the name at `index` is that of a variable, since a type ends right before it.
fn follows_type(draft: &Draft<'_>, index: usize) -> bool {
    let before = draft.before(index);
    !is_macro_like(draft.at(index).text)
        && (matches!(before.text, "*" | "&" | ">" | "const")
            || is_name(before) && !is_macro_like(before.text)
            || keyword(before.text) == Some(Keyword::Primitive))
        && !matches!(draft.at(index + 3).text, ")" | "void" | "const")
}

/// Makes `TEST(Suite, name) {` or `HANDLER(name, int, code) {` read as `TEST name() {`.
fn function_head(draft: &mut Draft<'_>, index: usize, close: usize) {
    let names = lone_names(draft, index);
    let name = if draft.at(index).text.contains("TEST") { names.last() } else { names.min() };
    let (end, brace) = (draft.at(close).start, draft.at(close + 1).start);
    let parentheses = name.and_then(|name| {
        let has_space = draft.bytes.get(end as usize + 1).is_some_and(u8::is_ascii_whitespace)
            && end + 1 < brace;
        if name + 1 < close { Some(draft.at(name + 1).start) } else { has_space.then_some(end) }
    });
    match parentheses {
        Some(offset) => {
            draft.remove((index + 1..=close).filter(|&other| Some(other) != name));
            draft.write(offset, "()");
        }
        None => draft.remove(index + 2..close),
    }
}

fn in_code(draft: &mut Draft<'_>, index: usize, scope: Scope) {
    let Some(close) = draft.arguments_end(index) else {
        return draft
            .remove((scope == Scope::Code && is_whole_statement(draft, index)).then_some(index));
    };
    let (name, before, after) = (draft.at(index), draft.before(index), draft.at(close + 1));
    // After a type, these are the parameters of a declaration.
    if before.is_word() && keyword(before.text) != Some(Keyword::Other) {
        return;
    }
    type_arguments(draft, index);
    // As an ordinary call it may take any path of members.
    if name.text == "offsetof" {
        draft.write(name.start, "O");
    }
    if scope != Scope::Code || !matches!(before.text, ";" | "{" | "}" | ")" | "else" | "do" | ":") {
        return;
    }
    let is_loop = after.text == "{" || after.is_word() && before.text == ")";
    let end = draft.at(close).range().end;
    if is_loop && name.text.len() >= "while".len() && close > index + 2 {
        draft.remove([index]);
        draft.write(name.start, "while");
    } else if (after.text == "{" || after.is_word() && !matches!(after.text, "and" | "or"))
        && draft.bytes.get(end as usize).is_some_and(u8::is_ascii_whitespace)
    {
        draft.write(end, ";");
    }
}

/// A macro without arguments or a semicolon: before a block, or alone on its line.
fn is_whole_statement(draft: &Draft<'_>, index: usize) -> bool {
    let (name, after) = (draft.at(index), draft.at(index + 1));

    matches!(draft.before(index).text, ";" | "{" | "}")
        && is_macro_like(name.text)
        && (after.text == "{" || after.is_word() && ends_line(draft, index))
}

fn ends_line(draft: &Draft<'_>, index: usize) -> bool {
    draft.bytes.get(draft.at(index).range().end as usize).is_some_and(|byte| b"\r\n".contains(byte))
}

/// Leaves one word of each argument that is a type: `owner_of(link, struct node, next)`.
fn type_arguments(draft: &mut Draft<'_>, index: usize) {
    let is_type = |argument: &Range<usize>| {
        let lexemes = &draft.lexemes[argument.clone()];
        let starts_like_type = |text| {
            matches!(keyword(text), Some(Keyword::Tag | Keyword::Primitive | Keyword::Qualifier))
        };
        matches!(lexemes, [first, .., last] if last.text == "*" || starts_like_type(first.text))
            && lexemes.iter().all(|lexeme| lexeme.is_word() || lexeme.text == "*")
    };
    let types: Vec<_> = arguments(draft, index).filter(is_type).collect();
    for argument in types {
        let kept = argument.clone().rfind(|&word| draft.at(word).is_word());
        draft.remove(argument.filter(|&other| Some(other) != kept));
    }
}

/// The arguments that are one name each.
fn lone_names(draft: &Draft<'_>, index: usize) -> impl Iterator<Item = usize> {
    arguments(draft, index)
        .filter(|argument| argument.len() == 1 && is_name(draft.at(argument.start)))
        .map(|argument| argument.start)
}

/// The lexemes of each argument of the call whose name is at `index`.
fn arguments(draft: &Draft<'_>, index: usize) -> impl Iterator<Item = Range<usize>> {
    let close = draft.arguments_end(index).unwrap_or(index);
    let mut next = index + 2;
    std::iter::from_fn(move || {
        let start = next;
        while next < close && draft.at(next).text != "," {
            next = draft.skip(next);
        }
        next += 1;
        (start < close).then(|| start..next - 1)
    })
}
