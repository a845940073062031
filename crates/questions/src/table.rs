//! A database table: its definition, its model, and what reads, writes and deletes its rows.
//!
//! SQL has no facts, so a line counts by the words before the table's name.

use base_db::{Db, File, Format, Genre};
use graph::{Direction, Wanted};
use hir_lite::sketch::Expr;
use hir_lite::{Def, Edge, EdgeKind, Gaps, Name};
use text_search::{Hit, Listing, Pattern};

use crate::page::{self, Page};
use crate::{Site, Symbol, elsewhere, uses};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Act {
    Defines,
    Writes,
    Deletes,
    Reads,
}

const ACTS: [(Act, &str); 4] = [
    (Act::Defines, "Defined"),
    (Act::Writes, "Written"),
    (Act::Deletes, "Deleted"),
    (Act::Reads, "Read"),
];
/// What stands before a table's name, without case or punctuation. The first that fits counts.
#[rustfmt::skip]
const LEADS: [(&str, Act); 18] = [
    ("delete from", Act::Deletes), ("truncate", Act::Deletes), ("truncate table", Act::Deletes),
    ("into", Act::Writes), ("update", Act::Writes), ("from", Act::Reads), ("join", Act::Reads),
    ("table", Act::Defines), ("table if not exists", Act::Defines), ("create_table", Act::Defines),
    ("createtable", Act::Defines), ("schema create", Act::Defines), ("table name", Act::Defines),
    ("table_name", Act::Defines), ("db_table", Act::Defines), ("__tablename__", Act::Defines),
    ("entity", Act::Defines), ("model", Act::Defines),
];
/// What the name of a query's method starts with.
#[rustfmt::skip]
const METHODS: [(&str, Act); 11] = [
    ("delete", Act::Deletes), ("destroy", Act::Deletes), ("create", Act::Writes), ("update", Act::Writes),
    ("insert", Act::Writes), ("upsert", Act::Writes), ("save", Act::Writes), ("bulk", Act::Writes),
    ("get_or_create", Act::Writes), ("find_or_create", Act::Writes), ("firstorcreate", Act::Writes),
];

pub(crate) struct Table {
    name: String,
    models: Vec<Symbol>,
    /// For each of [`ACTS`], the uses of the models and the lines that spell the name.
    acts: Vec<(Vec<Site>, Listing)>,
    /// How often tests use the models.
    tests: usize,
    gaps: Gaps,
}

impl Table {
    /// `None` if nothing shows that there is one.
    pub(crate) fn named(db: &dyn Db, name: &str) -> Option<Table> {
        let found = text_search::search(db, &Pattern::words(&[name, &name.to_uppercase()])?);
        let spelling = |act| {
            elsewhere::narrowed(found.clone(), &|file, hit| act_of_line(db, file, hit) == Some(act))
        };
        let definitions = spelling(Act::Defines);
        let naming = definitions.iter().flat_map(|it| it.hits.iter().map(|hit| (it.file, hit)));
        let mut models: Vec<_> =
            naming.filter_map(|(file, hit)| model_around(db, file, hit)).collect();
        if models.is_empty() {
            models = models_by_convention(db, name);
        }
        let is_inherited = |it: &Def| !it.item(db).supertypes.is_empty() && name.contains('_');
        if definitions.is_empty()
            && spelling(Act::Writes).is_empty()
            && !models.iter().any(is_inherited)
        {
            return None;
        }
        let mut gaps = Gaps::default();
        let uses_of =
            |&it: &Def| graph::neighbours(db, it, Direction::In, Wanted::USES).open(&mut gaps);
        let mut edges: Vec<_> = models.iter().flat_map(uses_of).collect();
        let tests = edges.extract_if(.., |it| it.from.item(db).is_test(db)).count();
        edges.sort_by_key(|it| (it.from.file.path(db), it.span(db).line));
        edges.dedup_by_key(|it| (it.from.file, it.span(db).line));
        let acts: Vec<_> = edges.iter().map(|it| act_of_use(db, it)).collect();
        let of_act = |(act, _)| {
            let own = edges.iter().zip(&acts).filter(|it| *it.1 == Some(act));
            (
                own.map(|it| Site::new(db, it.0)).collect(),
                Listing::new(db, &spelling(act), usize::MAX),
            )
        };
        let (name, acts) = (base_db::printable(name).into_owned(), ACTS.map(of_act).into());
        Some(Table { name, models: uses::symbols(db, models), acts, tests, gaps })
    }

    pub(crate) fn found(&self) -> bool {
        self.acts.iter().any(|(sites, lines)| sites.len() + lines.total_lines > 0)
    }

    pub(crate) fn render(&self, max_chars: Option<usize>) -> String {
        let most = self.acts.iter().map(|(sites, lines)| sites.len().max(lines.total_lines)).max();
        Page::fit(max_chars, &self.gaps, most.unwrap_or(0), |page, shown| {
            page.line(format_args!("# Table {}", self.name));
            self.models
                .iter()
                .for_each(|it| page.line(format_args!("Model: {}", page::located(it))));
            for ((_, title), (sites, lines)) in ACTS.iter().zip(&self.acts) {
                if !sites.is_empty() {
                    page.paragraph(format_args!(
                        "## {title} through its model: {}",
                        page::count(sites.len(), "line")
                    ));
                    page.list(
                        sites.iter().map(|it| format!("{}: {}", it.location, it.text)),
                        shown,
                    );
                }
                if lines.total_lines > 0 {
                    page.paragraph(format_args!("## {title}, by its name: {}", lines.totals()));
                    page.text(&lines.render(shown, shown));
                }
            }
            if self.models.is_empty() {
                return page.paragraph("No model of it is known, so only its name was looked for.");
            }
            page.paragraph(format_args!(
                "Not listed: {} in tests, and what goes through a relation or a loaded row. For those, ask where a field is written.",
                page::count(self.tests, "use")
            ));
        })
    }
}

fn act_of_line(db: &dyn Db, file: File, hit: &Hit) -> Option<Act> {
    let lines = base_db::line_index(db, file);
    let line = lines.line(hit.line - 1).trim_start();
    let is_aside = ["//", "# ", "* ", "/*", "-- "].iter().any(|it| line.starts_with(it))
        || line.contains("import ");
    if is_aside
        || matches!(
            Format::of_file(db, file).genre,
            Genre::Prose | Genre::Style | Genre::Translation
        )
    {
        return None;
    }
    // The keyword may be on the line before, and a schema's name between.
    let start = lines.line_range(hit.line.saturating_sub(2)).start;
    let before = lines.text().get(start as usize..hit.range.start as usize)?;
    let is_letter = |it: char| it.is_alphanumeric() || it == '_';
    let before = before.strip_suffix('.').map_or(before, |it| it.trim_end_matches(is_letter));
    let words: Vec<_> = before.split(|it| !is_letter(it)).filter(|it| !it.is_empty()).collect();
    let before = format!(" {}", words.join(" ").to_lowercase());
    let lead =
        LEADS.iter().find(|it| before.strip_suffix(it.0).is_some_and(|it| it.ends_with(' ')));
    lead.map(|it| it.1)
}

/// `None` for a use that is no query, such as an annotation.
fn act_of_use(db: &dyn Db, edge: &Edge) -> Option<Act> {
    let at = edge.span(db).name;
    let name =
        Expr::within(db, edge.from).find(|it| at.touches(it.offset()) && !it.name().is_empty())?;
    let around = [name].into_iter().chain(name.ancestors()).take_while(|it| !it.is_function());
    let calls: Vec<_> =
        around.filter(|it| it.is_call() && it.block().is_none()).map(Expr::name).collect();
    let starts_with = |call: &str, verb: &str| {
        let (start, rest) = call.split_at_checked(verb.len()).unwrap_or_default();
        start.eq_ignore_ascii_case(verb) && !rest.starts_with(char::is_lowercase)
    };
    let listed = METHODS.iter().find(|(verb, _)| calls.iter().any(|it| starts_with(it, verb)));
    let otherwise =
        if edge.kind == EdgeKind::Construct && calls.len() < 2 { Act::Writes } else { Act::Reads };
    listed.map(|it| it.1).or((!calls.is_empty()).then_some(otherwise))
}

/// The type that says which table it is kept in. A migration's is no model.
fn model_around(db: &dyn Db, file: File, hit: &Hit) -> Option<Def> {
    let inner = uses::definition_around(db, file, hit.range.start)?;
    let is_migration = file.path(db).to_lowercase().contains("migrat");
    let outermost = inner.ancestors().filter(|it| it.kind.is_type()).last()?;
    let namesakes = hir_lite::definitions(db, outermost.name).iter().copied();
    // Of a type in parts, uses lead to the one that has its base.
    let mut whole = namesakes
        .filter(|it| outermost.namespace.is_some() && it.item(db).namespace == outermost.namespace);
    let whole = whole.find(|it| !it.item(db).supertypes.is_empty());
    (!is_migration && !inner.kind.is_callable()).then(|| whole.unwrap_or(outermost.def()))
}

/// `line_items` is that of `LineItem`, and `shop_order` that of `Order` in the folder `shop`.
fn models_by_convention(db: &dyn Db, table: &str) -> Vec<Def> {
    let plain = table.replace('_', "");
    let singular = plain.strip_suffix("ies").map(|it| format!("{it}y"));
    let (application, model) = table.rsplit_once('_').unwrap_or_default();
    // Whether such a name fits only in the application's folder.
    let needs_folder = |name: &str| {
        let name = name.starts_with(char::is_uppercase).then(|| name.to_lowercase())?;
        let is_whole =
            [Some(&*plain), plain.strip_suffix('s'), singular.as_deref()].contains(&Some(&name));
        (is_whole || name == model).then_some(!is_whole)
    };
    let is_in_folder = |file: File| file.path(db).split('/').any(|it| it == application);
    let spelled = hir_lite::spellings(db, needs_folder).into_iter();
    let spelled = spelled.filter(|it| !it.found || is_in_folder(it.file));
    let items = spelled
        .flat_map(|it| hir_lite::ItemRef::root(db, it.file).file_items_named(Name::new(&it.name)));
    let is_model = |it: &hir_lite::ItemRef<'_>| {
        it.kind.is_type() && crate::overview::is_model(it.file.path(db)) && !it.is_test(db)
    };
    items.filter(is_model).map(|it| it.def()).collect()
}
