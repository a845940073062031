//! A Python wheel whose only script is the binary.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use sha2::{Digest, Sha256};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{DISTRIBUTION, Release, SUMMARY, VERSION};
use crate::project_root;

pub(super) fn write(release: &Release) -> anyhow::Result<PathBuf> {
    let name = format!("{}-{VERSION}", DISTRIBUTION.replace('-', "_"));
    let readme = fs::read_to_string(project_root().join("README.md"))?;
    let metadata = format!(
        "Metadata-Version: 2.1\nName: {DISTRIBUTION}\nVersion: {VERSION}\nSummary: {SUMMARY}\n\
         License: MIT\nDescription-Content-Type: text/markdown\n\n{readme}"
    );
    let tags = release.platform.wheel_tags;
    let mut wheel = "Wheel-Version: 1.0\nGenerator: xtask\nRoot-Is-Purelib: false\n".to_owned();
    wheel.extend(tags.iter().map(|tag| format!("Tag: py3-none-{tag}\n")));
    let files = [
        (
            format!("{name}.data/scripts/{}", release.executable_name()),
            0o755,
            fs::read(&release.binary)?,
        ),
        (format!("{name}.dist-info/LICENSE"), 0o644, fs::read(project_root().join("LICENSE"))?),
        (format!("{name}.dist-info/METADATA"), 0o644, metadata.into_bytes()),
        (format!("{name}.dist-info/WHEEL"), 0o644, wheel.into_bytes()),
    ];

    let path = release.folder.join(format!("{name}-py3-none-{}.whl", tags.join(".")));
    let mut zip = ZipWriter::new(File::create(&path)?);
    let mut record = String::new();
    for (file, mode, bytes) in files {
        let digest = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&bytes));
        record += &format!("{file},sha256={digest},{}\n", bytes.len());
        zip.start_file(file, SimpleFileOptions::default().unix_permissions(mode))?;
        zip.write_all(&bytes)?;
    }
    zip.start_file(format!("{name}.dist-info/RECORD"), SimpleFileOptions::default())?;
    writeln!(zip, "{record}{name}.dist-info/RECORD,,")?;
    zip.finish()?;
    Ok(path)
}
