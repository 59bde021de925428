//! The files that make up a model, and where they are kept.

use std::path::{Path, PathBuf};

use memkit_core::Env;

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";

/// In the order of downloading. The weights come last, so that a folder with them is whole.
pub(crate) const ALL: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// Whether `name` is a folder of the user's, and not a model on the hub such as `owner/model`.
pub(crate) fn is_local(name: &str) -> bool {
    Path::new(name).is_absolute()
}

/// Where the model `name` is: the folder that it names, or ours for a model from the hub.
pub(crate) fn folder(env: &Env, name: &str) -> PathBuf {
    if is_local(name) {
        return PathBuf::from(name);
    }
    env.cache.join("models").join(name.replace('/', "--"))
}
