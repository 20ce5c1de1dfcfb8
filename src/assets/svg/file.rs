//! An SVG file's text, from plain or compressed bytes.

use std::io;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use flate2::read::GzDecoder;

use crate::disk;

const MAX_MEGABYTES: u64 = 32;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub fn read(file: &Path) -> io::Result<String> {
    let mut bytes = disk::read(file, MAX_MEGABYTES)?;
    // usvg could unpack it, but knows no limit.
    if bytes.starts_with(&GZIP_MAGIC) {
        bytes = disk::take_all(GzDecoder::new(&bytes[..]), MAX_MEGABYTES)?;
    }
    let text = disk::decode(&bytes, declared_encoding(&bytes).unwrap_or(UTF_8))?;
    // XML allows no blank line before its declaration, but a file pasted into an editor often has one.
    Ok(if text.trim_start().starts_with("<?xml") { text.trim_start().into() } else { text })
}

/// From `<?xml version="1.0" encoding="iso-8859-1"?>`, as Illustrator can write.
fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let declaration = bytes.trim_ascii_start().strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let label = str::from_utf8(declaration).ok()?.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding)
}
