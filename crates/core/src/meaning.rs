//! What search needs of the optional embedding model.

/// A model that tells how close texts are in meaning.
pub trait Meaning {
    /// The similarity of `query` to each text, or `None` for one that has no vector yet.
    /// A key stands for its text, so `text` is asked only for keys that are new.
    fn similarities(
        &self,
        query: &str,
        keys: &[u64],
        text: &dyn Fn(usize) -> String,
    ) -> anyhow::Result<Vec<Option<f32>>>;
}
