//! Builds the archive that a release publishes for this platform.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::Context;
use serde_json::Value;

use crate::{output, project_root};

/// Each shell, and the file name under which it looks for completions.
const COMPLETIONS: [(&str, &str); 5] = [
    ("bash", "codegraph.bash"),
    ("elvish", "codegraph.elv"),
    ("fish", "codegraph.fish"),
    ("powershell", "_codegraph.ps1"),
    ("zsh", "_codegraph"),
];

#[derive(clap::Args)]
pub(crate) struct Dist {
    /// Pack this binary instead of building one
    #[arg(long, value_name = "FILE")]
    bin: Option<PathBuf>,
}

impl Dist {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let binary = self.bin.map_or_else(build, Ok)?;
        let platform = output(Command::new("rustc").args(["--print", "host-tuple"]))?;
        let name = format!("codegraph-v{}-{}", env!("CARGO_PKG_VERSION"), platform.trim());

        let stage = tempfile::tempdir()?;
        lay_out(&binary, &stage.path().join(&name))?;

        let folder = project_root().join("target").join("dist");
        fs::create_dir_all(&folder)?;
        let archive = format!("{name}.tar.gz");
        // GNU tar would take the drive letter of a full path for the name of a host.
        let mut tar = Command::new("tar");
        output(
            tar.current_dir(&folder).args(["-czf", &archive, "-C"]).arg(stage.path()).arg(name),
        )?;
        println!("{}", folder.join(archive).canonicalize()?.display());
        Ok(())
    }
}

fn build() -> anyhow::Result<PathBuf> {
    let messages = output(
        Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
            .current_dir(project_root())
            .args(["build", "--release", "--locked", "--package", "codegraph"])
            .arg("--message-format=json-render-diagnostics")
            .stderr(Stdio::inherit()),
    )?;
    let mut messages = messages.lines().filter_map(|line| line.parse::<Value>().ok());
    messages
        .find_map(|it| it["executable"].as_str().map(Into::into))
        .context("cargo built no binary")
}

fn lay_out(binary: &Path, folder: &Path) -> anyhow::Result<()> {
    for subfolder in ["completions", "man"] {
        fs::create_dir_all(folder.join(subfolder))?;
    }
    let packed = folder.join("codegraph").with_extension(env::consts::EXE_EXTENSION);
    copy(binary, &packed)?;
    for file in ["LICENSE", "README.md"] {
        copy(&project_root().join(file), &folder.join(file))?;
    }
    for (shell, file) in COMPLETIONS {
        let script = output(Command::new(&packed).args(["completions", shell]))?;
        fs::write(folder.join("completions").join(file), script)?;
    }
    output(Command::new(&packed).arg("man").arg(folder.join("man")))?;
    Ok(())
}

fn copy(from: &Path, to: &Path) -> anyhow::Result<()> {
    fs::copy(from, to).map(drop).with_context(|| format!("cannot copy {from:?}"))
}
