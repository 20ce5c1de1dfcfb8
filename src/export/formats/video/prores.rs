//! ProRes 4444 in a QuickTime file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use super::Codec;

/// Offsets from the start of a frame (SMPTE RDD 36): its bitstream version, and the byte whose low half is the type
/// of its alpha.
const VERSION: usize = 11;
const ALPHA_TYPE: usize = 25;

pub struct ProRes;

impl Codec for ProRes {
    const EXTENSION: &'static str = "mov";
    const ABOUT: &'static str = "ProRes 4444 with alpha";
    const ENCODER: &'static str = "prores_ks -profile:v 4444 -vendor apl0 -pix_fmt yuva444p10le -f mov";
    /// A ProRes frame has no code for sRGB's curve. Editors take the values under this one as they are.
    const TRANSFER: &'static str = "bt709";

    /// Only version 1 of the bitstream has alpha, but ffmpeg before 7 labels its frames version 0, and Apple silicon
    /// shows them opaque. This gives each frame the header that ffmpeg 7 writes.
    fn amend(mut file: &File) -> io::Result<()> {
        let Range { mut start, end } = media_data(file)?;
        while start < end {
            let mut header: [u8; ALPHA_TYPE + 1] = read_at(file, start)?;
            let length = u32::from_be_bytes(read_at(file, start)?);
            if header[4..8] != *b"icpf" || (length as usize) < header.len() {
                return Err(io::Error::other("ffmpeg wrote something other than ProRes frames"));
            }
            header[VERSION] = header[VERSION].max(1);
            header[ALPHA_TYPE] &= 0x0f;
            file.seek(SeekFrom::Start(start))?;
            file.write_all(&header)?;
            start += u64::from(length);
        }
        Ok(())
    }
}

/// Where the contents of the `mdat` atom lie: the frames, one after another.
fn media_data(file: &File) -> io::Result<Range<u64>> {
    let mut start = 0;
    loop {
        // An atom begins with its length and its type. A length of 1 means that the true one follows, in 64 bits.
        let (header, length) = match u32::from_be_bytes(read_at(file, start)?) {
            1 => (16, u64::from_be_bytes(read_at(file, start + 8)?)),
            length => (8, length.into()),
        };
        let end = start.saturating_add(length.max(header));
        if read_at(file, start + 4)? == *b"mdat" {
            return Ok(start + header..end);
        }
        start = end;
    }
}

fn read_at<const N: usize>(mut file: &File, offset: u64) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut bytes).map(|()| bytes)
}
