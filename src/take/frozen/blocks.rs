//! The container of a frozen take: compressed, checksummed blocks of CBOR, and at the end the place of their index.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Flaw;

const MAGIC: &[u8; 12] = b"PLASH TAKE\r\n";
/// Raised only for a change that added fields can't express. Every earlier format stays readable.
pub const FORMAT: u32 = 2;
const HEADER_BYTES: usize = MAGIC.len() + 4;
const TRAILER_BYTES: usize = 4 * 8;
/// No LZ4 block unpacks to more than this many times its size.
const BEST_RATIO: u64 = 256;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Block {
    offset: u64,
    length: u64,
    unpacked: u64,
    /// The CRC-32 of its bytes in the file.
    pub checksum: u32,
}

pub struct Writer<W: Write> {
    out: BufWriter<W>,
    offset: u64,
}

impl<W: Write> Writer<W> {
    pub fn new(out: W) -> io::Result<Self> {
        let mut out = BufWriter::new(out);
        out.write_all(MAGIC)?;
        out.write_all(&FORMAT.to_le_bytes())?;
        Ok(Self { out, offset: HEADER_BYTES as u64 })
    }

    pub fn add(&mut self, value: &impl Serialize) -> io::Result<Block> {
        let mut cbor = Vec::new();
        ciborium::into_writer(value, &mut cbor).map_err(io::Error::other)?;
        let packed = lz4_flex::block::compress(&cbor);
        self.out.write_all(&packed)?;
        let (offset, length) = (self.offset, packed.len() as u64);
        self.offset += length;
        Ok(Block { offset, length, unpacked: cbor.len() as u64, checksum: crc32fast::hash(&packed) })
    }

    pub fn finish(mut self, index: &impl Serialize) -> io::Result<Block> {
        let block = self.add(index)?;
        let trailer = [block.offset, block.length, block.unpacked, block.checksum.into()];
        self.out.write_all(trailer.map(u64::to_le_bytes).as_flattened())?;
        self.out.flush().map(|()| block)
    }
}

pub struct Reader {
    file: Mutex<File>,
    size: u64,
    pub format: u32,
    pub index: Block,
}

impl Reader {
    pub fn new(mut file: File) -> Result<Self, Flaw> {
        let (size, mut header, mut trailer) = (file.metadata()?.len(), [0; HEADER_BYTES], [[0; 8]; 4]);
        if size < (HEADER_BYTES + TRAILER_BYTES) as u64 {
            return Err(Flaw::Damaged("it is cut short".into()));
        }
        file.read_exact(&mut header)?;
        let format = match header.strip_prefix(MAGIC).and_then(|rest| rest.try_into().ok()).map(u32::from_le_bytes) {
            Some(format @ 1..=FORMAT) => format,
            Some(newer @ 1..) => return Err(Flaw::Newer(newer)),
            _ => return Err(Flaw::Damaged("it doesn't begin as a frozen take does".into())),
        };
        file.seek(SeekFrom::Start(size - TRAILER_BYTES as u64))?;
        file.read_exact(trailer.as_flattened_mut())?;
        let [offset, length, unpacked, checksum] = trailer.map(u64::from_le_bytes);
        let checksum = checksum.try_into().map_err(|_| Flaw::Damaged("its end is cut off or overwritten".into()))?;
        Ok(Self { file: Mutex::new(file), size, format, index: Block { offset, length, unpacked, checksum } })
    }

    /// `what` names the block in errors.
    pub fn read<T: DeserializeOwned>(&self, block: Block, what: &str) -> Result<T, Flaw> {
        let damaged = |how: &str| Flaw::Damaged(format!("{what} {how}"));
        if block.offset.saturating_add(block.length) > self.size || block.unpacked / BEST_RATIO > block.length {
            return Err(damaged("is cut off"));
        }
        let mut packed = vec![0; block.length as usize];
        {
            let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start(block.offset))?;
            file.read_exact(&mut packed)?;
        }
        if crc32fast::hash(&packed) != block.checksum {
            return Err(damaged("fails its checksum"));
        }
        let cbor = lz4_flex::block::decompress(&packed, block.unpacked as usize).ok();
        let cbor =
            cbor.filter(|cbor| cbor.len() as u64 == block.unpacked).ok_or_else(|| damaged("can't be unpacked"))?;
        ciborium::from_reader(&cbor[..]).map_err(|error| damaged(&format!("can't be decoded: {error}")))
    }
}
