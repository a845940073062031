//! The components, blocks and expressions in markup.

use hir_lite::facts::{ExprId, Kind, TextRange};
use hir_lite::syntax::Token;

use crate::typescript::{MAX_SCOPE_DEPTH, Markup, Scanner, Script, Tag};

/// Directives that name a function: `use:tooltip`.
const FUNCTION_DIRECTIVES: [&str; 5] = ["use", "transition", "in", "out", "animate"];

/// Lowers markup up to the end of the current block, and returns where that is.
pub(super) fn block(
    script: &mut Script<'_, '_>,
    markup: &mut Scanner<'_>,
    depth: usize,
) -> Option<TextRange> {
    loop {
        let code = match markup.next()? {
            Markup::Code(code) => code.trim(),
            Markup::Open(tag) => {
                element(script, &tag);
                continue;
            }
            Markup::Close(_) | Markup::Script(..) => continue,
        };
        let opens = code.text.starts_with('#') && depth < MAX_SCOPE_DEPTH;
        let closes =
            code.text.strip_prefix('/').is_some_and(|name| name.starts_with(char::is_alphabetic));
        if let Some((name, parameters)) =
            code.strip_prefix("#snippet").filter(|_| opens).and_then(|head| head.split_once("("))
        {
            script.define(Kind::Function, name.trim(), code.range, |script| {
                script.body_opens(code.range);
                script.template_parameters(
                    parameters.strip_suffix(")").unwrap_or(parameters),
                    ExprId::UNKNOWN,
                );
                block(script, markup, depth + 1).inspect(|&end| script.cover(end));
            });
        } else if opens {
            script.scoped(|script| {
                clause(script, code);
                block(script, markup, depth + 1);
            });
        } else if !closes {
            clause(script, code);
        } else if depth > 0 {
            return Some(code.range);
        }
    }
}

/// What stands in one pair of braces.
fn clause(script: &mut Script<'_, '_>, code: Token<'_>) {
    let code = code.strip_prefix("...").unwrap_or(code);
    if !code.text.starts_with(['#', ':', '@']) {
        script.template_expr(code);
        return;
    }
    let Some(space) = code.text.matches(char::is_whitespace).next() else { return };
    let Some((keyword, rest)) = code.split_once(space) else { return };
    match (keyword.text, rest.split_once(" as "), rest.split_once(" then ")) {
        ("#each", Some((items, bound)), _) => {
            let (parameters, key) = bound
                .split_once("(")
                .map_or((bound, None), |(list, key)| (list, key.strip_suffix(")")));
            script.template_loop(parameters, items);
            key.inspect(|&key| _ = script.template_expr(key));
        }
        ("#await", _, Some((promise, parameter))) => {
            let promise = script.template_expr(promise);
            let value = script.awaited(promise);
            script.template_parameters(parameter, value);
        }
        (":then" | ":catch", ..) => script.template_parameters(rest, ExprId::UNKNOWN),
        (":else", ..) => _ = script.template_expr(rest.trim().strip_prefix("if").unwrap_or(rest)),
        ("@const", ..) => script.template_statements("const ", rest),
        _ => _ = script.template_expr(rest),
    }
}

fn element(script: &mut Script<'_, '_>, tag: &Tag<'_>) {
    if tag.name.text.starts_with(char::is_uppercase) || tag.name.text.contains('.') {
        script.template_component(tag.name);
    }
    for (directive, name) in tag.attributes.iter().filter_map(|(key, _)| key.split_once(":")) {
        if FUNCTION_DIRECTIVES.contains(&directive.text) {
            script.name(name.split_once("|").map_or(name, |(name, _)| name));
        }
    }
    tag.code.iter().for_each(|code| clause(script, code.trim()));
}
