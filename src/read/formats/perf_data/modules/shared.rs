//! The symbols that all threads share, so that each file is loaded once.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ahash::AHashMap;

use crate::binary::{Binary, KernelSymbols, Lack, Locator, Wanted, modified};
use crate::model::Texts;
use crate::read::ReadOptions;

/// The first thread that needs it loads it.
pub type LazyBinary = Arc<OnceLock<Result<Binary, Lack>>>;

pub struct SharedSymbols {
    pub(super) locator: Locator,
    pub(super) kernel: OnceLock<KernelSymbols>,
    binaries: Mutex<AHashMap<Wanted, LazyBinary>>,
}

impl SharedSymbols {
    pub fn new(options: &ReadOptions, recording: Option<&Path>, is_simpleperf: bool) -> Self {
        let beside = recording.and_then(Path::parent).map(Path::to_owned);
        let caches =
            beside.iter().map(|folder| folder.join("binary_cache")).chain(["binary_cache".into()]);
        let roots = match options.symfs.as_slice() {
            [] => caches
                .filter(|cache| options.local_files && is_simpleperf && cache.is_dir())
                .collect(),
            given => given.to_vec(),
        };
        let locator = Locator {
            may_be_local: options.symfs.is_empty() && !is_simpleperf,
            recorded_at: recording.and_then(modified),
            is_confined: !options.local_files,
            roots,
            beside,
        };
        Self { locator, kernel: OnceLock::new(), binaries: Mutex::default() }
    }

    /// Those of the binaries that have a frame. Which others were loaded is a matter of chance.
    pub fn registry_crates(&self, texts: &Texts) -> Vec<String> {
        let binaries = self.binaries.lock().unwrap_or_else(PoisonError::into_inner);
        let sampled = binaries.iter().filter(|(wanted, _)| texts.find(&wanted.path).is_some());
        let loaded = sampled.filter_map(|(_, binary)| binary.get()?.as_ref().ok());
        loaded.flat_map(Binary::registry_crates).collect()
    }

    pub(super) fn binary(&self, wanted: &Wanted) -> LazyBinary {
        let mut binaries = self.binaries.lock().unwrap_or_else(PoisonError::into_inner);
        binaries.entry(wanted.clone()).or_default().clone()
    }
}
