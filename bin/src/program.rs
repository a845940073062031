//! Which program a command's name means.

use std::env;
use std::path::{Path, PathBuf};

/// Set by the npm package's script, which stands on `PATH` for this program.
const LAUNCHER: &str = "CODEGRAPH_LAUNCHER";

pub(crate) fn on_path(name: &str) -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .map(|folder| folder.join(name).with_extension(env::consts::EXE_EXTENSION))
        .find(|found| found.is_absolute() && found.is_file())
}

pub(crate) fn is_this(program: &Path) -> bool {
    let own = env::current_exe().into_iter().chain(env::var_os(LAUNCHER).map(PathBuf::from));
    let mut own = own.filter_map(|path| dunce::canonicalize(&path).ok());
    dunce::canonicalize(program).is_ok_and(|program| own.any(|path| path == program))
}
