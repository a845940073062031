//! Tells from a path alone whether a file holds secrets, in any letter case and under a copy's name.

use std::iter::successors;
use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

use crate::{Format, Genre};

const FOLDERS: &[&str] = &[".ssh", ".gnupg", ".aws", ".kube", ".envs", ".password-store"];

/// Lists of `key=value`, of which an example can be shown without its values.
const VARIABLE_ENDINGS: &[&str] = &[".env", ".envrc", ".dev.vars", ".npmrc", ".tfvars"];
#[rustfmt::skip]
const ENDINGS: &[&str] = &[
    ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".tfvars.json",
    ".tfstate", ".netrc", ".pypirc", ".pgpass", ".htpasswd", ".git-credentials", ".dockercfg",
    ".vault-token", ".s3cfg", ".kubeconfig",
];
const NAMES: &[&str] = &["credentials", "_netrc", "kubeconfig"];
/// People add to these what a key is for: `id_rsa_work`.
const SSH_KEYS: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];

/// What editors, package managers and people add to the name of a copy.
#[rustfmt::skip]
const COPY_MARKS: &[&str] = &[
    "bak", "bk", "bkp", "back", "backup", "copy", "disabled", "dpkg", "new", "old", "orig", "original",
    "prev", "previous", "rej", "rpmnew", "rpmsave", "save", "saved", "swn", "swo", "swp", "temp", "tmp",
];
const STAGE_MARKS: &[&str] =
    &["local", "dev", "development", "test", "stage", "staging", "prod", "production"];
#[rustfmt::skip]
const EXAMPLE_MARKS: &[&str] = &[
    "example", "examples", "sample", "template", "tmpl", "tpl", "dist", "default", "defaults", "schema",
];

/// Of the parsed languages, which [`Format`] does not list.
#[rustfmt::skip]
const SOURCE_ENDINGS: &[&str] = &[
    ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".cs", ".csx", ".go", ".java", ".kt",
    ".kts", ".php", ".phtml", ".py", ".pyi", ".pyw", ".rb", ".rake", ".ru", ".rs", ".scala", ".sc",
    ".svelte", ".swift", ".ts", ".mts", ".cts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".vue",
];

/// As in `240101`.
const DIGITS_OF_DATE: usize = 6;

/// Every secret name has one of these in it. Nearly no other has, and every walk asks of every file.
static SECRET_PIECES: LazyLock<AhoCorasick> = LazyLock::new(|| {
    let pieces = [&["env"], VARIABLE_ENDINGS, ENDINGS, NAMES, SSH_KEYS].concat();
    AhoCorasick::new(pieces).expect("a few short words are within its limits")
});

/// Whether a file is never to be read, from the disk or from history.
pub(crate) fn is_secret_file(path: &str) -> bool {
    let mut parts = path.rsplit('/');
    let name = parts.next().unwrap_or_default().to_lowercase();
    parts.any(is_secret_folder) || has_secret_name(&name) && !has_example_name(&name)
}

pub(crate) fn is_secret_folder(name: &str) -> bool {
    name.starts_with('.') && originals(&name.to_lowercase()).any(|it| FOLDERS.contains(&it))
}

/// Whether a file shows which variables a file of secrets sets, as `.env.example` does.
pub(super) fn is_example(path: &str) -> bool {
    has_example_name(&lower_case_name(path))
}

/// Whether a file is a backup or a sample of another: `settings.py.bak`, `config.php.dist`.
///
/// Its first line must not make it source, or its secrets would be among the search terms.
pub fn is_copy(path: &str) -> bool {
    let name = lower_case_name(path);
    let is_copy_of = |original: &str| {
        let added = name.rsplit_once(original).map_or("", |(_, added)| added);
        let mut words = added.split(|it: char| !it.is_alphabetic());
        let is_marked = words.any(|it| COPY_MARKS.contains(&it) || EXAMPLE_MARKS.contains(&it));
        let digits = added.matches(char::is_numeric).count();
        // `make-backup` and `python3.11` are programs of their own.
        if original.contains('.') && original.ends_with(char::is_alphabetic) {
            is_marked || digits > 0 && !added.starts_with(char::is_numeric)
        } else {
            added.starts_with('.') && (is_marked || digits >= DIGITS_OF_DATE)
        }
    };
    name.ends_with(['~', '#']) || originals(&name).any(is_copy_of)
}

fn lower_case_name(path: &str) -> String {
    path.rsplit('/').next().unwrap_or_default().to_lowercase()
}

fn has_secret_name(name: &str) -> bool {
    if !SECRET_PIECES.is_match(name) {
        return false;
    }
    lists_variables(name)
        || has_suffix_after(name, ENDINGS)
        || has_suffix_after(name, SSH_KEYS)
        || originals(name).any(|original| {
            // Vim puts a dot before the name of its swap file.
            let bare = original.trim_start_matches('.');
            NAMES.contains(&bare)
                || ENDINGS.iter().any(|ending| original.ends_with(ending))
                || SSH_KEYS.iter().any(|key| bare.starts_with(key) && !bare.contains('.'))
        })
}

/// Whether anything follows one of these, as in `prod.env.alice`, but for what makes it source or public.
fn has_suffix_after(name: &str, stems: &[&str]) -> bool {
    let is_followed = |stem: &&str| {
        name.match_indices(stem).any(|(at, _)| {
            let starts_word = stem.starts_with('.') || !name[..at].ends_with(char::is_alphabetic);
            starts_word && name[at + stem.len()..].starts_with(|it: char| !it.is_alphabetic())
        })
    };
    let is_open = |original: &str| {
        let ending = original.rfind('.').map_or("", |at| &original[at..]);
        let is_source = matches!(
            Format::of(ending).genre,
            Genre::Code | Genre::Script | Genre::Schema | Genre::Style | Genre::Template
        );
        ending == ".pub" || is_source || SOURCE_ENDINGS.contains(&ending)
    };
    stems.iter().any(is_followed) && !originals(name).any(is_open)
}

fn lists_variables(name: &str) -> bool {
    has_suffix_after(name, &[".env", ".envrc"])
        || originals(name).any(|original| {
            let variant = original.strip_prefix(".env");
            variant.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
                || original == "env" && name.contains('.')
                || VARIABLE_ENDINGS.iter().any(|ending| original.ends_with(ending))
        })
}

fn has_example_name(name: &str) -> bool {
    let is_marked = name.split(['.', '-', '_']).any(|word| EXAMPLE_MARKS.contains(&word));
    // `.env.example.js` is a program, whose values cannot be told from the rest.
    let is_list = |original: &str| {
        original == "env" || VARIABLE_ENDINGS.iter().any(|ending| original.ends_with(ending))
    };
    let ends_in_mark = EXAMPLE_MARKS.iter().any(|mark| name.ends_with(mark));
    is_marked && lists_variables(name) && (ends_in_mark || originals(name).any(is_list))
}

/// A name, and each that it may be a copy or a variant of: `a.env.bak2`, `a.env.bak`, `a.env`.
fn originals(name: &str) -> impl Iterator<Item = &str> {
    let prefixes = ["#", ".#", "copy of "];
    let name = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    successors(Some(name), |name| without_last_mark(name))
}

fn without_last_mark(name: &str) -> Option<&str> {
    let (at, last) = name.char_indices().next_back()?;
    if !last.is_alphabetic() {
        return Some(&name[..at]);
    }
    let rest = name.trim_end_matches(char::is_alphabetic);
    let word = &name[rest.len()..];
    let is_mark = [COPY_MARKS, STAGE_MARKS, EXAMPLE_MARKS].iter().any(|it| it.contains(&word));
    // `2024-01-01T10Z`.
    let is_in_time = matches!(word, "t" | "z") && rest.ends_with(char::is_numeric);
    (is_mark || is_in_time).then_some(rest)
}
