//! What attributes say of an item: whether it is a test, and whether a usual build includes it.

use hir_lite::facts::{Flags, TextRange};
use hir_lite::syntax::Node;

/// The configuration that wins when a name has a definition for each of several: 64-bit Linux.
/// Any other option is off, and so are cargo features, but for those that crates turn on by custom.
const USUAL_CONFIGURATION: &[(&str, &str)] = &[
    ("unix", ""),
    ("feature", "alloc"),
    ("feature", "std"),
    ("debug_assertions", ""),
    ("panic", "unwind"),
    ("target_arch", "x86_64"),
    ("target_endian", "little"),
    ("target_env", "gnu"),
    ("target_family", "unix"),
    ("target_os", "linux"),
    ("target_pointer_width", "64"),
];

/// The attributes in front of one item.
#[derive(Clone, Copy, Default)]
pub(super) struct Attributes<'s> {
    pub(super) flags: Flags,
    /// The first of them.
    pub(super) start: Option<TextRange>,
    /// The value of `#[path]`.
    pub(super) path: Option<&'s str>,
    /// A field that its struct's projection gives as a `Pin`.
    pub(super) is_pinned: bool,
}

impl<'s> Attributes<'s> {
    pub(super) fn inheriting(flags: Flags) -> Attributes<'s> {
        Attributes { flags, ..Attributes::default() }
    }

    pub(super) fn add(&mut self, item: Node<'s>) {
        self.start.get_or_insert(item.range());
        let Some(attribute) = item.first() else { return };
        let path = attribute.first().map(Node::text).unwrap_or_default();
        match (path.rsplit("::").next().unwrap_or(path), attribute.field("arguments")) {
            ("cfg", Some(predicate)) => {
                if !options(predicate).all(ConfigOption::holds) {
                    self.flags |= Flags::FALLBACK;
                }
                if options(predicate).any(ConfigOption::needs_test) {
                    self.flags |= Flags::TEST;
                }
            }
            ("cfg_attr", Some(arguments)) => {
                let mut options = options(arguments);
                if options.next().is_some_and(ConfigOption::holds) {
                    self.path = options
                        .find(|option| option.name == "path")
                        .map(|option| option.value)
                        .or(self.path);
                }
            }
            ("pin", _) => self.is_pinned = true,
            ("path", _) => {
                self.path = attribute.field("value").map(|value| value.text().trim_matches('"'))
            }
            ("test" | "bench" | "rstest" | "test_case", _) => self.flags |= Flags::TEST,
            _ => {}
        }
    }
}

/// Whether the `[cfg(..)]` in a macro's tokens holds in the usual configuration.
pub(super) fn holds(bracketed: Node<'_>) -> bool {
    bracketed
        .child("token_tree")
        .is_none_or(|predicate| options(predicate).all(ConfigOption::holds))
}

/// `name`, `name = "value"` or `name(operands)`.
#[derive(Clone, Copy)]
struct ConfigOption<'s> {
    name: &'s str,
    value: &'s str,
    operands: Option<Node<'s>>,
}

fn options(list: Node<'_>) -> impl Iterator<Item = ConfigOption<'_>> {
    let mut tokens = list.children().peekable();
    std::iter::from_fn(move || {
        let name = tokens.next()?.text();
        let value = tokens.next_if(|token| token.kind() == "string_literal");
        let operands = tokens.next_if(|token| token.kind() == "token_tree");
        Some(ConfigOption {
            name,
            value: value.map_or("", |value| value.text().trim_matches('"')),
            operands,
        })
    })
}

impl ConfigOption<'_> {
    fn holds(self) -> bool {
        match (self.name, self.operands) {
            ("all", Some(operands)) => options(operands).all(ConfigOption::holds),
            ("any", Some(operands)) => options(operands).any(ConfigOption::holds),
            ("not", Some(operands)) => !options(operands).all(ConfigOption::holds),
            ("target_has_atomic", _) => true,
            _ => USUAL_CONFIGURATION.contains(&(self.name, self.value)),
        }
    }

    fn needs_test(self) -> bool {
        match (self.name, self.operands) {
            ("all", Some(operands)) => options(operands).any(ConfigOption::needs_test),
            (name, _) => name == "test",
        }
    }
}
