//! Reading a file that may be too large, or not text.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

pub fn read(file: &Path, most_megabytes: u64) -> io::Result<Vec<u8>> {
    let opened = File::open(file)?;
    check_size(opened.metadata()?.len(), most_megabytes)?;
    take_all(opened, most_megabytes)
}

/// For a stream, whose size is known only at its end.
pub fn take_all(stream: impl Read, most_megabytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take((most_megabytes << 20) + 1).read_to_end(&mut bytes)?;
    check_size(bytes.len() as u64, most_megabytes).map(|()| bytes)
}

pub fn check_size(bytes: u64, most_megabytes: u64) -> io::Result<()> {
    if bytes <= most_megabytes << 20 {
        return Ok(());
    }
    let cause = format!("it is over {most_megabytes} MB, which is the limit; simplify it or split it");
    Err(io::Error::new(ErrorKind::FileTooLarge, cause))
}

pub fn read_text(file: &Path, most_megabytes: u64) -> io::Result<String> {
    decode(&read(file, most_megabytes)?, UTF_8)
}

/// A byte-order mark overrules `encoding`.
pub fn decode(bytes: &[u8], encoding: &'static Encoding) -> io::Result<String> {
    let (text, used, is_damaged) = encoding.decode(bytes);
    let refusal =
        || io::Error::new(ErrorKind::InvalidData, format!("it is not {} text; save the file as UTF-8", used.name()));
    if is_damaged { Err(refusal()) } else { Ok(text.into()) }
}
