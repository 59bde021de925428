//! The model with a cache of vectors, so that each text is embedded once.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use memkit_core::{Env, Meaning, hash};

use crate::{Model, download};

/// One search embeds at most this many new texts, the last first. Later searches do the rest.
const MOST_NEW: usize = 2000;

/// Runs a piece of work, giving it a function to report its progress to.
pub type Watcher = fn(&mut dyn FnMut(&dyn Fn(u64, u64)) -> Result<()>) -> Result<()>;

pub struct Embedder {
    model: Model,
    /// Records of one size: a key, a vector, and a checksum of both.
    vectors: PathBuf,
    watch: Watcher,
}

impl Embedder {
    /// The vectors are kept in the folder `cache`.
    pub fn open(env: &Env, name: &str, cache: &Path, watch: Watcher) -> Result<Self> {
        let model = Model::load(&download::folder(env, name)).with_context(|| {
            format!("the model {name} can't be loaded (`memkit meaning on` fetches it)")
        })?;
        Ok(Self { model, vectors: cache.join(format!("{:016x}", hash(name))), watch })
    }

    fn cached(&self) -> HashMap<u64, Vec<f32>> {
        let read = |record: &[u8]| {
            let (body, _) = record
                .split_last_chunk::<8>()
                .filter(|(body, checksum)| hash(body).to_le_bytes() == **checksum)?;
            let (key, vector) = body.split_first_chunk::<8>()?;
            Some((
                u64::from_le_bytes(*key),
                vector.as_chunks::<4>().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect(),
            ))
        };
        let bytes = fs::read(&self.vectors).unwrap_or_default();
        // After a torn write, every later record would be out of step.
        bytes
            .chunks(16 + 4 * self.model.dimensions)
            .map(read)
            .collect::<Option<_>>()
            .unwrap_or_else(|| {
                drop(fs::remove_file(&self.vectors));
                HashMap::new()
            })
    }

    fn keep(&self, key: u64, vector: &[f32]) {
        let mut record: Vec<u8> = key
            .to_le_bytes()
            .into_iter()
            .chain(vector.iter().flat_map(|value| value.to_le_bytes()))
            .collect();
        record.extend(hash(&record).to_le_bytes());
        drop(
            fs::OpenOptions::new()
                .append(true)
                .create(true)
                .open(&self.vectors)
                .and_then(|mut file| file.write_all(&record)),
        );
    }
}

impl Meaning for Embedder {
    fn similarities(
        &self,
        query: &str,
        keys: &[u64],
        text: &dyn Fn(usize) -> String,
    ) -> Result<Vec<Option<f32>>> {
        let mut vectors = self.cached();
        let new: Vec<usize> = (0..keys.len())
            .rev()
            .filter(|&at| !vectors.contains_key(&keys[at]))
            .take(MOST_NEW)
            .collect();
        (self.watch)(&mut |progress| {
            for (&at, done) in new.iter().zip(1..) {
                let vector = self.model.embed(&text(at))?;
                self.keep(keys[at], &vector);
                vectors.insert(keys[at], vector);
                progress(done, new.len() as u64);
            }
            Ok(())
        })?;
        let query = self.model.embed(query)?;
        Ok(keys
            .iter()
            .map(|key| {
                Some(vectors.get(key)?.iter().zip(&query).map(|(one, other)| one * other).sum())
            })
            .collect())
    }
}
