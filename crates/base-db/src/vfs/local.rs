//! Folders on a file system that only this kernel writes to, where events and times can be trusted.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

use rustix::fs::{AtFlags, Mode, OFlags, StatFs};

use super::stamp::Marks;

/// The file systems that only this kernel writes to, by their number in `statfs`.
const LOCAL_FILE_SYSTEMS: &[u32] = &[
    0x0000_ef53, // ext2, ext3, ext4
    0x5846_5342, // XFS
    0x9123_683e, // Btrfs
    0x2fc1_2fc1, // ZFS
    0xf2f5_2010, // F2FS
    0xca45_1a4e, // bcachefs
    0x0102_1994, // tmpfs
    0x794c_7630, // overlayfs
    0x0000_f15f, // eCryptfs
];

/// The system finds an entry faster from here than by its whole path.
pub(super) struct OpenFolder(File);

pub(super) fn is_local(folder: &Path) -> bool {
    rustix::fs::statfs(folder).is_ok_and(|system| is_local_system(&system))
}

pub(super) fn is_local_system(system: &StatFs) -> bool {
    LOCAL_FILE_SYSTEMS.contains(&(system.f_type as u32))
}

impl OpenFolder {
    pub(super) fn new(folder: &Path) -> Option<(OpenFolder, Metadata)> {
        let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::empty()).ok()?);
        let metadata = file.metadata().ok()?;
        Some((OpenFolder(file), metadata))
    }

    // The types of these fields differ between processors.
    #[allow(clippy::unnecessary_cast)]
    pub(super) fn marks_of(&self, name: &str) -> io::Result<Marks> {
        let stat = rustix::fs::statat(&self.0, name, AtFlags::SYMLINK_NOFOLLOW)?;
        let time = |seconds: i64, nanoseconds: u64| match u64::try_from(seconds) {
            Ok(seconds) => seconds.wrapping_mul(1_000_000_000).wrapping_add(nanoseconds),
            Err(_) => 0,
        };
        Ok(Marks {
            size: stat.st_size as u64,
            modified: time(stat.st_mtime as i64, stat.st_mtime_nsec as u64),
            changed: time(stat.st_ctime as i64, stat.st_ctime_nsec as u64),
            inode: stat.st_ino as u64,
        })
    }
}
