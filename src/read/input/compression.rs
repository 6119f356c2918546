//! Looking through gzip, xz and zstd, which are told by their first bytes.

use std::io::{self, BufReader, Read};

/// How many bytes it takes to tell.
pub const SIGNATURE_BYTES: usize = 6;

const BUFFER_BYTES: usize = 64 << 10;

#[derive(Clone, Copy)]
pub enum Compression {
    Gzip,
    Xz,
    Zstd,
}

impl Compression {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Self::Xz),
            // pzstd starts with a skippable frame.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    /// All that `stream` holds, also if it is several compressed files in a row.
    pub fn decoder<'a>(
        self,
        stream: impl Read + Send + 'a,
    ) -> io::Result<Box<dyn Read + Send + 'a>> {
        let stream = BufReader::with_capacity(BUFFER_BYTES, stream);
        Ok(match self {
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(stream)),
            // The C libraries are faster, and that feature takes a C compiler anyway.
            #[cfg(feature = "native")]
            Self::Xz => Box::new(xz2::bufread::XzDecoder::new_multi_decoder(stream)),
            #[cfg(feature = "native")]
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(stream)?),
            #[cfg(not(feature = "native"))]
            Self::Xz => Box::new(lzma_rust2::XzReader::new(stream, true)),
            #[cfg(not(feature = "native"))]
            Self::Zstd => Box::new(super::zstd_frames::Frames::new(stream)),
        })
    }
}
