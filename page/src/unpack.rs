//! A small module that unpacks the main one. Browsers know only gzip, which would make the download
//! half as large again.

mod host;

/// Answers as the main module does, with the first file decompressed as its output.
#[unsafe(no_mangle)]
pub extern "C" fn run() {
    let packed = std::io::BufReader::with_capacity(4 << 20, host::File(0));
    let mut module = Vec::new();
    std::io::copy(&mut lzma_rust2::XzReader::new(packed, false), &mut module)
        .expect("the page is whole");
    host::give(b"{}");
    host::give(&module);
}
