//! Types as they are written, before any name in them is resolved.

use serde::{Deserialize, Serialize};

use crate::Name;

/// A lowering erases what does not change which members a value has: references, pointers,
/// optionals, `const`. It spells built-in syntax as a type of its prelude: `T[]` is `Array<T>`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum TypeRef {
    #[default]
    Unknown,
    /// A type, an alias or a generic parameter, looked up in the scope where it is written.
    Path {
        segments: Box<[Name]>,
        args: Box<[TypeRef]>,
    },
    /// A type of the prelude that syntax stands for. No name in the workspace can hide it.
    Builtin(Name, Box<[TypeRef]>),
    /// The receiver's own type: `Self`, `this`, `static`.
    SelfType,
    Function(Box<FunctionType>),
    Tuple(Box<[TypeRef]>),
    /// A union, an intersection or a list of bounds: a member comes from the first that has it.
    AnyOf(Box<[TypeRef]>),
    /// An anonymous type with named members.
    Record(Box<[(Name, TypeRef)]>),
    /// The type of a member, or an associated type: `T["key"]`, `<T as Trait>::Output`.
    Member(Box<TypeRef>, Name),
    /// The type of the value that a path names: `typeof x`.
    ValueOf(Box<[Name]>),
    /// A type itself as a value, rather than an instance of it: `type[T]`, `T.Type`.
    Static(Box<TypeRef>),
    /// What calling a value of this type gives.
    Returned(Box<TypeRef>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FunctionType {
    /// The implicit receiver inside a lambda of this type.
    pub receiver: TypeRef,
    pub params: Vec<TypeRef>,
    pub result: TypeRef,
}

impl TypeRef {
    /// A path of one segment that the source does not spell out.
    pub fn named(name: &str, args: impl Into<Box<[TypeRef]>>) -> TypeRef {
        TypeRef::Path { segments: Box::new([Name::new(name)]), args: args.into() }
    }

    pub fn builtin(name: &str, args: impl Into<Box<[TypeRef]>>) -> TypeRef {
        TypeRef::Builtin(Name::new(name), args.into())
    }

    pub fn function(params: Vec<TypeRef>, result: TypeRef) -> TypeRef {
        TypeRef::Function(Box::new(FunctionType { receiver: TypeRef::Unknown, params, result }))
    }

    pub fn any_of(alternatives: impl IntoIterator<Item = TypeRef>) -> TypeRef {
        let mut known: Vec<_> = alternatives.into_iter().filter(TypeRef::is_known).collect();
        if known.len() > 1 { TypeRef::AnyOf(known.into()) } else { known.pop().unwrap_or_default() }
    }

    pub fn is_known(&self) -> bool {
        *self != TypeRef::Unknown
    }

    /// The last segment of a path.
    pub fn name(&self) -> Option<Name> {
        match self {
            TypeRef::Path { segments, .. } => segments.last().copied(),
            TypeRef::Builtin(name, _) => Some(*name),
            _ => None,
        }
    }
}
