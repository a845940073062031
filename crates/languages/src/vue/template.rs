//! A template's components, directives and interpolations.

use hir_lite::facts::{Flags, ItemId, Origin, Reach, Want};
use hir_lite::syntax::{Node, Token};
use rustc_hash::FxHashSet;

use super::REGISTERED;
use crate::typescript::{Braces, DEFAULT, MAX_SCOPE_DEPTH, Markup, Scanner, Script, Tag};

struct Template<'t> {
    markup: Scanner<'t>,
    /// The names with a capital that the scripts mention or that the template has imported.
    known: FxHashSet<String>,
    depth: usize,
}

pub(super) fn lower(script: &mut Script<'_, '_>, root: Node<'_>) {
    let names = root.descendants().filter(|node| node.kind() == "identifier").map(Node::text);
    let known =
        names.filter(|name| name.starts_with(char::is_uppercase)).map(str::to_owned).collect();
    let mut template =
        Template { markup: Scanner::new(script.text(), Braces::Double), known, depth: 0 };
    let has_setup = Scanner::new(script.text(), Braces::Double)
        .scripts()
        .any(|(tag, _)| tag.attribute("setup").is_some());
    let options = script.defined(ItemId::ROOT, DEFAULT);
    if let Some(options) = options.filter(|_| has_setup) {
        // The component's code is at the top level, so its tag must lead to the file.
        script.item_at(options).flags |= Flags::FILE_PRIVATE;
    } else if options.is_some() {
        let options = script.implied_name(DEFAULT, Want::Value);
        let exposed = script.implied_call(options, "setup");
        let instance = script.both(options, exposed);
        script.implicit_receiver(instance);
    }
    template.children(script, None);
}

impl Template<'_> {
    /// Lowers markup up to the tag that closes `parent`.
    fn children(&mut self, script: &mut Script<'_, '_>, parent: Option<&str>) {
        let mut namesakes = 0_usize;
        while let Some(markup) = self.markup.next() {
            match markup {
                Markup::Code(code) => _ = script.template_expr(code),
                Markup::Open(tag) if binds_names(&tag) && self.depth < MAX_SCOPE_DEPTH => script
                    .scoped(|script| {
                        self.element(script, &tag);
                        if !tag.is_empty {
                            self.depth += 1;
                            self.children(script, Some(tag.name.text));
                            self.depth -= 1;
                        }
                    }),
                Markup::Open(tag) => {
                    namesakes += usize::from(!tag.is_empty && parent == Some(tag.name.text));
                    self.element(script, &tag);
                }
                Markup::Close(name) if parent == Some(name) => match namesakes.checked_sub(1) {
                    Some(fewer) => namesakes = fewer,
                    None => return,
                },
                Markup::Close(_) | Markup::Script(..) => {}
            }
        }
    }

    fn element(&mut self, script: &mut Script<'_, '_>, tag: &Tag<'_>) {
        let head = tag
            .attribute("v-for")
            .and_then(|head| head.split_once(" in ").or(head.split_once(" of ")));
        if let Some((parameters, items)) = head {
            let parameters = parameters.trim();
            script.template_loop(
                parameters
                    .strip_prefix("(")
                    .and_then(|it| it.strip_suffix(")"))
                    .unwrap_or(parameters),
                items,
            );
        }
        if tag.name.text.contains(|c: char| c == '-' || c.is_uppercase()) {
            let name = pascal_case(tag.name.text);
            if !name.contains('.') && self.known.insert(name.clone()) {
                let origin = Origin::Specifier(format!("{REGISTERED}{name}").into());
                script.import(
                    Some(&name),
                    origin,
                    &[Token { text: DEFAULT, ..tag.name }],
                    Reach::Inside,
                );
            }
            script.template_component(Token { text: &name, ..tag.name });
        }
        for (key, value) in
            tag.attributes.iter().filter_map(|&(key, value)| Some((key.text, value?)))
        {
            if is_slot(key) {
                script.template_parameters(value, Default::default());
            } else if key.starts_with('@') || key.starts_with("v-on:") {
                script.scoped(|script| script.template_statements("", value));
            } else if key.starts_with(':') || (key.starts_with("v-") && key != "v-for") {
                script.template_expr(value);
            }
        }
    }
}

fn binds_names(tag: &Tag<'_>) -> bool {
    tag.attributes
        .iter()
        .any(|(key, value)| value.is_some() && (key.text == "v-for" || is_slot(key.text)))
}

fn is_slot(attribute: &str) -> bool {
    attribute.starts_with('#') || attribute.starts_with("v-slot") || attribute == "slot-scope"
}

fn pascal_case(name: &str) -> String {
    let words = name.split('-').map(str::chars);
    words
        .flat_map(|mut word| word.next().into_iter().flat_map(char::to_uppercase).chain(word))
        .collect()
}
