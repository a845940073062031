//! Build constraints, which decide among the definitions that a name has for several platforms.

use hir_lite::paths;

/// The tags that are set in the build whose definitions win. So is every `go1.x`.
const USUAL_TAGS: &[&str] = &["linux", "unix", "amd64", "cgo", "gc"];

/// The suffixes of file names that restrict a file to a system or a processor.
const PLATFORMS: &[&str] = &[
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "illumos",
    "ios",
    "js",
    "linux",
    "netbsd",
    "openbsd",
    "plan9",
    "solaris",
    "wasip1",
    "windows",
    "zos",
    "386",
    "amd64",
    "arm",
    "arm64",
    "loong64",
    "mips",
    "mips64",
    "mips64le",
    "mipsle",
    "ppc64",
    "ppc64le",
    "riscv64",
    "s390x",
    "wasm",
];

/// Deeper than any real constraint, and shallow enough for the stack.
const MAX_NESTING: usize = 64;

/// Zero for the same file, and most for a file of a platform that is neither usual nor `from`'s.
pub(super) fn platform_distance(from: &str, to: &str) -> u32 {
    let is_foreign =
        |platform| !USUAL_TAGS.contains(&platform) && platforms(from).all(|own| own != platform);
    match platforms(to).next() {
        _ if from == to => 0,
        Some(_) if platforms(to).any(is_foreign) => 3,
        Some(platform) if platforms(from).any(|own| own == platform) => 1,
        _ => 2,
    }
}

fn platforms(path: &str) -> impl Iterator<Item = &str> {
    let suffixes = paths::stem(path)
        .trim_end_matches("_test")
        .split_once('_')
        .map_or("", |(_, suffixes)| suffixes);
    suffixes.rsplit('_').take_while(|suffix| PLATFORMS.contains(suffix))
}

/// Whether the usual build takes a file whose text before `package` is `header`.
pub(super) fn is_built(header: &str) -> bool {
    let Some(constraint) = header.lines().find_map(|line| line.strip_prefix("//go:build ")) else {
        return true;
    };
    let spaced = constraint.replace('!', " ! ").replace('(', " ( ").replace(')', " ) ");
    any_holds(&mut spaced.split_whitespace(), 0)
}

/// Evaluates `a && b || c`, up to and including a closing parenthesis.
fn any_holds<'a>(tokens: &mut impl Iterator<Item = &'a str>, nesting: usize) -> bool {
    let (mut any, mut all, mut negated) = (false, true, false);
    while let Some(token) = tokens.next() {
        match token {
            ")" => break,
            "&&" => {}
            "||" => (any, all) = (any || all, true),
            "!" => negated = !negated,
            "(" if nesting < MAX_NESTING => {
                all &= any_holds(tokens, nesting + 1) != std::mem::take(&mut negated)
            }
            tag => {
                all &= (USUAL_TAGS.contains(&tag) || tag.starts_with("go1."))
                    != std::mem::take(&mut negated)
            }
        }
    }
    any || all
}
