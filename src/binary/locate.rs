//! Finding the file that a recording means, and its debug information.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use super::elf::Image;
use super::files::{inode, modified, open_regular, split_archive};
use super::{Binary, BuildId};
use crate::names::module;

/// A binary as a recording knows it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wanted {
    pub path: String,
    pub build_id: Option<BuildId>,
    /// Tells a file that has been replaced since, where there is no build id.
    pub inode: Option<u64>,
}

/// Why an address has no name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    NotFound,
    AnotherBuild,
    NoSymbols,
}

/// The places in which to look.
pub struct Locator {
    /// Folders that mirror the recorded machine's files.
    pub roots: Vec<PathBuf>,
    /// The recording's own folder, to which a perf map is often copied.
    pub beside: Option<PathBuf>,
    /// Whether this machine's own files may be the recorded ones, even if no build id proves it.
    pub may_be_local: bool,
    pub recorded_at: Option<SystemTime>,
    /// Whether only the roots may be searched, because the recording could be anyone's.
    pub is_confined: bool,
}

impl Locator {
    pub fn binary(&self, wanted: &Wanted) -> Result<Binary, Lack> {
        let mut lack = Lack::NotFound;
        for (path, is_local) in self.candidates(wanted) {
            let Some(image) = open_image(&path) else { continue };
            let is_right = match &wanted.build_id {
                Some(id) => image.build_id().as_ref() == Some(id),
                None => !is_local || !self.was_replaced(wanted, &path),
            };
            if is_right {
                let debug = self.debug_image(&image, &wanted.path);
                return Binary::new(image, debug).ok_or(Lack::NoSymbols);
            }
            lack = Lack::AnotherBuild;
        }
        Err(lack)
    }

    /// A rebuilt file often gets its old inode back, so its age counts too.
    fn was_replaced(&self, wanted: &Wanted, path: &Path) -> bool {
        wanted.inode.zip(inode(path)).is_some_and(|(recorded, now)| recorded != now)
            || self.recorded_at.zip(modified(path)).is_some_and(|(recorded, now)| recorded < now)
    }

    /// Each path at which the binary may be, and whether it is the recorded path on this machine.
    fn candidates(&self, wanted: &Wanted) -> Vec<(PathBuf, bool)> {
        let path = wanted.path.strip_suffix(" (deleted)").unwrap_or(&wanted.path);
        let mut copies = Vec::from_iter(self.roots.iter().map(|root| under(root, path)));
        if let Some(id) = &wanted.build_id {
            // Other places could hold another file of the same name, so they need the id.
            copies.extend(
                self.roots
                    .iter()
                    .flat_map(|root| [listed(root, id), Some(root.join(module::file_name(path)))])
                    .flatten(),
            );
            copies.extend(self.cached(id, "elf").chain(self.cached(id, "vdso")));
        }
        let local = (self.may_be_local || wanted.build_id.is_some()) && path.starts_with('/');
        let local = self.as_local(path).filter(|_| local).map(|path| (path.to_owned(), true));
        copies.into_iter().map(|path| (path, false)).chain(local).collect()
    }

    /// The separate file with a binary's symbols and DWARF, by its build id or its debug link.
    fn debug_image(&self, image: &Image, recorded_path: &str) -> Option<Image> {
        let (id, link) = (image.build_id(), image.debug_link());
        let debug_roots = self
            .roots
            .iter()
            .map(PathBuf::as_path)
            .chain((!self.is_confined).then_some(Path::new("/")))
            .map(|root| root.join("usr/lib/debug"));
        let mut candidates = Vec::new();
        for root in debug_roots {
            candidates.extend(
                id.iter()
                    .flat_map(BuildId::paths)
                    .map(|path| root.join(path).with_extension("debug")),
            );
            candidates.extend(
                link.iter().map(|(name, _)| under(&root, recorded_path).with_file_name(name)),
            );
        }
        candidates.extend(id.iter().flat_map(|id| self.cached(id, "debug")));
        for folder in [Some(&*image.path), self.as_local(recorded_path)]
            .into_iter()
            .filter_map(|path| path?.parent())
        {
            candidates.extend(
                link.iter()
                    .flat_map(|(name, _)| [folder.join(name), folder.join(".debug").join(name)]),
            );
        }
        let belongs = |debug: &Image| match (&id, &link) {
            _ if debug.path == image.path => false,
            (Some(id), _) => debug.build_id().as_ref() == Some(id),
            (None, link) => {
                link.as_ref().is_some_and(|(_, expected)| checksum(&debug.path) == Some(*expected))
            }
        };
        candidates.iter().filter_map(|path| open_image(path)).find(belongs)
    }

    /// A file that has no build id, such as a perf map.
    pub fn side_file(&self, path: &str) -> Option<File> {
        let copies = self.roots.iter().map(|root| under(root, path));
        let beside = self.beside.iter().map(|folder| folder.join(module::file_name(path)));
        copies
            .chain(beside)
            .chain(self.as_local(path).filter(|_| self.may_be_local).map(Path::to_owned))
            .find_map(|path| open_regular(&path))
    }

    /// The copy of a kernel's symbols that `perf record` keeps.
    pub fn cached_kernel_symbols(&self, id: &BuildId) -> Option<File> {
        self.cached(id, "kallsyms").find_map(|path| open_regular(&path))
    }

    /// A recorded path as one of this machine. To Windows, perf's `//anon` would be a network host.
    fn as_local<'a>(&self, path: &'a str) -> Option<&'a Path> {
        (cfg!(unix) && !self.is_confined).then(|| path.as_ref())
    }

    /// The places of one of a build's files in perf's cache.
    fn cached(&self, id: &BuildId, name: &str) -> impl Iterator<Item = PathBuf> {
        let home = std::env::home_dir().filter(|_| !self.is_confined);
        id.paths().filter_map(move |path| Some(home.as_ref()?.join(".debug").join(path).join(name)))
    }
}

/// A recorded path in a folder that mirrors the recorded machine. It never leads out of that.
fn under(root: &Path, path: &str) -> PathBuf {
    let mut within = PathBuf::new();
    for part in Path::new(path).components() {
        match part {
            Component::Normal(name) => within.push(name),
            Component::ParentDir => _ = within.pop(),
            _ => {}
        }
    }
    root.join(within)
}

/// The file that simpleperf's `build_id_list`, with lines of `0xID=path`, gives for an id.
fn listed(root: &Path, id: &BuildId) -> Option<PathBuf> {
    let list = std::io::read_to_string(open_regular(&root.join("build_id_list"))?).ok()?;
    let is_wanted = |key: &str| id.spellings().any(|digits| key.trim_start_matches("0x") == digits);
    list.lines()
        .filter_map(|line| line.split_once('='))
        .find(|(key, _)| is_wanted(key))
        .map(|(_, path)| under(root, path))
}

fn checksum(path: &Path) -> Option<u32> {
    let mut file = flate2::CrcReader::new(open_regular(path)?);
    std::io::copy(&mut file, &mut std::io::sink()).ok()?;
    Some(file.crc().sum())
}

/// Opens an ELF file, or a library inside an APK.
fn open_image(path: &Path) -> Option<Image> {
    if let Some(file) = open_regular(path) {
        return Image::open(path, file, None);
    }
    let (archive, entry) = split_archive(path)?;
    let mut file = open_regular(archive)?;
    let range = stored_entry(&mut file, entry)?;
    Image::open(path, file, Some(range))
}

/// Where a zip archive has an entry's bytes. Android runs a library in place, so it is not compressed.
fn stored_entry(archive: &mut File, name: &str) -> Option<Range<u64>> {
    const MAX_DIRECTORY_BYTES: u64 = 32 << 20;
    let number = |bytes: &[u8], at: usize, size: usize| {
        bytes[at..at + size].iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
    };
    let mut directory = Vec::new();
    archive
        .seek(SeekFrom::Start(archive.metadata().ok()?.len().saturating_sub(MAX_DIRECTORY_BYTES)))
        .ok()?;
    archive.read_to_end(&mut directory).ok()?;
    // A name follows the 46 bytes of its entry in the directory, at the archive's end.
    let headers = memchr::memmem::rfind_iter(&directory, name)
        .filter_map(|at| directory.get(at.checked_sub(46)?..at));
    let is_entry = |header: &&[u8]| {
        header.starts_with(b"PK\x01\x02") && number(header, 28, 2) == name.len() as u64
    };
    let entry = headers.into_iter().find(is_entry).filter(|entry| number(entry, 10, 2) == 0)?;

    let (offset, mut local) = (number(entry, 42, 4), [0; 30]);
    archive.seek(SeekFrom::Start(offset)).and_then(|_| archive.read_exact(&mut local)).ok()?;
    let start = offset + 30 + number(&local, 26, 2) + number(&local, 28, 2);
    Some(start..start + number(entry, 24, 4))
}
