//! URIs and paths. Editors spell one file in many ways, so URIs are never compared as they come.

use std::path::{Path, PathBuf};

use lsp_types::Uri;
use serde_json::Value;
use url::Url;

/// The path of a `file:` URI.
pub(crate) fn to_path(uri: &Uri) -> Option<PathBuf> {
    Url::parse(uri.as_str()).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

/// The URI of an absolute path.
pub(crate) fn from_path(path: &Path) -> Option<Uri> {
    escape(Url::from_file_path(path).ok()?.as_str()).parse().ok()
}

/// The same for every spelling of a URI.
pub(crate) fn key(uri: &Uri) -> String {
    to_path(uri).and_then(|path| from_path(&path)).as_ref().unwrap_or(uri).as_str().to_owned()
}

/// The path of a `file:` URI with no symbolic link in it. Its end need not exist yet.
pub(crate) fn real_path(uri: &Uri) -> Option<PathBuf> {
    let path = to_path(uri)?;
    path.ancestors().find_map(|existing| {
        let mut real = dunce::canonicalize(existing).ok()?;
        real.extend(path.strip_prefix(existing).ok()?);
        Some(real)
    })
}

/// The last component of a URI's path.
pub(crate) fn file_name(uri: &Uri) -> String {
    let path = uri.path().as_estr().decode().into_string_lossy();
    path.rsplit('/').next().unwrap_or_default().to_owned()
}

/// Makes the URIs in a message acceptable to `lsp-types`, which is stricter than editors are.
pub(crate) fn escape_all(params: &mut Value) {
    match params {
        Value::Array(items) => items.iter_mut().for_each(escape_all),
        Value::Object(fields) => {
            for (name, value) in fields {
                match (name.as_str(), value) {
                    ("uri" | "rootUri", Value::String(uri)) => *uri = escape(uri),
                    (_, value) => escape_all(value),
                }
            }
        }
        _ => {}
    }
}

/// Escapes what RFC 3986 forbids in a path, such as the brackets that `url` leaves in `[id].tsx`.
fn escape(uri: &str) -> String {
    let bytes = uri.as_bytes();
    let is_allowed = |at: usize| match bytes[at] {
        b'%' => bytes.get(at + 1..at + 3).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit)),
        byte => byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:@/?#".contains(&byte),
    };
    let mut escaped = String::with_capacity(uri.len());
    for (at, &byte) in bytes.iter().enumerate() {
        if is_allowed(at) {
            escaped.push(char::from(byte));
        } else {
            escaped.push_str(&format!("%{byte:02X}"));
        }
    }
    escaped
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn any_path_survives_a_round_trip() {
        let path = Path::new("/a b/[id]/100%25/#1?/é|^{}\\.tsx");
        assert_eq!(to_path(&from_path(path).unwrap()).unwrap(), path);
    }

    #[test]
    fn spellings_of_one_file_share_a_key() {
        let keys = ["file:///@a/[é] 5%", "file://localhost/%40a/%5b%c3%a9%5d%205%25"]
            .map(|uri| key(&escape(uri).parse().unwrap()));
        assert_eq!(keys[0], keys[1]);
    }
}
