//! The entry in a JSON file, which may have comments and trailing commas.
//!
//! Layout records what was made for the entry. A new file is pretty-printed, and everything else
//! goes on one line. A new object there has a space inside each brace, `{ "key": value }`, which
//! adding to an existing object never leaves.

use anyhow::{Context, bail};
use jsonc_parser::ast::{self, Object, ObjectProp};
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, ParseResult};
use serde_json::{Value, json};

use super::{NAME, ensure_same_entry, newline_of};

/// For a file that has no indented line to follow.
const DEFAULT_INDENT: &str = "  ";

pub(super) fn add(text: Option<&str>, key: &str, entry: &Value) -> anyhow::Result<String> {
    let Some(text) = text else { return Ok(new_file(key, entry)) };
    let parsed = parse(text)?;
    let Some(root) = &parsed.value else {
        return Ok(one_line(&json!({ key: { NAME: entry } })) + newline_of(text) + text);
    };
    let root = root.as_object().context("it does not hold a JSON object")?;
    let Some(servers) = property(root, key)? else {
        return Ok(insert(text, root, key, &json!({ NAME: entry })));
    };
    let servers = servers.value.as_object().with_context(|| format!("`{key}` is not an object"))?;
    let Some(existing) = property(servers, NAME)? else {
        return Ok(insert(text, servers, NAME, entry));
    };
    let existing = Value::from(existing.value.clone());
    ensure_same_entry(entry, |field, value| existing[field] == *value)?;
    Ok(text.into())
}

/// Returns `None` if the file was made for the entry.
pub(super) fn remove(text: &str, key: &str) -> anyhow::Result<Option<String>> {
    let parsed = parse(text)?;
    let unchanged = || Ok(Some(text.into()));
    let Some(ast::Value::Object(root)) = &parsed.value else { return unchanged() };
    let Some(list) = property(root, key)? else { return unchanged() };
    let Some(servers) = list.value.as_object() else { return unchanged() };
    let Some(member) = property(servers, NAME)? else { return unchanged() };

    let entry = Value::from(member.value.clone());
    Ok(if text == new_file(key, &entry) {
        None
    } else if root.text(text) == one_line(&json!({ key: { NAME: entry } })) {
        let after = &text[root.end()..];
        Some(
            [&text[..root.start()], after.strip_prefix(newline_of(text)).unwrap_or(after)].concat(),
        )
    } else if servers.text(text) == one_line(&json!({ NAME: entry })) {
        Some(delete(text, &parsed, list.range))
    } else {
        Some(delete(text, &parsed, member.range))
    })
}

fn new_file(key: &str, entry: &Value) -> String {
    format!("{:#}\n", json!({ key: { NAME: entry } }))
}

fn one_line(value: &Value) -> String {
    match value {
        Value::Object(members) => {
            let members: Vec<_> = members.iter().map(|(key, value)| member(key, value)).collect();
            format!("{{ {} }}", members.join(", "))
        }
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(one_line)).join(", "))
        }
        _ => value.to_string(),
    }
}

fn member(key: &str, value: &Value) -> String {
    format!("{}: {}", json!(key), one_line(value))
}

/// Inserts a first member, which needs no change to the commas of the others.
fn insert(text: &str, object: &Object<'_>, key: &str, value: &Value) -> String {
    let mut member = member(key, value);
    if !object.properties.is_empty() {
        member.push(',');
    }
    let mut at = object.start() + 1;
    let rest_of_line = text[at..].split(['\r', '\n']).next().unwrap_or_default();
    if rest_of_line.trim().is_empty() || rest_of_line.trim().starts_with("//") {
        let indent = match object.properties.first() {
            Some(first) => indent_at(text, first.start()).to_owned(),
            None => indent_at(text, object.start()).to_owned() + DEFAULT_INDENT,
        };
        at += rest_of_line.len();
        member = [newline_of(text), &indent, &member].concat();
    }
    [&text[..at], &member, &text[at..]].concat()
}

fn indent_at(text: &str, offset: usize) -> &str {
    let line = text[..offset].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Deletes a member and one comma, with their line if it holds nothing else. Comments stay.
fn delete(text: &str, parsed: &ParseResult<'_>, member: Range) -> String {
    let tokens = parsed.tokens.as_deref().unwrap_or_default();
    let next = tokens.iter().find(|token| token.start() >= member.end);
    let previous = tokens.iter().rfind(|token| token.end() <= member.start);
    let comma = next.into_iter().chain(previous).find(|token| token.token == Token::Comma);

    let (mut before, mut after) = (text[..member.start].to_owned(), text[member.end..].to_owned());
    match comma.map(Ranged::start) {
        Some(at) if at < member.start => _ = before.remove(at),
        Some(at) => _ = after.remove(at - member.end),
        None => {}
    }
    let unindented = before.trim_end_matches([' ', '\t']);
    match unindented.strip_suffix(newline_of(text)) {
        Some(previous_lines) if after.starts_with(['\r', '\n']) => {
            [previous_lines, &after].concat()
        }
        _ => before + &after,
    }
}

fn parse(text: &str) -> anyhow::Result<ParseResult<'_>> {
    let collect = CollectOptions { comments: CommentCollectionStrategy::Off, tokens: true };
    let syntax = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    jsonc_parser::parse_to_ast(text, &collect, &syntax).context("it is not valid JSON")
}

fn property<'a>(object: &'a Object<'a>, key: &str) -> anyhow::Result<Option<&'a ObjectProp<'a>>> {
    let mut found = object.properties.iter().filter(|it| it.name.as_str() == key);
    match (found.next(), found.next()) {
        (_, Some(_)) => bail!("it has `{key}` twice"),
        (only, None) => Ok(only),
    }
}
