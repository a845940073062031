//! The plain archive.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Release, VERSION};
use crate::output;

/// Each shell, and the file name under which it looks for completions.
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "codegraph.bash"),
    ("elvish", "codegraph.elv"),
    ("fish", "codegraph.fish"),
    ("powershell", "_codegraph.ps1"),
    ("zsh", "_codegraph"),
];

pub(super) fn bare(release: &Release) -> anyhow::Result<PathBuf> {
    pack(release, |_| Ok(()))
}

/// The binary writes its own completions and man pages, so it must run here.
pub(super) fn with_manuals(release: &Release) -> anyhow::Result<PathBuf> {
    pack(release, |folder| {
        for subfolder in ["completions", "man"] {
            fs::create_dir(folder.join(subfolder))?;
        }
        let binary = folder.join(release.executable_name());
        for (shell, file) in COMPLETIONS {
            let script = output(Command::new(&binary).args(["completions", shell]))?;
            fs::write(folder.join("completions").join(file), script)?;
        }
        output(Command::new(&binary).arg("man").arg(folder.join("man"))).map(drop)
    })
}

fn pack(
    release: &Release,
    add: impl FnOnce(&Path) -> anyhow::Result<()>,
) -> anyhow::Result<PathBuf> {
    let name = format!("codegraph-v{VERSION}-{}", release.target);
    release.tarball(&format!("{name}.tar.gz"), &name, |folder| {
        release.copy_binary(folder)?;
        add(folder)
    })
}
