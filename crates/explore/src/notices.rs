//! Says what an answer could not find or could not see, so that no miss is silent.

use base_db::{Content, Db, File};
use hir_lite::search::{self, Term, words};
use hir_lite::{ItemRef, Name, paths, places};
use text_search::gaps;

use crate::answer::label;
use crate::findings::Findings;
use crate::flow::{MAX_CALLS, Unjoined};
use crate::profile::Purpose;
use crate::seed::{Doubt, Seeds, Subject, Unknown};
use graph::lookup::{self, PastEnd};

/// A notice lists this many things, and counts the rest.
const MAX_LISTED: usize = 3;
/// The same for the files of a folder.
const MAX_FILES_LISTED: usize = 40;
/// The share of their words that a name must have in common with another to be offered for it.
const MIN_OVERLAP: f32 = 0.5;
const MAX_UNKNOWN_WORDS: usize = 8;
const ADVICE: &str =
    "Try the words that the code would use, a guessed name, or a folder to outline.";

pub(crate) fn collect(db: &dyn Db, findings: &Findings<'_>) -> Vec<String> {
    let Findings { seeds, flow, ranking, .. } = findings;
    let mut ranked: Vec<_> = ranking.best_first().iter().map(|candidate| candidate.item).collect();
    ranked.extend(&ranking.near_misses);
    let mut notices = seeds.doubts.iter().filter_map(|doubt| spell(db, doubt)).collect::<Vec<_>>();
    notices.extend(seeds.unknown.iter().map(|name| unknown_name(db, name, &ranked)));
    if seeds.subject() == Subject::SharedNames || seeds.purpose() == Purpose::Fetch {
        notices.extend(seeds.shared.iter().map(|name| shared_name(db, name)));
    }
    if seeds.subject() == Subject::Code && seeds.spelled.len() == 2 {
        notices.extend(flow.unjoined.iter().map(|ends| no_chain(db, ends)));
    }
    if findings.is_empty() && notices.is_empty() {
        notices.extend(miss(db, findings));
    }
    for notice in blind_spots(db, seeds) {
        if !notices.contains(&notice) {
            notices.push(notice);
        }
    }
    let has_miss = seeds.doubts.iter().any(|doubt| matches!(doubt, Doubt::NoLine(_)));
    if findings.is_empty() || seeds.asks_for_uses() || !seeds.unknown.is_empty() || has_miss {
        notices.extend(not_searched(db));
    }
    let problems = base_db::config_problems(db).iter().take(MAX_LISTED);
    notices.extend(problems.map(ToString::to_string));
    notices
}

fn no_chain(db: &dyn Db, Unjoined { from, to, trail_ends, gaps }: &Unjoined<'_>) -> String {
    let [from, to] = [from, to].map(|&end| label(db, end));
    let mut notice = match !gaps.is_empty() {
        true => format!(
            "The search for a chain of calls between `{from}` and `{to}` grew too wide to finish."
        ),
        false => format!("No chain of up to {MAX_CALLS} known calls joins `{from}` and `{to}`."),
    };
    if !trail_ends.is_empty() {
        let ends: Vec<_> = trail_ends.iter().map(|&end| label(db, end)).collect();
        notice += &format!(" From `{from}` the trail ends at {}.", list(&ends));
    }
    notice
}

/// Which words matched nothing, and what to try.
fn miss(db: &dyn Db, Findings { ranking, .. }: &Findings<'_>) -> Vec<String> {
    let mut notices = Vec::new();
    let unknown = ranking.matcher.unknown_words();
    if !unknown.is_empty() {
        let words = unknown.iter().take(MAX_UNKNOWN_WORDS).map(|word| format!("`{word}`"));
        notices.push(format!("No source has {}.", words.collect::<Vec<_>>().join(", ")));
    }
    let near = ranking.near_misses.iter().take(MAX_LISTED);
    let mut near: Vec<_> = near.map(|&item| label(db, item)).collect();
    near.dedup();
    if !near.is_empty() {
        notices.push(format!("Nearest: {}.", list(&near)));
    }
    notices.push(ADVICE.to_owned());
    notices
}

/// The files that an answer rests on and that were not wholly understood.
fn blind_spots(db: &dyn Db, seeds: &Seeds<'_>) -> Vec<String> {
    let mut files: Vec<File> = seeds.meant().map(|named| named.item.file).collect();
    files.extend(seeds.unknown.iter().flat_map(|name| broken_files_with(db, &name.text)));
    let mut gaps = gaps::broken_manifests_of(db, &files);
    gaps.extend(gaps::read_by_name(db, &files));
    let incomplete = files.iter().filter_map(|&file| incomplete_file(db, file));
    incomplete.chain(gaps.iter().map(|gap| format!("{} {}.", gap.path, gap.reason))).collect()
}

/// The first notices that fit in `limit` characters, and a count of the rest.
pub(crate) fn fitting(mut notices: Vec<String>, limit: usize) -> Vec<String> {
    let length = |shown| notices[..shown].iter().map(|it| it.chars().count()).sum::<usize>();
    let shown = base_db::fit::most(notices.len(), |shown| length(shown) <= limit);
    let left_out = notices.split_off(shown.unwrap_or(0)).len();
    if left_out > 0 {
        notices.push(format!("No room for {left_out} more notices."));
    }
    notices
}

fn spell(db: &dyn Db, doubt: &Doubt) -> Option<String> {
    Some(match doubt {
        Doubt::TooManyTokens { read } => {
            format!("Only the first {read} names and paths were read.")
        }
        Doubt::MissingPaths(paths) => missing_paths(db, paths)?,
        Doubt::AmbiguousPath { path, files } => {
            format!("`{path}` could be {}: give more of the path.", list_paths(db, files))
        }
        Doubt::LargeFolder { folder, files, shown } => {
            format!("{folder} has {files} files: these are the first {shown}.")
        }
        Doubt::UnshownFiles { folder, files } => {
            let inside = |file: &File| {
                let path = file.path(db);
                path.strip_prefix(folder.as_str()).unwrap_or(path).to_owned()
            };
            let paths = list_up_to(&Vec::from_iter(files.iter().map(inside)), MAX_FILES_LISTED);
            format!("Files of `{folder}` that are not shown: {paths}.")
        }
        Doubt::NoLine(typed) => format!("No line has `{}`.", base_db::printable(typed)),
        Doubt::BadPattern { typed, reason } => {
            format!("`{}` cannot be searched for: {reason}.", base_db::printable(typed))
        }
        Doubt::MayBeIncomplete(file) => incomplete_file(db, *file)?,
        Doubt::UnknownUrl { asked, near } if near.is_empty() => {
            let asked = base_db::printable(asked.trim());
            format!("No routes were found in this project, so `{asked}` is read as words.")
        }
        Doubt::UnknownUrl { asked, near } => base_db::printable(&format!(
            "No known route takes `{}`. Nearest: {}.",
            asked.trim(),
            list(near)
        ))
        .into_owned(),
        Doubt::UnknownPrefix { prefix, route } => base_db::printable(&format!(
            "`{route}` takes this URL only if a proxy or a setting adds the prefix `{prefix}`."
        ))
        .into_owned(),
        Doubt::Shadowed { first, other } => base_db::printable(&format!(
            "`{first}` is declared before `{other}` and takes this URL too, so it is tried first."
        ))
        .into_owned(),
        Doubt::Unmounted { route } => base_db::printable(&format!(
            "It is not known where `{route}` is mounted, so it may have a prefix and more guards."
        ))
        .into_owned(),
        Doubt::StaleFrame { file, line, function } => {
            let path = file.path(db);
            format!("{path}:{line} is not in `{function}`: the trace is of another version.")
        }
        Doubt::PastEnd(file, PastEnd { line, line_count }) => {
            format!("{} has {line_count} lines, so no line {line}.", file.path(db))
        }
    })
}

fn unknown_name(db: &dyn Db, unknown: &Unknown, ranked: &[ItemRef<'_>]) -> String {
    let name = lookup::segments(&unknown.text).last().copied().unwrap_or_default();
    let overlaps = ranked.iter().map(|item| (lookup::word_overlap(name, &item.text), item));
    let mut similar: Vec<_> = overlaps.filter(|&(overlap, _)| overlap >= MIN_OVERLAP).collect();
    similar.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut near = unknown.near.clone();
    for (_, &item) in similar.into_iter().take(MAX_LISTED) {
        let label = label(db, item);
        if near.len() < MAX_LISTED && !near.iter().any(|name| *name == item.text || *name == label)
        {
            near.push(label);
        }
    }
    let verdict = match hir_lite::mention_count(db, Name::new(&unknown.text)) {
        0 => "is not defined",
        _ => "is used, but not defined in this project",
    };
    let nearest =
        if near.is_empty() { String::new() } else { format!(" Nearest: {}.", list(&near)) };
    format!("`{}` {verdict}.{nearest}", unknown.text)
}

fn shared_name(db: &dyn Db, name: &str) -> String {
    let count = hir_lite::definition_count(db, Name::new(name));
    format!("`{name}` has {count} definitions: name its type or its file to choose one.")
}

/// The files that were not wholly parsed and have all the words of a name.
fn broken_files_with(db: &dyn Db, name: &str) -> Vec<File> {
    let terms: Vec<Term> = words(name).filter_map(Term::of).collect();
    let Some(&rarest) = terms.iter().min_by_key(|&&term| search::file_count(db, term)) else {
        return Vec::new();
    };
    let likely = search::files_with_term(db, rarest);
    let may_have_it = |files: Vec<File>| text_search::Sieves::of(db, &files).may_have([name]);
    let broken = hir_lite::files_with_problems(db, may_have_it).into_iter().map(|(file, _)| file);
    let broken = broken.filter(|&file| {
        let is_unparsed = || ItemRef::root(db, file).children().next().is_none();
        base_db::file_text(db, file).contains(name)
            && (likely.iter().any(|&(likely, _)| likely == file) || is_unparsed())
    });
    broken.take(MAX_LISTED).collect()
}

/// Why a file's definitions may be missing.
fn incomplete_file(db: &dyn Db, file: File) -> Option<String> {
    let path = file.path(db);
    match file.content(db) {
        Content::Skipped(reason) => Some(format!("{path} is not indexed: {reason}.")),
        _ => hir_lite::problem(db, file).map(|problem| format!("{path} is {problem}.")),
    }
}

fn not_searched(db: &dyn Db) -> Option<String> {
    let skipped = gaps::unsearched_code(db).map(|gap| format!("{} ({})", gap.path, gap.reason));
    let skipped: Vec<_> = skipped.collect();
    (!skipped.is_empty()).then(|| format!("Not searched: {}.", list(&skipped)))
}

fn missing_paths(db: &dyn Db, missing: &[String]) -> Option<String> {
    let mut quoted: Vec<_> =
        missing.iter().map(|path| format!("`{}`", base_db::printable(path))).collect();
    quoted.dedup();
    let namesakes = places::files_named(db, paths::file_name(missing.first()?));
    let nearest = match missing.len() == 1 && !namesakes.is_empty() {
        true => format!(" Nearest: {}.", list_paths(db, &namesakes)),
        false => String::new(),
    };
    Some(format!("No indexed file: {}.{nearest}", list(&quoted)))
}

fn list_paths(db: &dyn Db, files: &[File]) -> String {
    list(&files.iter().map(|file| file.path(db).to_owned()).collect::<Vec<_>>())
}

fn list(items: &[String]) -> String {
    list_up_to(items, MAX_LISTED)
}

fn list_up_to(items: &[String], most: usize) -> String {
    match items.split_at_checked(most) {
        Some((listed, rest @ [_, ..])) => format!("{} and {} more", listed.join(", "), rest.len()),
        _ => items.join(", "),
    }
}
