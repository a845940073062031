//! Reads templates of every kind by pattern. What is found comes with its offset.

use std::sync::LazyLock;

use base_db::{Db, File};
use hir_lite::wiring::{HOLE, Request, method_named};
use hir_lite::{EdgeKind, TextRange};
use regex::{Match, Regex};

use crate::findings::Target;

/// The code in a template of any kind.
static CODE: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"(?s:\{\{.*?\}\}|\{%.*?%\}|<%[^#].*?%>|\{!!.*?!!\}|[$*]\{.*?\})",
        r#"[)\]]="[^"]*"|\*[a-zA-Z]+="[^"]*"|@[a-zA-Z][a-zA-Z0-9_.]* ?(?:\(.*\))?"#,
    ];
    compile(&forms.join("|"))
});
static NAME: LazyLock<Regex> =
    LazyLock::new(|| compile(r#""[^"\n]*"|'[^'\n]*'|[A-Za-z_][A-Za-z0-9_]*[?]?"#));
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| {
    let starts = r#"\{%-? *(?:include|extends|import|from)|@(?:include|extends|each|component)|render(?: partial:| :partial =>)?|Partial(?:Async)?|<partial name="#;
    compile(&format!(
        r#"(?:{starts})[ (]*["']([^"'\n]+)["']|th:(?:replace|insert)="~?\{{?([A-Za-z0-9_/-]+)"#
    ))
});
static ROUTE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    compile(
        r#"(?:\{% *url|url_for|\broute|\bpath)[ (]+["']([^"'\n]+)["']|\b([a-z0-9_]+)_(?:path|url)\b"#,
    )
});
static FORM: LazyLock<Regex> =
    LazyLock::new(|| compile(r#"<form [^>]*?action="(?:@\{)?(/[^"]*)"[^>]*>"#));
static FORM_METHOD: LazyLock<Regex> = LazyLock::new(|| compile(r#"method="([A-Za-z]+)""#));
/// What says where a form is sent: its tag, or a helper that writes one.
static FORM_START: LazyLock<Regex> = LazyLock::new(|| {
    compile(r"<form\b(?:%>|->|=>|[^>])*>|\b(?:form_with|form_for|form_tag|button_to)\b[^%]*")
});
static EVENT_BINDING: LazyLock<Regex> = LazyLock::new(|| {
    compile(r#"<([A-Za-z][A-Za-z0-9-]*)|(?:@|v-on:)([A-Za-z:-]+)[a-z.]*="([A-Za-z0-9_]+)"#)
});

fn compile(pattern: &str) -> Regex {
    // The fast engine gives up on Unicode's word boundaries.
    Regex::new(&pattern.replace(r"\b", r"(?-u:\b)")).expect("the tests compile every pattern")
}

/// In any letter case.
pub(crate) fn has_word(db: &dyn Db, file: File, word: &str) -> bool {
    base_db::file_text(db, file).to_ascii_lowercase().contains(&word.to_ascii_lowercase())
}

/// A name in the code of a template.
pub(crate) struct NameInTemplate {
    pub(crate) offset: u32,
    pub(crate) name: String,
    /// Whether it follows a dot.
    pub(crate) is_member: bool,
}

/// Those of a whole file, or of the markup in one of its strings.
pub(crate) fn mentions(db: &dyn Db, file: File, within: Option<TextRange>) -> Vec<NameInTemplate> {
    let lines = base_db::line_index(db, file);
    let whole = lines.text();
    let (start, text) = within.map_or((0, whole), |range| (range.start, range.slice(whole)));
    let mut mentions = Vec::new();
    for code in CODE.find_iter(text) {
        // The quotes of an attribute hold its code.
        let skipped = match code.as_str().find("=\"") {
            Some(at) if code.as_str().ends_with('"') => at + 2,
            _ => 0,
        };
        let inner = code.as_str()[skipped..].trim_end_matches('"');
        mentions.extend(NAME.find_iter(inner).map(|name| NameInTemplate {
            offset: start + (code.start() + skipped + name.start()) as u32,
            name: name.as_str().to_owned(),
            is_member: inner[..name.start()].ends_with('.'),
        }));
    }
    mentions
}

/// The names of the templates that one includes or extends.
pub(crate) fn includes(db: &dyn Db, file: File) -> Vec<(u32, String)> {
    let lines = base_db::line_index(db, file);
    captured(&INCLUDE, lines.text()).map(|it| (it.start() as u32, it.as_str().to_owned())).collect()
}

/// The routes that a template links to, and those that its forms request.
pub(crate) fn routes(db: &dyn Db, file: File) -> Vec<(u32, Target)> {
    let lines = base_db::line_index(db, file);
    let text = lines.text();
    let forms: Vec<_> = FORM_START.find_iter(text).map(|form| form.range()).collect();
    let mut targets = Vec::new();
    for name in captured(&ROUTE_NAME, text) {
        let form = forms.get(forms.partition_point(|form| form.end <= name.start()));
        let is_sent = form.is_some_and(|form| form.contains(&name.start()));
        let kind = if is_sent { EdgeKind::Http } else { EdgeKind::Link };
        targets.push((name.start() as u32, Target::NamedRoute(kind, name.as_str().to_owned())));
    }
    for form in FORM.captures_iter(text) {
        let method = FORM_METHOD.captures(&form[0]).map_or(Some("GET"), |it| method_named(&it[1]));
        let request = Request::new(method, &CODE.replace_all(&form[1], HOLE));
        targets.push((form.get_match().start() as u32, Target::Request(request)));
    }
    targets
}

/// The component, the event and the function of each `<CartRow @remove="drop">`.
pub(crate) fn event_bindings(db: &dyn Db, file: File) -> Vec<[String; 3]> {
    let lines = base_db::line_index(db, file);
    let mut bindings = Vec::new();
    let mut component = "";
    for found in EVENT_BINDING.captures_iter(lines.text()) {
        match [1, 2, 3].map(|group| found.get(group).map(|it| it.as_str())) {
            [Some(tag), ..] => component = tag,
            [_, Some(event), Some(function)] => {
                bindings.push([component, event, function].map(str::to_owned))
            }
            _ => {}
        }
    }
    bindings
}

/// The first group of each match.
fn captured<'t>(pattern: &'static Regex, text: &'t str) -> impl Iterator<Item = Match<'t>> {
    pattern.captures_iter(text).filter_map(|it| it.iter().skip(1).flatten().next())
}
