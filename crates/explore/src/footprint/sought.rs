//! One name or text of a query, and how well a line has it.

use std::ops::Range;

use hir_lite::search::{is_distinctive, words};

/// What may stand between the words of a name, in one convention or another.
const JOINTS: [&str; 3] = ["", "_", "-"];
/// What may stand between the parts of a qualified name or a key.
const SEPARATORS: [&str; 4] = [".", "::", "#", "->"];
/// How well a line has a name that it spells in another convention, or only within a longer one.
const RESPELLED_FIT: f32 = 0.8;
const PARTIAL_FIT: f32 = 0.55;
/// One ordinary word in another case is often another thing.
const RECASED_WORD_FIT: f32 = 0.3;

pub(crate) struct Spellings {
    /// As the query has it.
    text: String,
    /// In lower case.
    pub(super) all: Vec<String>,
    /// The fit of a spelling that is not the query's own.
    other_fit: f32,
}

impl Spellings {
    /// `sortField`, `sort_field`, `sort-field` and `SORT_FIELD` are one name.
    pub(crate) fn of_name(text: &str, is_example: bool) -> Spellings {
        let mut all = vec![lowered(text)];
        let parts = parts(text);
        if parts.len() > 1 {
            all.extend(JOINTS.map(|joint| parts.join(joint)));
        }
        if let Some(separator) = SEPARATORS.iter().find(|&it| text.contains(it)) {
            all.extend(SEPARATORS.map(|other| lowered(text).replace(separator, other)));
        }
        all.sort();
        all.dedup();
        let other_fit =
            if is_distinctive(text) || is_example { RESPELLED_FIT } else { RECASED_WORD_FIT };
        Spellings { text: text.to_owned(), all, other_fit }
    }

    /// Another layer drops a long name's prefix: `APP_MAIL_RETRY_LIMIT` is its `retryLimit`.
    pub(super) fn of_ending(text: &str) -> Option<Spellings> {
        let [_, .., before, last] = &parts(text)[..] else { return None };
        Some(Spellings::of_name(&format!("{before}_{last}"), true))
    }

    pub(super) fn of_quote(text: &str) -> Spellings {
        let is_name = text.chars().all(|it| it.is_alphanumeric() || "_-.".contains(it))
            && text.starts_with(char::is_alphabetic);
        if is_name {
            return Spellings::of_name(text, false);
        }
        let other_fit = if text.contains(' ') { PARTIAL_FIT } else { RECASED_WORD_FIT };
        Spellings { text: text.to_owned(), all: vec![lowered(text)], other_fit }
    }

    pub(crate) fn is_in(&self, text: &str) -> bool {
        self.find(text, &lowered(text)).is_some()
    }

    /// The best match in a line, which `lowered` has in lower case.
    pub(super) fn find(&self, line: &str, lowered: &str) -> Option<(f32, Range<usize>)> {
        let matches = self.all.iter().flat_map(|it| lowered.match_indices(it.as_str()));
        let fitting = matches.filter_map(|(start, found)| {
            let range = start..start + found.len();
            Some((self.fit(line, range.clone())?, range))
        });
        fitting.min_by(|a, b| b.0.total_cmp(&a.0))
    }

    /// `None` unless the match starts and ends where a word of the line does. A plural counts.
    fn fit(&self, line: &str, Range { start, end }: Range<usize>) -> Option<f32> {
        let is_plural = line[end..].starts_with('s') && is_boundary(line, end + 1);
        if !is_boundary(line, start) || !(is_boundary(line, end) || is_plural) {
            return None;
        }
        let is_in_name = |it: char| it.is_alphanumeric() || it == '_';
        let found = &line[start..end];
        let is_partial = (line[..start].ends_with(is_in_name) && found.starts_with(is_in_name))
            || (line[end..].starts_with(is_in_name) && found.ends_with(is_in_name));
        let spelling = if found == self.text { 1.0 } else { self.other_fit };
        Some(if is_partial { spelling * PARTIAL_FIT } else { spelling })
    }
}

/// In lower case, but for the few letters that would change their length, and so the offsets.
pub(super) fn lowered(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let lower =
        |it: char| it.to_lowercase().next().filter(|lower| lower.len_utf8() == it.len_utf8());
    text.chars().map(|it| lower(it).unwrap_or(it)).collect()
}

/// The words of a name in lower case. Digits stay with the letters that they touch.
fn parts(name: &str) -> Vec<String> {
    let mut parts = Vec::new();
    for run in name.split(|it: char| !it.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let starts = words(run).map(|word| word.as_ptr().addr() - run.as_ptr().addr());
        let cuts: Vec<_> = starts.filter(|&at| run[at..].starts_with(char::is_uppercase)).collect();
        let is_one_word = !run.contains(char::is_lowercase);
        let mut start = 0;
        for cut in cuts.into_iter().filter(|&at| at > 0 && !is_one_word).chain([run.len()]) {
            parts.push(lowered(&run[start..cut]));
            start = cut;
        }
    }
    parts
}

/// Whether one word ends or another starts at an offset, as at each bar of `parse|HTTP|Header`.
fn is_boundary(line: &str, at: usize) -> bool {
    let mut after = line[at..].chars();
    let (Some(last), Some(next)) = (line[..at].chars().next_back(), after.next()) else {
        return true;
    };
    let has_case = |it: char| it.is_lowercase() || it.is_uppercase();
    if last.is_numeric() && next.is_numeric() {
        return false;
    }
    !(has_case(last) && has_case(next))
        || (next.is_uppercase()
            && (last.is_lowercase() || after.next().is_some_and(char::is_lowercase)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(spellings: &Spellings, line: &str) -> Option<f32> {
        spellings.find(line, &lowered(line)).map(|(fit, _)| fit)
    }

    #[test]
    fn a_name_is_found_in_any_convention() {
        let name = Spellings::of_name("sortField", false);
        assert_eq!(fit(&name, "x.sortField = 1"), Some(1.0));
        for line in ["sort_field", "--sort-field", "SORT_FIELD", "SortField"] {
            assert_eq!(fit(&name, line), Some(RESPELLED_FIT), "{line}");
        }
        assert!(fit(&Spellings::of_name("größeÄndern", false), "İ größe_ändern").is_some());
        assert!(fit(&Spellings::of_quote("скан файла"), "Скан файла").is_some());
        assert_eq!(fit(&name, "sortFields"), Some(PARTIAL_FIT));
        assert!(fit(&Spellings::of_name("K8S_NAME", false), "k8s-name").is_some());
    }

    #[test]
    fn a_match_lies_between_words() {
        assert_eq!(fit(&Spellings::of_name("OIDC", false), "avoidCollisions"), None);
        assert!(fit(&Spellings::of_name("OIDC", false), "newOIDCClient").is_some());
        assert_eq!(fit(&Spellings::of_quote("-ac"), "login-action"), None);
        assert_eq!(fit(&Spellings::of_quote("-ac"), "ffmpeg -ac 2"), Some(1.0));
        assert_eq!(fit(&Spellings::of_quote("3600"), "36000"), None);
    }
}
