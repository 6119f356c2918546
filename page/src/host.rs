//! What `worker.js` does for the module: it reads the user's files, and takes the results.

use std::io;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Writes at most `length` bytes to `buffer`, and returns how many.
    fn read_file(file: usize, buffer: *mut u8, length: usize) -> usize;
    /// Copies `length` bytes from `buffer`.
    fn take_part(buffer: *const u8, length: usize);
}

/// One of the worker's files, by its index.
pub struct File(pub usize);

impl io::Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // SAFETY: the pointer and the length are those of one slice, which the host doesn't keep.
        Ok(unsafe { read_file(self.0, buffer.as_mut_ptr(), buffer.len()) })
    }
}

/// Hands over one part of the answer.
pub fn give(bytes: &[u8]) {
    // SAFETY: as for reading.
    unsafe { take_part(bytes.as_ptr(), bytes.len()) }
}
