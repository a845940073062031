//! The macros of Apple's frameworks.

use super::{Draft, is_macro_like};

const ENUMS: [&str; 4] = ["NS_ENUM", "NS_OPTIONS", "NS_CLOSED_ENUM", "NS_ERROR_ENUM"];

const ANNOTATIONS: [&str; 10] = [
    "NS_",
    "API_",
    "UI_APPEARANCE",
    "CF_",
    "OBJC_",
    "__attribute__",
    "__nonnull",
    "__nullable",
    "__deprecated",
    "DEPRECATED_",
];

pub(super) fn remove_macros(draft: &mut Draft<'_>) {
    for index in 0..draft.lexemes.len() {
        let word = draft.at(index);
        let end = draft.arguments_end(index).unwrap_or(index);
        if ENUMS.contains(&word.text) && end > index + 1 {
            // `typedef NS_ENUM(Base, Name)` is `enum Name`.
            let start = index - usize::from(draft.before(index).text == "typedef");
            draft.remove((start..=end).filter(|&part| part != end - 1));
            draft.write(word.start, "enum");
        } else if word.is_word() && is_annotation(draft, index, end) {
            draft.remove(index..=end);
        }
    }
}

fn is_annotation(draft: &Draft<'_>, index: usize, end: usize) -> bool {
    let word = draft.at(index).text;
    let is_before_class =
        draft.at(end + 1).text == "@" && matches!(draft.at(end + 2).text, "interface" | "protocol");
    let is_value =
        matches!(draft.before(index).text, "," | "=" | "return") && !word.starts_with("__");
    (!is_value && ANNOTATIONS.iter().any(|start| word.starts_with(start)))
        || ["_EXPORT", "_EXTERN"].iter().any(|ending| word.ends_with(ending))
        || (is_macro_like(word) && is_before_class)
}
