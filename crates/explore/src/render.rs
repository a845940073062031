//! Writes a plan out. It decides nothing, and the packer measures with the same code.

use std::fmt::{self, Write};

use base_db::{Db, LineIndex};
use hir_lite::TextRange;

use crate::answer::{Answer, Detail, Mention, ShownFile, ShownSpan, View};
use crate::lines::{self, Lines};
use crate::plan::{Plan, Section};
use crate::query::spell_anchor;

/// A longer line is data, and is described unless the query points at it.
pub(crate) const MAX_LINE_BYTES: usize = 1_000;
const LONG_LINE_PREVIEW_CHARS: usize = 80;

pub(crate) fn answer(db: &dyn Db, plan: &Plan) -> Answer {
    let mut markdown = text(|out| write_plan(db, plan, out));
    // Only an answer without source can be too long, so this cuts no fence.
    if let Some((end, _)) = markdown.char_indices().nth(plan.max_chars) {
        markdown.truncate(end);
    }
    Answer {
        markdown,
        found: plan.found,
        notices: plan.notices.clone(),
        flow: plan.flow.clone(),
        files: plan.sections.iter().map(|section| shown_file(db, section)).collect(),
        used_by: plan.used_by.iter().flat_map(|usage| usage.users.clone()).collect(),
        not_shown: plan.not_shown.clone(),
        explanation: plan.explanation.clone(),
    }
}

/// The characters that a plan has left.
pub(crate) fn room(db: &dyn Db, plan: &Plan) -> usize {
    plan.max_chars.saturating_sub(length(db, plan))
}

pub(crate) fn length(db: &dyn Db, plan: &Plan) -> usize {
    text(|out| write_plan(db, plan, out)).chars().count()
}

pub(crate) fn section_length(db: &dyn Db, section: &Section) -> usize {
    text(|out| write_section(db, section, out)).chars().count()
}

fn text(write: impl FnOnce(&mut String) -> fmt::Result) -> String {
    let mut text = String::new();
    // Writing to a string cannot fail.
    _ = write(&mut text);
    text
}

fn write_plan(db: &dyn Db, plan: &Plan, out: &mut String) -> fmt::Result {
    if !plan.found {
        writeln!(out, "Nothing found.")?;
    }
    for notice in &plan.notices {
        writeln!(out, "> {notice}")?;
    }
    if !plan.notices.is_empty() && plan.found {
        writeln!(out)?;
    }
    if !plan.flow.is_empty() {
        writeln!(out, "### Flow")?;
        for (number, step) in (1..).zip(&plan.flow) {
            let via = step.via.map(|via| format!(" ({via})")).unwrap_or_default();
            writeln!(out, "{number}. {}{via}", located(db, &step.symbol))?;
        }
        writeln!(out)?;
    }
    for section in &plan.sections {
        write_section(db, section, out)?;
    }
    if !plan.used_by.is_empty() {
        writeln!(out, "### Used by")?;
    }
    for usage in &plan.used_by {
        let users: Vec<_> = usage.users.iter().map(|user| located(db, user)).collect();
        let more = if usage.has_more { ", …" } else { "" };
        writeln!(out, "- {} ← {}{more}", usage.name, users.join(", "))?;
    }
    if !plan.not_shown.is_empty() {
        let names: Vec<_> = plan.not_shown.iter().map(|symbol| symbol.name.as_str()).collect();
        let gap = if plan.used_by.is_empty() { "" } else { "\n" };
        writeln!(out, "{gap}### Not shown\n{}", names.join(" "))?;
    }
    Ok(())
}

fn located(db: &dyn Db, mention: &Mention) -> String {
    format!("{} {}:{}", mention.name, mention.file.path(db), mention.span.line)
}

fn write_section(db: &dyn Db, section: &Section, out: &mut String) -> fmt::Result {
    write_header(db, section, out)?;
    let source = text(|out| write_source(db, section, out));
    let fence = base_db::fence_for(&source);
    let language = section.file.language(db).map_or("", |language| language.0);
    writeln!(out, "{fence}{language}\n{source}{fence}\n")
}

fn write_header(db: &dyn Db, section: &Section, out: &mut String) -> fmt::Result {
    write!(out, "#### {}", section.file.path(db))?;
    let mut names: Vec<&str> = Vec::new();
    for entry in &section.entries {
        let name = entry.short_name.as_str();
        if !name.is_empty() && !names.contains(&name) {
            names.push(name);
        }
    }
    let (listed, rest) = names.split_at(names.len().min(section.header_symbols));
    if !listed.is_empty() {
        write!(out, " — {}{}", listed.join(", "), if rest.is_empty() { "" } else { ", …" })?;
    }
    match section.view() {
        View::Normal => {}
        View::Focused => write!(out, " · focused (ask for Type.name to get another body)")?,
        View::Skeleton => write!(out, " · skeleton (ask for Type.name to get a body)")?,
    }
    if section.file.content(db).is_unsaved() {
        write!(out, " · unsaved editor buffer")?;
    }
    writeln!(out)
}

fn write_source(db: &dyn Db, section: &Section, out: &mut String) -> fmt::Result {
    let (path, source) = (section.file.path(db), base_db::line_index(db, section.file));
    let shown = section.lines();
    let windows = section.entries.iter().filter(|entry| entry.detail == Detail::Window);
    let holes = lines::merge(windows.flat_map(|entry| entry.whole.without(&shown)), 0);
    let has_text = |number: u32| !source.line(number - 1).trim().is_empty();
    let mut holes = holes.into_iter().filter(|hole| hole.iter().any(has_text)).peekable();
    let mut previous: Option<Lines> = None;
    for range in shown.iter().copied().map(Some).chain([None]) {
        let is_before = |hole: &Lines| range.is_none_or(|range| hole.first < range.first);
        while let Some(hole) = holes.next_if(is_before) {
            writeln!(out, "… ask for {}", spell_anchor(hir_lite::LanguageSet::of(db), path, hole))?;
            previous = None;
        }
        let Some(range) = range else { break };
        let mut skipped = previous.into_iter().flat_map(|previous| previous.last + 1..range.first);
        if skipped.any(has_text) {
            writeln!(out, "…")?;
        }
        for number in range.iter() {
            write_line(&source, number, section.long_lines, out)?;
        }
        previous = Some(range);
    }
    if section.unlisted > 0 {
        writeln!(out, "… and {} more", section.unlisted)?;
    }
    Ok(())
}

fn write_line(source: &LineIndex, number: u32, long_lines: bool, out: &mut String) -> fmt::Result {
    let line = source.line(number - 1);
    if long_lines || line.len() <= MAX_LINE_BYTES {
        return writeln!(out, "{number}\t{line}");
    }
    let start: String = line.trim_start().chars().take(LONG_LINE_PREVIEW_CHARS).collect();
    writeln!(out, "… line {number} has {} bytes, and starts: {start}", line.len())
}

fn shown_file(db: &dyn Db, section: &Section) -> ShownFile {
    let source = base_db::line_index(db, section.file);
    let spans = section.entries.iter().flat_map(|entry| {
        entry.shown.iter().map(|lines| ShownSpan {
            name: entry.name.clone(),
            detail: entry.detail,
            first_line: lines.first,
            last_line: lines.last,
            range: TextRange {
                start: source.line_range(lines.first - 1).start,
                end: source.line_range(lines.last - 1).end,
            },
        })
    });
    let mut spans: Vec<_> = spans.collect();
    spans.sort_by_key(|span| span.first_line);
    ShownFile { file: section.file, view: section.view(), spans }
}
