//! Files whose paths come from a recording, and so could be anything.

use std::fs::{self, File};
use std::path::Path;
use std::time::SystemTime;

/// Opens a file, but not a device or a pipe, which could block or never end.
pub fn open_regular(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok()).flatten()
}

/// When a regular file was last written.
pub fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file)?.modified().ok()
}

#[cfg(unix)]
pub fn inode(path: &Path) -> Option<u64> {
    fs::metadata(path).ok().map(|metadata| std::os::unix::fs::MetadataExt::ino(&metadata))
}

#[cfg(not(unix))]
pub fn inode(_: &Path) -> Option<u64> {
    None
}

/// The archive and the entry of a library inside an APK, which is named like `base.apk!/lib/libx.so`.
pub fn split_archive(path: &Path) -> Option<(&Path, &str)> {
    path.to_str()?.split_once("!/").map(|(archive, entry)| (archive.as_ref(), entry))
}
