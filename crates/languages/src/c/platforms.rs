//! Which code is for another system than Linux, whatever system this runs on.

/// Parts of the names that the preprocessor defines only there.
const MACROS: &[&str] = &[
    "WIN32",
    "WIN64",
    "WINDOWS",
    "_MSC_VER",
    "APPLE",
    "BSD",
    "__MINGW",
    "__CYGWIN",
    "_AIX",
    "__sun",
    "__MVS__",
    "__HAIKU__",
    "__QNX",
];

/// What files and folders are called there.
const WORDS: &[&str] = &[
    "aix", "apple", "bsd", "cygwin", "darwin", "freebsd", "fuchsia", "haiku", "hurd", "ibmi",
    "kqueue", "macos", "msvc", "netbsd", "openbsd", "os390", "osx", "qnx", "solaris", "sunos",
    "win", "win32", "windows", "zos",
];

pub(super) fn is_foreign_macro(name: &str) -> bool {
    MACROS.iter().any(|part| name.contains(part))
}

/// The other system that a path names.
pub(super) fn named_by(path: &str) -> Option<&str> {
    path.split(['/', '-', '_', '.']).find(|word| WORDS.contains(word))
}
