//! A tree-sitter grammar, with its node and field names in tables.

use std::sync::OnceLock;

/// Several times what the largest file takes; only a grammar's pathological cases reach it.
const MAX_WORK: u32 = 2_000_000;

pub struct Grammar {
    /// The work after which a parse is given up, in kilobytes lexed or their like.
    pub max_work: u32,
    load: fn() -> tree_sitter::Language,
    language: OnceLock<tree_sitter::Language>,
    tables: OnceLock<Tables>,
    tags: &'static str,
    tags_query: OnceLock<Option<tree_sitter::Query>>,
}

struct Tables {
    kinds: Vec<KindInfo>,
    fields: Vec<&'static str>,
}

struct KindInfo {
    name: &'static str,
    named: bool,
    comment: bool,
}

/// Tree-sitter numbers this kind outside the grammar's own.
const ERROR: KindInfo = KindInfo { name: "ERROR", named: true, comment: false };

impl Grammar {
    pub const fn new(load: fn() -> tree_sitter::Language) -> Grammar {
        Grammar::with_tags(load, "")
    }

    pub const fn with_tags(load: fn() -> tree_sitter::Language, tags: &'static str) -> Grammar {
        Grammar {
            max_work: MAX_WORK,
            load,
            language: OnceLock::new(),
            tables: OnceLock::new(),
            tags,
            tags_query: OnceLock::new(),
        }
    }

    pub(super) fn tags_query(&self) -> Option<&tree_sitter::Query> {
        if self.tags.is_empty() {
            return None;
        }
        let compile = || {
            let query = tree_sitter::Query::new(self.language(), self.tags);
            always_assert::never!(query.is_err(), "a tags query is invalid: {:?}", query);
            query.ok()
        };
        self.tags_query.get_or_init(compile).as_ref()
    }

    pub fn language(&self) -> &tree_sitter::Language {
        self.language.get_or_init(self.load)
    }

    pub(super) fn kind(&'static self, id: u16) -> &'static str {
        self.info(id).name
    }

    pub(super) fn is_named(&'static self, id: u16) -> bool {
        self.info(id).named
    }

    pub(super) fn is_comment(&'static self, id: u16) -> bool {
        self.info(id).comment
    }

    pub(super) fn field(&'static self, id: u16) -> &'static str {
        self.tables().fields.get(usize::from(id)).copied().unwrap_or_default()
    }

    fn info(&'static self, id: u16) -> &'static KindInfo {
        self.tables().kinds.get(usize::from(id)).unwrap_or(&ERROR)
    }

    fn tables(&'static self) -> &'static Tables {
        self.tables.get_or_init(|| {
            let language = self.language();
            let kind = |id| {
                let name = language.node_kind_for_id(id).unwrap_or_default();
                KindInfo {
                    name,
                    named: language.node_kind_is_named(id),
                    comment: name.ends_with("comment"),
                }
            };
            let field = |id| language.field_name_for_id(id).unwrap_or_default();
            Tables {
                kinds: (0..language.node_kind_count() as u16).map(kind).collect(),
                fields: (0..=language.field_count() as u16).map(field).collect(),
            }
        })
    }
}
