//! An input stream: decompressed, with a head that can be examined before it is consumed.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::cleaned::{Cleaned, Cleaning};
use super::compression::{Compression, SIGNATURE_BYTES};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::{MAX_RECORD_BYTES, MAX_WHOLE_BYTES};

pub type Stream<'a> = Box<dyn Read + Send + 'a>;

/// A stream of bytes from a file or a pipe.
pub struct Source<'a> {
    head: Cursor<Vec<u8>>,
    rest: Stream<'a>,
    rest_is_empty: bool,
    /// The file that it comes from, beside which a reader may look for others.
    pub path: Option<PathBuf>,
    /// Whether its bytes may differ from those of that file.
    is_decoded: bool,
    /// The bytes that have been read, which in the end is its length.
    pub length: Arc<AtomicU64>,
    /// The most threads that may read it.
    pub jobs: usize,
}

impl<'a> Source<'a> {
    /// Opens a stream, looking through gzip, zstd or xz compression.
    pub fn new(stream: impl Read + Send + 'a, path: Option<PathBuf>) -> io::Result<Self> {
        let mut source = Self::plain(Box::new(stream));
        Ok(match Compression::of(source.head(SIGNATURE_BYTES)?) {
            Some(compression) => Self::decoded(path, compression.decoder(source)?),
            None => Self { path, ..source },
        })
    }

    fn plain(rest: Stream<'a>) -> Self {
        Self {
            head: Cursor::default(),
            rest,
            rest_is_empty: false,
            path: None,
            is_decoded: false,
            length: Arc::default(),
            jobs: 1,
        }
    }

    fn decoded(path: Option<PathBuf>, stream: Stream<'a>) -> Self {
        Self { path, is_decoded: true, ..Self::plain(stream) }
    }

    /// The same stream as text: UTF-16 becomes UTF-8, and a byte order mark goes.
    pub fn into_text(self) -> Self {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.utf8_passthru(true).strip_bom(true);
        Self::decoded(self.path.clone(), Box::new(decoder.build(self)))
    }

    /// The same text without what a terminal or a web page has put in it.
    pub fn cleaned(self, cleaning: &'static Cleaning) -> Self {
        Self::decoded(self.path.clone(), Box::new(Cleaned::new(self, cleaning)))
    }

    /// The same stream for a parser of XML, which would gather a value of any length.
    pub fn into_document(self) -> BufReader<Document<'a>> {
        BufReader::with_capacity(128 << 10, Document { source: self, unbroken_bytes: 0 })
    }

    /// The same bytes as a file, at no particular position. A pipe, or what was decoded, is
    /// copied to a temporary one. Only valid before the first read.
    pub fn into_seekable(mut self) -> Result<File> {
        if let Some(path) = self.path.as_ref().filter(|path| !self.is_decoded && path.is_file()) {
            let file = File::open(path).map_err(Error::reading)?;
            self.length.store(file.metadata().map_err(Error::reading)?.len(), Ordering::Relaxed);
            return Ok(file);
        }
        temporary_copy(&mut self).map(|(file, _)| file)
    }

    /// Reads on to the end, so that the share of what a reader leaves is known.
    pub fn skip_rest(&mut self) {
        // The reader has met the trouble already, and tells of it.
        _ = io::copy(self, &mut io::sink());
    }

    /// Other bytes that stand for the same input.
    pub fn replaced_by(self, convert: impl FnOnce(&[u8]) -> Result<Vec<u8>>) -> Result<Self> {
        let path = self.path.clone();
        Ok(Self::decoded(path, Box::new(Cursor::new(convert(&self.read_whole()?)?))))
    }

    /// All the bytes, for what can't be read piece by piece.
    pub fn read_whole(self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read = self.take(MAX_WHOLE_BYTES + 1).read_to_end(&mut bytes);
        if read.map_err(Error::reading)? as u64 > MAX_WHOLE_BYTES {
            let message =
                format!("it has to be read whole, and is over {} MiB", MAX_WHOLE_BYTES >> 20);
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        Ok(bytes)
    }

    /// The first `length` bytes, or all of a shorter stream. Only valid before the first read.
    pub fn head(&mut self, length: usize) -> io::Result<&[u8]> {
        let head = self.head.get_mut();
        let missing = length.saturating_sub(head.len());
        if missing > 0 && !self.rest_is_empty {
            head.reserve(missing);
            self.rest_is_empty =
                self.rest.by_ref().take(missing as u64).read_to_end(head)? < missing;
        }
        Ok(&head[..length.min(head.len())])
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = match self.head.read(buffer)? {
            // A terminal would wait for more if it were read again after its end.
            0 if !self.rest_is_empty => self.rest.read(buffer)?,
            length => length,
        };
        self.length.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}

/// A stream that fails if it goes on for too long with no tag.
pub struct Document<'a> {
    source: Source<'a>,
    unbroken_bytes: usize,
}

impl Read for Document<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        let has_mark = memchr::memchr(b'<', &buffer[..length]).is_some();
        self.unbroken_bytes = if has_mark { 0 } else { self.unbroken_bytes + length };
        if self.unbroken_bytes > MAX_RECORD_BYTES {
            let message = format!("a value is longer than {} MiB", MAX_RECORD_BYTES >> 20);
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        Ok(length)
    }
}

/// A stream that counts what is read from it.
pub struct Counted<'a> {
    pub stream: Stream<'a>,
    pub bytes: Arc<AtomicU64>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.stream.read(buffer)?;
        self.bytes.fetch_add(length as u64, Ordering::Relaxed);
        Ok(length)
    }
}

/// Reads until `buffer` is full or the stream ends, and returns the number of bytes.
pub fn read_fully(stream: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match stream.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(length) => filled += length,
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Err(cause) => return Err(cause),
        }
    }
    Ok(filled)
}

/// A file with all of `stream`, and its length. An error names the side that failed.
pub fn temporary_copy(stream: &mut impl Read) -> Result<(File, u64)> {
    let mut file = tempfile::tempfile().map_err(temporary_file_failed)?;
    let (mut buffer, mut copied) = (vec![0; 256 << 10], 0);
    loop {
        let length = read_fully(stream, &mut buffer).map_err(Error::reading)?;
        file.write_all(&buffer[..length]).map_err(temporary_file_failed)?;
        copied += length as u64;
        if length < buffer.len() {
            return Ok((file, copied));
        }
    }
}

fn temporary_file_failed(cause: io::Error) -> Error {
    let error = Error::new(
        ErrorKind::Io(cause.kind()),
        format!("cannot write a temporary file: {}", cause.kind()),
    );
    error
        .in_file(tempfile::env::temp_dir().display())
        .with_hint("TMPDIR names another folder for it")
}
