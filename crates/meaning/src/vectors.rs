//! The file in which one model's vectors are cached.
//!
//! The file is a sequence of fixed-size records. Each holds a key, a vector and a checksum of both,
//! all little-endian.

use std::collections::HashMap;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

use memkit_core::hash;

const KEY_BYTES: usize = size_of::<u64>();
const VALUE_BYTES: usize = size_of::<f32>();
const CHECKSUM_BYTES: usize = size_of::<u64>();

pub(crate) struct VectorFile {
    pub path: PathBuf,
    /// The number of values in each vector.
    pub dimensions: usize,
}

struct StoredVector {
    key: u64,
    vector: Vec<f32>,
}

impl VectorFile {
    /// Every vector, by its key. A missing file holds none, and a damaged one is removed.
    pub(crate) fn load(&self) -> HashMap<u64, Vec<f32>> {
        let bytes = fs::read(&self.path).unwrap_or_default();
        let record_bytes = KEY_BYTES + VALUE_BYTES * self.dimensions + CHECKSUM_BYTES;

        let mut vectors = HashMap::new();
        for chunk in bytes.chunks(record_bytes) {
            let Some(StoredVector { key, vector }) = decode(chunk) else {
                // After a torn write, every later record would be out of step. If the file can't
                // be removed, the next search finds the same damage and tries again.
                _ = fs::remove_file(&self.path);
                return HashMap::new();
            };
            vectors.insert(key, vector);
        }
        vectors
    }

    pub(crate) fn append(&self, key: u64, vector: &[f32]) -> io::Result<()> {
        let mut file = OpenOptions::new().append(true).create(true).open(&self.path)?;
        file.write_all(&encode(key, vector))
    }
}

fn encode(key: u64, vector: &[f32]) -> Vec<u8> {
    let mut record = key.to_le_bytes().to_vec();
    for value in vector {
        record.extend(value.to_le_bytes());
    }
    record.extend(hash(&record).to_le_bytes());
    record
}

/// `None` if the record is damaged.
fn decode(record: &[u8]) -> Option<StoredVector> {
    let (body, checksum) = record.split_last_chunk::<CHECKSUM_BYTES>()?;
    if hash(body) != u64::from_le_bytes(*checksum) {
        return None;
    }

    let (key, values) = body.split_first_chunk::<KEY_BYTES>()?;
    let (values, _) = values.as_chunks::<VALUE_BYTES>();
    let vector = values.iter().copied().map(f32::from_le_bytes).collect();
    Some(StoredVector { key: u64::from_le_bytes(*key), vector })
}
