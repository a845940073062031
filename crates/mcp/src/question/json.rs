//! Answers as JSON. Scripts depend on these fields: add to them, and never rename one.

use serde_json::{Value, json};

use super::camel_case;

pub(super) trait ToJson {
    fn to_json(&self) -> Value;
}

/// An object with the listed fields, named in camel case.
macro_rules! objects {
    ($($type:ident { $($field:ident),* $(,)? })*) => {$(
        impl ToJson for ide::$type {
            fn to_json(&self) -> Value {
                Value::from_iter([$((camel_case(stringify!($field)), self.$field.to_json())),*])
            }
        }
    )*};
}

objects! {
    Location { path, line }


}

impl ToJson for ide::Symbol {
    fn to_json(&self) -> Value {
        json!({
            "name": self.name,
            "container": self.container,
            "kind": self.kind.as_str(),
            "path": self.location.path,
            "line": self.location.line,
            "firstLine": self.first_line,
            "lastLine": self.last_line,
            "isTest": self.is_test,
        })
    }
}

/// A single value, computed from `$it`.
macro_rules! scalars {
    ($($($type:ty),* => |$it:ident| $value:expr;)*) => {$($(
        impl ToJson for $type {
            fn to_json(&self) -> Value {
                let $it = self;
                json!($value)
            }
        }
    )*)*};
}

scalars! {
    bool, u32, u64, usize, String => |it| it;
    std::path::PathBuf => |it| it.to_string_lossy();
    ide::Resolution, ide::UseKind => |it| it.as_str();
}

impl<T: ToJson> ToJson for Option<T> {
    fn to_json(&self) -> Value {
        self.as_ref().map(T::to_json).into()
    }
}

impl<T: ToJson> ToJson for Vec<T> {
    fn to_json(&self) -> Value {
        self.iter().map(T::to_json).collect()
    }
}
