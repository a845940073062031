//! Builds what a release publishes for one platform.

mod archive;
mod npm;
mod wheel;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::Context;
use serde_json::Value;

use crate::{output, project_root};

/// The name on PyPI and npm, where the command's own is taken.
const DISTRIBUTION: &str = "codegraph-engine";
const VERSION: &str = env!("CARGO_PKG_VERSION");
const SUMMARY: &str =
    "Answers how a codebase works in one call, for agents, editors and the command line";

struct Platform {
    /// What the name of a target starts and ends with.
    target: (&'static str, &'static str),
    /// Node's names for the system and the processor.
    node: (&'static str, &'static str),
    wheel_tags: &'static [&'static str],
}

/// A static binary suits any Linux. One that is linked to this machine's C library claims none.
#[rustfmt::skip]
const PLATFORMS: &[Platform] = &[
    Platform { target: ("x86_64", "linux-musl"), node: ("linux", "x64"), wheel_tags: &["manylinux_2_17_x86_64", "musllinux_1_1_x86_64"] },
    Platform { target: ("aarch64", "linux-musl"), node: ("linux", "arm64"), wheel_tags: &["manylinux_2_17_aarch64", "musllinux_1_1_aarch64"] },
    Platform { target: ("x86_64", "linux-gnu"), node: ("linux", "x64"), wheel_tags: &["linux_x86_64"] },
    Platform { target: ("aarch64", "linux-gnu"), node: ("linux", "arm64"), wheel_tags: &["linux_aarch64"] },
    Platform { target: ("x86_64", "darwin"), node: ("darwin", "x64"), wheel_tags: &["macosx_10_12_x86_64"] },
    Platform { target: ("aarch64", "darwin"), node: ("darwin", "arm64"), wheel_tags: &["macosx_11_0_arm64"] },
    Platform { target: ("x86_64", "windows-msvc"), node: ("win32", "x64"), wheel_tags: &["win_amd64"] },
    Platform { target: ("x86_64", "windows-gnu"), node: ("win32", "x64"), wheel_tags: &["win_amd64"] },
];

#[derive(clap::Args)]
pub(crate) struct Dist {
    /// Pack this binary instead of building one
    #[arg(long, value_name = "FILE")]
    bin: Option<PathBuf>,
    /// The target to build for, or that the binary is for [default: this machine's]
    #[arg(long, value_name = "TUPLE")]
    target: Option<String>,
}

/// A binary, and the folder that its packages go to.
struct Release {
    binary: PathBuf,
    target: String,
    platform: &'static Platform,
    folder: PathBuf,
}

impl Dist {
    pub(crate) fn run(self) -> anyhow::Result<()> {
        let host = output(Command::new("rustc").args(["--print", "host-tuple"]))?;
        let target = self.target.clone().unwrap_or_else(|| host.trim().to_owned());
        let platform = platform_of(&target)
            .with_context(|| format!("no packages are defined for {target}"))?;
        let binary = self.bin.map_or_else(|| build(self.target.as_deref()), Ok)?;
        let folder = project_root().join("target").join("dist");
        fs::create_dir_all(&folder)?;
        let release = Release { binary, target, platform, folder: folder.canonicalize()? };
        let runs_here = platform_of(host.trim()).is_some_and(|own| own.node == platform.node);
        let archive =
            if runs_here { archive::with_manuals(&release) } else { archive::bare(&release) };
        for package in
            [archive, wheel::write(&release), npm::binary(&release), npm::launcher(&release)]
        {
            println!("{}", package?.display());
        }
        Ok(())
    }
}

fn platform_of(target: &str) -> Option<&'static Platform> {
    PLATFORMS.iter().find(|it| target.starts_with(it.target.0) && target.ends_with(it.target.1))
}

fn build(target: Option<&str>) -> anyhow::Result<PathBuf> {
    let messages = output(
        Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
            .current_dir(project_root())
            .args(["build", "--release", "--locked", "--package", "codegraph"])
            .args(target.map(|target| format!("--target={target}")))
            .arg("--message-format=json-render-diagnostics")
            .stderr(Stdio::inherit()),
    )?;
    let mut messages = messages.lines().filter_map(|line| line.parse::<Value>().ok());
    messages
        .find_map(|it| it["executable"].as_str().map(Into::into))
        .context("cargo built no binary")
}

impl Release {
    fn executable_name(&self) -> &'static str {
        if self.platform.node.0 == "win32" { "codegraph.exe" } else { "codegraph" }
    }

    /// Packs a folder called `top`, which has the licence, the README and what `fill` adds.
    fn tarball(
        &self,
        name: &str,
        top: &str,
        fill: impl FnOnce(&Path) -> anyhow::Result<()>,
    ) -> anyhow::Result<PathBuf> {
        let stage = tempfile::tempdir()?;
        let folder = stage.path().join(top);
        fs::create_dir(&folder)?;
        for file in ["LICENSE", "README.md"] {
            copy(&project_root().join(file), &folder.join(file))?;
        }
        fill(&folder)?;
        // GNU tar would take the drive letter of a full path for the name of a host.
        let mut tar = Command::new("tar");
        output(
            tar.current_dir(&self.folder).args(["-czf", name, "-C"]).arg(stage.path()).arg(top),
        )?;
        Ok(self.folder.join(name))
    }

    fn copy_binary(&self, folder: &Path) -> anyhow::Result<()> {
        copy(&self.binary, &folder.join(self.executable_name()))
    }
}

fn copy(from: &Path, to: &Path) -> anyhow::Result<()> {
    fs::copy(from, to).map(drop).with_context(|| format!("cannot copy {from:?}"))
}
