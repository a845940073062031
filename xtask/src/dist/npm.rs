//! A launcher that depends on one package for each platform, of which npm installs the one that fits.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{DISTRIBUTION, PLATFORMS, Platform, Release, SUMMARY, VERSION, copy};
use crate::project_root;

const LAUNCHER: &str = "codegraph.mjs";

pub(super) fn binary(release: &Release) -> anyhow::Result<PathBuf> {
    let (system, processor) = release.platform.node;
    let fields = json!({ "os": [system], "cpu": [processor], "preferUnplugged": true });
    pack(release, &name_for(release.platform), fields, |folder| release.copy_binary(folder))
}

pub(super) fn launcher(release: &Release) -> anyhow::Result<PathBuf> {
    let binaries: Value = PLATFORMS.iter().map(|platform| (name_for(platform), VERSION)).collect();
    let fields = json!({ "bin": { "codegraph": LAUNCHER }, "optionalDependencies": binaries });
    let source = project_root().join("xtask/npm").join(LAUNCHER);
    pack(release, DISTRIBUTION, fields, |folder| copy(&source, &folder.join(LAUNCHER)))
}

fn name_for(Platform { node: (system, processor), .. }: &Platform) -> String {
    format!("{DISTRIBUTION}-{system}-{processor}")
}

fn pack(
    release: &Release,
    name: &str,
    mut manifest: Value,
    fill: impl FnOnce(&Path) -> anyhow::Result<()>,
) -> anyhow::Result<PathBuf> {
    for (key, value) in
        [("name", name), ("version", VERSION), ("description", SUMMARY), ("license", "MIT")]
    {
        manifest[key] = value.into();
    }
    release.tarball(&format!("{name}-{VERSION}.tgz"), "package", |folder| {
        fs::write(folder.join("package.json"), format!("{manifest:#}\n"))?;
        fill(folder)
    })
}
