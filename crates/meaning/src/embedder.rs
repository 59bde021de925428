//! The model with a cache of vectors, so that each text is embedded once.

use std::path::Path;

use anyhow::{Context, Result};
use memkit_core::{Env, Meaning, hash};

use crate::files;
use crate::model::Model;
use crate::vectors::VectorFile;

/// One search embeds at most this many new texts, the last first. Later searches do the rest.
const MOST_NEW: usize = 2000;

/// Runs a job, passing it a progress callback that takes the steps done and the total.
type Watcher = fn(&mut dyn FnMut(&dyn Fn(u64, u64)) -> Result<()>) -> Result<()>;

pub struct Embedder {
    model: Model,
    cache: VectorFile,
    watch: Watcher,
}

impl Embedder {
    /// Loads the model `name`. Its vectors are kept in the folder `cache`, and `watch` runs the
    /// embedding of new texts, so that it can show the progress.
    pub fn open(env: &Env, name: &str, cache: &Path, watch: Watcher) -> Result<Self> {
        let model = Model::load(&files::folder(env, name)).with_context(|| {
            format!("the model {name} can't be loaded (`memkit meaning on` fetches it)")
        })?;

        let path = cache.join(format!("{:016x}", hash(name)));
        let cache = VectorFile { path, dimensions: model.dimensions };
        Ok(Self { model, cache, watch })
    }
}

impl Meaning for Embedder {
    fn similarities(
        &self,
        query: &str,
        keys: &[u64],
        text: &dyn Fn(usize) -> String,
    ) -> Result<Vec<Option<f32>>> {
        let mut vectors = self.cache.load();
        let missing: Vec<usize> = (0..keys.len())
            .rev()
            .filter(|&index| !vectors.contains_key(&keys[index]))
            .take(MOST_NEW)
            .collect();

        (self.watch)(&mut |progress| {
            for (&index, done) in missing.iter().zip(1..) {
                let vector = self.model.embed(&text(index))?;
                // A vector that can't be saved is only worked out again by the next search.
                _ = self.cache.append(keys[index], &vector);
                vectors.insert(keys[index], vector);
                progress(done, missing.len() as u64);
            }
            Ok(())
        })?;

        let query = self.model.embed(query)?;
        Ok(keys.iter().map(|key| vectors.get(key).map(|vector| cosine(vector, &query))).collect())
    }
}

/// Both vectors have length 1, so the cosine of their angle is their dot product.
fn cosine(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
