//! What rules find in a file: what it provides, and what it asks for.

use base_db::literal::{self, Literal};
use hir_lite::sketch::Spot;
use hir_lite::wiring::{Anchor, Constraint, Guard, Request};
use hir_lite::{Access, Def, EdgeKind};
use serde::{Deserialize, Serialize};

/// What routes are added to.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Router {
    /// A variable, a function, a type or a file.
    Def(Def),
    /// The call that makes it, or the parameter that holds it.
    At(Spot),
}

/// A statement about a router. Those of a file are in the order in which they take effect.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub(crate) router: Router,
    /// Whose router it is.
    #[serde(deserialize_with = "literal::one")]
    pub(crate) framework: Literal,
    /// The function or the file whose code says it.
    pub(crate) body: Def,
    /// The branches that it is in, of those of its file that add a guard, by their numbers.
    pub(crate) branches: Vec<usize>,
    pub(crate) says: Says,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Says {
    Route(Endpoint),
    /// It has another inside it.
    Mount {
        child: Router,
        layer: Layer,
    },
    /// It is handed to code that knows it as another, whose guards are its own.
    Lent(Router),
    /// It puts this around all its routes.
    Layer(Layer),
    /// For its routes that a selector covers, or with none for all.
    Guard {
        guard: Guard,
        selector: Option<String>,
        scope: GuardScope,
    },
    /// It is what a function made as another, with that one's prefix, guards and routes.
    Continues(Router),
    /// Unless it is mounted itself, it is wherever another is.
    HeldBy(Router),
    /// It is served as it is.
    Application,
    /// It is served only where it is mounted.
    NeedsMount,
    /// This function is read at its calls, so what it says by itself does not count.
    Inlined(Def),
}

/// Which routes of its router a guard applies to.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum GuardScope {
    Later,
    Earlier,
    All,
    /// All those of an application, and the later ones of any other router.
    LaterInGroups,
}

/// What a group or a mount adds to the routes in it.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Layer {
    pub(crate) prefix: String,
    /// What their names start with.
    pub(crate) name: String,
    pub(crate) guards: Vec<Guard>,
    /// The names of the guards further out that do not apply to them.
    pub(crate) exemptions: Vec<String>,
    /// The only ones that they take, unless they name their own.
    #[serde(deserialize_with = "literal::list")]
    pub(crate) methods: Vec<Literal>,
    pub(crate) constraints: Vec<Constraint>,
    /// Whether its prefix is taken off a request on the way in.
    pub(crate) is_stripped: bool,
    /// Whether it gets the whole of what is left, and so does not count the prefixes around it.
    pub(crate) is_absolute: bool,
    /// Whether it mounts an application, which gets its parents' middleware and no other guard.
    pub(crate) is_application: bool,
    /// Whether the prefix stands in the place of the mounted router's own.
    pub(crate) replaces_prefix: bool,
    pub(crate) replaces_name: bool,
}

impl Layer {
    pub(crate) fn at(prefix: impl Into<String>) -> Layer {
        Layer { prefix: prefix.into(), ..Layer::default() }
    }
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Endpoint {
    #[serde(deserialize_with = "literal::one")]
    pub(crate) framework: Literal,
    /// None for any.
    #[serde(deserialize_with = "literal::list")]
    pub(crate) methods: Vec<Literal>,
    pub(crate) path: String,
    pub(crate) handler: Option<Def>,
    /// See `Route::inline_in`.
    pub(crate) inline_in: Option<Def>,
    pub(crate) registration: Anchor,
    /// Those of the whole application, which come before its routers'.
    pub(crate) outermost: Vec<Guard>,
    pub(crate) guards: Vec<Guard>,
    pub(crate) exemptions: Vec<String>,
    pub(crate) name: Option<String>,
    pub(crate) constraints: Vec<Constraint>,
    /// Whether the path leaves out the prefixes of its routers.
    pub(crate) is_absolute: bool,
    /// Whether the first route that fits wins, and not the most particular.
    pub(crate) is_ordered: bool,
    /// Whether its router is only taken for this framework's by its name.
    pub(crate) is_guessed: bool,
    /// See `Route::gets_any_method`.
    pub(crate) gets_any_method: bool,
}

/// What ties a sender to its listeners.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Channel {
    pub(crate) kind: EdgeKind,
    #[serde(deserialize_with = "literal::one")]
    pub(crate) name: Literal,
}

/// What a listener and its senders have in common.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Message {
    Text(String),
    Type(Def),
}

/// A definition that runs for a message. It is in the file that says so.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Listener {
    pub(crate) channel: Channel,
    pub(crate) message: Message,
    pub(crate) def: Def,
}

/// What a place in code or in a template asks for.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Target {
    Def(EdgeKind, Def),
    Field(Def, Access),
    Message(Channel, Message),
    Request(Request),
    /// It is requested, or only linked to.
    NamedRoute(EdgeKind, String),
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Declared {
    pub(crate) pieces: Vec<Piece>,
    pub(crate) listeners: Vec<Listener>,
}
