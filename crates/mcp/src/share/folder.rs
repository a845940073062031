//! The folder of the sockets, which is all that keeps other users away from them.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Agents start their servers with most of the environment removed, so a place that depended on
/// `XDG_RUNTIME_DIR` or `TMPDIR` would part them from the editor.
#[cfg(unix)]
pub(super) fn default() -> PathBuf {
    format!("/tmp/codegraph-{}", rustix::process::geteuid().as_raw()).into()
}

#[cfg(unix)]
pub(super) fn ensure_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};

    const OTHERS: u32 = 0o077;
    fs::DirBuilder::new().recursive(true).mode(!OTHERS & 0o777).create(folder)?;
    let metadata = folder.symlink_metadata()?;
    let is_ours = metadata.is_dir() && metadata.uid() == rustix::process::geteuid().as_raw();
    if !is_ours || metadata.mode() & OTHERS != 0 {
        return Err(io::Error::other(format!("{folder:?} must be your own folder, with mode 700")));
    }
    Ok(())
}

#[cfg(windows)]
pub(super) fn default() -> PathBuf {
    std::env::temp_dir().join("codegraph")
}

/// The temporary folder is in the user's profile, and hands its access rules down.
#[cfg(windows)]
pub(super) fn ensure_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}
