//! The code of one file, reduced to what finding a name's target needs.
//!
//! There are no statements and no local variables: a use of a local points at the expression that
//! the lowering last bound it to, so the expressions form a graph that is evaluated on demand.

use serde::{Deserialize, Serialize};

use super::codec::ExprDelta;
use crate::Name;
use crate::facts::{ItemId, ItemTree, Kind, LazyList, TypeRef};

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bodies {
    pub(crate) exprs: LazyList<Expr>,
    /// Sorted by owner, then by position.
    pub(crate) sites: LazyList<Site>,
    /// For each site, one byte of its name. It spares a search for a name decoding nearly all sites.
    #[serde(with = "serde_bytes")]
    initials: Vec<u8>,
    /// For each item, what it is initialised with or returns.
    pub(crate) values: LazyList<ExprId>,
    /// Where letter case is ignored: each name that a site spells, with its caseless form. Sorted.
    pub(crate) spellings: Vec<(Name, Name)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ExprId(#[serde(with = "ExprDelta")] pub(crate) u32);

impl ExprId {
    pub const UNKNOWN: ExprId = ExprId(0);
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Expr {
    Unknown,
    /// A name that is not a local. `receivers` is the innermost [`Expr::Receiver`] around it.
    Name {
        name: Name,
        want: Want,
        scope: ItemId,
        receivers: ExprId,
    },
    Member {
        base: ExprId,
        name: Name,
        want: Want,
        scope: ItemId,
    },
    /// `type_args` is a tuple of the explicit type arguments. Calling a type constructs it.
    Call {
        callee: ExprId,
        args: Box<[Arg]>,
        type_args: ExprId,
    },
    /// A use of a local. Calling one is calling a callback, even when its value is known.
    Local(ExprId),
    This(ItemId),
    /// The receiver, as what its type inherits from after the class `after`, or else after itself.
    Super {
        scope: ItemId,
        after: ExprId,
    },
    /// Some value of a written type: an annotation, a cast, a struct literal.
    Typed(ItemId, Box<TypeRef>),
    /// A value of a prelude type whose type arguments are the types of these expressions.
    Builtin(Name, Box<[ExprId]>),
    Item(ItemId),
    /// What the import of this index binds.
    Import(u32),
    /// The parameter of this index.
    Param(ItemId, u32),
    /// `context` is the call that it is an argument of, or a value of its expected type.
    Lambda {
        result: ExprId,
        context: ExprId,
        /// How many of its parameters the lowering has asked for.
        arity: u8,
    },
    LambdaInput(ExprId, LambdaInput),
    /// A member of whatever type is expected here, by which a call can choose among overloads.
    Contextual(Name),
    /// A value of the type that a call expects of the argument of this index.
    Expected(ExprId, u32),
    /// A value whose members can be named bare, inside another such value.
    Receiver {
        value: ExprId,
        outer: ExprId,
    },
    Tuple(Box<[ExprId]>),
    /// An element of a tuple, or `otherwise` if the value is no tuple that long.
    Nth {
        tuple: ExprId,
        index: u32,
        otherwise: ExprId,
    },
    Record(Box<[(Name, ExprId)]>),
    /// The first of the two whose type is known.
    Or(ExprId, ExprId),
    /// A value that has the members of both.
    Both(ExprId, ExprId),
    /// The first, without the alternatives of its type that are instances of the second's.
    Without(ExprId, ExprId),
    /// The first, with the type arguments that it leaves open taken from the second: `Vec<_>`.
    Completed(ExprId, ExprId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LambdaInput {
    Receiver,
    Param(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arg {
    pub label: Option<Name>,
    pub value: ExprId,
    /// A block after the parentheses, which goes to a function parameter whatever its label.
    pub trailing: bool,
    /// Stands for any number of arguments.
    pub spread: bool,
}

impl Arg {
    /// For a call whose arguments the source does not spell.
    pub const ANY: Arg = Arg { label: None, value: ExprId::UNKNOWN, trailing: false, spread: true };
}

impl From<ExprId> for Arg {
    fn from(value: ExprId) -> Arg {
        Arg { label: None, value, trailing: false, spread: false }
    }
}

/// Which of the things that share a name is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Want {
    /// A type, a module or a namespace.
    Type,
    Value,
    /// A function and nothing else, where a field may have the same name: `Type::method`.
    Function,
    Macro,
}

/// A place where the source names something that is not a local.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Site {
    pub(crate) owner: ItemId,
    /// The name or member, or the call of it.
    pub(crate) expr: ExprId,
    pub(crate) role: SiteRole,
    pub(crate) access: Access,
}

/// What a use does with the field or variable that it names. A call or an import reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Access {
    Read,
    /// An assignment, or a field of a literal or an initialiser.
    Write,
    /// A compound assignment or an increment.
    ReadWrite,
}

impl Access {
    pub fn as_str(self) -> &'static str {
        match self {
            Access::Read => "read",
            Access::Write => "write",
            Access::ReadWrite => "update",
        }
    }
}

/// A site within its file, valid until the file changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SiteId(pub(crate) u32);

impl SiteId {
    /// No file has so many sites, or so many bytes.
    const BY_OFFSET: u32 = 1 << 31;

    /// A place that is no site of the facts, such as a string or a line of a template.
    pub(crate) fn at_offset(offset: u32, access: Access) -> SiteId {
        SiteId(offset << 1 | u32::from(access != Access::Read) | SiteId::BY_OFFSET)
    }

    pub(crate) fn offset(self) -> Option<u32> {
        Some(self.0.checked_sub(SiteId::BY_OFFSET)? >> 1)
    }

    /// That of a place that is known by its offset.
    pub(crate) fn own_access(self) -> Option<Access> {
        self.offset().map(|_| if self.0 & 1 == 1 { Access::Write } else { Access::Read })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SiteRole {
    Use,
    Call,
    /// An element of markup that names a component.
    Component,
    Decorator,
    /// A call that syntax stands for: iteration, `with`.
    Implied,
    Import,
    /// A field that is given this value, which may name a function.
    Store(ExprId),
    /// A member that is assigned without being read.
    Write,
    /// A variant in a match that must name them all. The match goes by its first such site.
    Case(u32),
}

impl Expr {
    pub(crate) fn wants_type(&self) -> bool {
        matches!(self, Expr::Name { want: Want::Type, .. } | Expr::Member { want: Want::Type, .. })
    }
}

impl Bodies {
    pub(crate) fn new(
        exprs: Vec<Expr>,
        sites: Vec<Site>,
        values: Vec<ExprId>,
        tree: &ItemTree,
    ) -> Bodies {
        let (exprs, sites, values) = (exprs.into(), sites.into(), values.into());
        let bodies = Bodies { exprs, sites, values, ..Bodies::default() };
        let initial = |&site| bodies.site_name(site, tree).unwrap_or_default().low_byte();
        Bodies { initials: bodies.sites.iter().map(initial).collect(), ..bodies }
    }

    /// In order.
    pub(crate) fn sites_named(&self, name: Name, tree: &ItemTree) -> Vec<SiteId> {
        let alike =
            memchr::memchr_iter(name.low_byte(), &self.initials).map(|at| SiteId(at as u32));
        alike.filter(|&id| self.site_name(self.site(id), tree) == Some(name)).collect()
    }

    pub(crate) fn sites_of(&self, owner: ItemId) -> impl Iterator<Item = SiteId> + use<> {
        let start = self.sites.partition_point(|site| site.owner < owner);
        let end = self.sites.partition_point(|site| site.owner <= owner);
        (start as u32..end as u32).map(SiteId)
    }

    pub(crate) fn site_ids(&self) -> impl Iterator<Item = SiteId> + use<> {
        (0..self.sites.len() as u32).map(SiteId)
    }

    pub(crate) fn site(&self, id: SiteId) -> Site {
        *self.sites.get(id.0 as usize).expect("a site is of its own file")
    }

    /// What a site calls, or else all of it.
    pub(crate) fn used_at(&self, site: Site) -> ExprId {
        match self[site.expr] {
            Expr::Call { callee, .. } => callee,
            _ => site.expr,
        }
    }

    /// The name that a site spells, or imports.
    pub(crate) fn site_name(&self, site: Site, tree: &ItemTree) -> Option<Name> {
        match self[self.used_at(site)] {
            Expr::Name { name, .. } | Expr::Member { name, .. } => Some(name),
            // `const { run } = job; run()` calls the member.
            Expr::Local(value) if let Expr::Member { name, .. } = self[value] => Some(name),
            Expr::Item(item) => Some(tree[item].name),
            Expr::Import(index) => {
                let import = &tree.imports[index as usize];
                import.path.last().copied().or(import.binding)
            }
            _ => None,
        }
    }

    /// `None` where letter case is significant.
    pub(crate) fn caseless(&self, name: Name) -> Option<Name> {
        let index = self.spellings.binary_search_by_key(&name, |&(written, _)| written).ok()?;
        Some(self.spellings[index].1)
    }

    /// The call that an expression is an argument of, with its position. A call follows its arguments.
    pub(crate) fn call_taking(&self, argument: ExprId) -> Option<(ExprId, usize)> {
        let mut later = (argument.0..).zip(self.exprs.iter_from(argument.0 as usize));
        later.find_map(|(id, expr)| {
            let Expr::Call { args, .. } = expr else { return None };
            Some((ExprId(id), args.iter().position(|arg| arg.value == argument)?))
        })
    }

    /// The name that a value is initialised with, if it is nothing but that: `alias = real`.
    pub(crate) fn original_name(&self, item: ItemId, tree: &ItemTree) -> Option<Name> {
        let original = match self[self.value_of(item)] {
            Expr::Name { name, .. } => name,
            Expr::Item(original) => tree[original].name,
            // Fields are copied from other objects far too often to be worth a search.
            Expr::Member { name, .. } if tree[item].kind != Kind::Field => name,
            _ => return None,
        };
        (tree[item].kind.is_value() && original != tree[item].name).then_some(original)
    }

    pub(crate) fn value_of(&self, item: ItemId) -> ExprId {
        self.values.get(item.index()).copied().unwrap_or_default()
    }
}

impl std::ops::Index<ExprId> for Bodies {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        self.exprs.get(id.0 as usize).unwrap_or(&Expr::Unknown)
    }
}

/// What stands for the name of a field that an initialiser gives by its position.
pub(crate) fn position_name(position: usize) -> Name {
    Name::known("#").numbered(position as u32)
}

/// The first entry of a collection that is written out, if that entry is a name.
pub(crate) fn first_entry<'e>(
    at: impl Fn(ExprId) -> Option<&'e Expr>,
    collection: ExprId,
) -> Option<ExprId> {
    // The literal follows its declared type.
    let literal = match at(collection)? {
        Expr::Or(_, literal) | Expr::Both(_, literal) => *literal,
        _ => collection,
    };
    let entry = match at(literal)? {
        Expr::Builtin(_, entries) => *entries.last()?,
        Expr::Record(entries) => entries.first()?.1,
        Expr::Tuple(entries) => *entries.first()?,
        _ => return None,
    };
    matches!(at(entry)?, Expr::Name { .. } | Expr::Member { .. }).then_some(entry)
}
