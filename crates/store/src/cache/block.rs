//! Blocks: the pieces of a segment's file, each of which ends in a checksum.

use std::cell::Cell;
use std::fs::File;
use std::io;
use std::path::Path;

use bytemuck::{Pod, Zeroable};
use memkit_core::hash;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Seeds every checksum, so that another version's file reads as damaged. Raise the number with any
/// change to the cache's format, or to how files become entries and terms.
const FORMAT: &str = concat!(env!("CARGO_PKG_VERSION"), "/22");

pub(super) const CHECKSUM_BYTES: usize = 8;
pub(super) type Checksum = [u8; CHECKSUM_BYTES];

/// The position of a block in its file. The default stands for no block.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct BlockRange {
    pub offset: u32,
    /// In bytes, including the checksum.
    pub length: u32,
}

/// Appends `value` to `file` as a block.
pub(super) fn append(file: &mut Vec<u8>, value: &impl Serialize) -> BlockRange {
    let start = file.len();
    *file =
        postcard::to_extend(value, std::mem::take(file)).expect("cache types can be serialised");
    file.extend(checksum(&file[start..]));
    BlockRange { offset: start as u32, length: (file.len() - start) as u32 }
}

/// Saves `value` in a file of its own. A failure is ignored.
pub(crate) fn save_value(path: &Path, value: &impl Serialize) {
    let mut bytes = Vec::new();
    append(&mut bytes, value);
    if path.parent().is_some_and(|folder| memkit_core::private_folder(folder).is_ok()) {
        _ = std::fs::write(path, bytes);
    }
}

/// Loads what [`save_value`] saved. `None` if it is damaged or from another version.
pub(crate) fn load_value<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let bytes = std::fs::read(path).ok()?;
    let length = bytes.len() as u64;
    BlockReader::new(Content::Memory(bytes)).value_at(0, length)
}

pub(super) fn checksum(bytes: &[u8]) -> Checksum {
    (hash(bytes) ^ hash(FORMAT)).to_le_bytes()
}

pub(super) enum Content {
    File(File),
    /// A segment that couldn't be saved.
    Memory(Vec<u8>),
}

/// Reads blocks, and remembers whether any was damaged.
///
/// A damaged block reads as missing, so that no search has errors to handle. The caller checks for
/// damage once, at the end.
pub(super) struct BlockReader {
    content: Content,
    is_damaged: Cell<bool>,
}

impl BlockReader {
    pub(super) fn new(content: Content) -> Self {
        Self { content, is_damaged: Cell::new(false) }
    }

    pub(super) fn is_damaged(&self) -> bool {
        self.is_damaged.get()
    }

    /// The value in the block at `range`. An empty range gives `None`, and is not damage.
    pub(super) fn value<T: DeserializeOwned>(&self, range: BlockRange) -> Option<T> {
        if range.length == 0 {
            return None;
        }
        self.value_at(range.offset.into(), range.length.into())
    }

    pub(super) fn value_at<T: DeserializeOwned>(&self, offset: u64, length: u64) -> Option<T> {
        let block = self.block(offset, length)?;
        self.require(postcard::from_bytes(&block).ok())
    }

    /// The bytes of a block, without its checksum.
    pub(super) fn block(&self, offset: u64, length: u64) -> Option<Vec<u8>> {
        self.require(self.checked_block(offset, length))
    }

    /// Fills `bytes` from `offset`, with no check.
    pub(super) fn fill(&self, offset: u64, bytes: &mut [u8]) -> Option<()> {
        match &self.content {
            Content::File(file) => read_at(file, offset, bytes).ok(),
            Content::Memory(all) => {
                bytes.copy_from_slice(all.get(offset as usize..)?.get(..bytes.len())?);
                Some(())
            }
        }
    }

    fn checked_block(&self, offset: u64, length: u64) -> Option<Vec<u8>> {
        let mut block = vec![0; length as usize];
        self.fill(offset, &mut block)?;

        let end = block.len().checked_sub(CHECKSUM_BYTES)?;
        if checksum(&block[..end]) != block[end..] {
            return None;
        }
        block.truncate(end);
        Some(block)
    }

    /// Records damage if `found`, which must exist, is `None`.
    fn require<T>(&self, found: Option<T>) -> Option<T> {
        if found.is_none() {
            self.is_damaged.set(true);
        }
        found
    }
}

/// Fills `bytes` from `offset` in `file`, in one system call where the system has one for it.
#[cfg(unix)]
pub(crate) fn read_at(file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, bytes, offset)
}

#[cfg(not(unix))]
pub(crate) fn read_at(mut file: &File, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    use std::io::{Read, Seek, SeekFrom};

    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(bytes)
}
