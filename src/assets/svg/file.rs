//! An SVG file's text, from plain or compressed bytes.

use std::io;
use std::path::Path;

use encoding_rs::UTF_8;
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
    // XML allows no blank line before its declaration, but a file pasted into an editor often has one.
    let text = disk::decode(&bytes, xmldecl::parse(bytes.trim_ascii_start()).unwrap_or(UTF_8))?;
    Ok(if text.trim_start().starts_with("<?xml") { text.trim_start().into() } else { text })
}
