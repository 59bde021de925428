//! The optional embedding model, which only a build with the feature `meaning` has.

use anyhow::Result;
use memkit_core::Meaning;

use crate::context::Context;
use crate::output;

/// Loads the model that the user has turned on. If that fails, warns and returns `None`.
pub(crate) fn load(context: &Context) -> Option<Box<dyn Meaning>> {
    let model = open(context, context.project.config.meaning.as_ref()?);
    model.inspect_err(|error| output::warn(&format!("searching by words alone: {error:#}"))).ok()
}

/// Downloads the model `name` if need be, and checks that it loads.
pub(crate) fn fetch(context: &Context, name: &str) -> Result<()> {
    #[cfg(feature = "meaning")]
    output::with_progress("Downloading the model", |progress| {
        memkit_meaning::download(&context.env, name, progress)
    })?;
    open(context, name)?;
    Ok(())
}

#[cfg(feature = "meaning")]
fn open(context: &Context, name: &str) -> Result<Box<dyn Meaning>> {
    let vectors = memkit_store::cache_folder(&context.env, &context.project.root, "vectors");
    let embedder = memkit_meaning::Embedder::open(&context.env, name, &vectors, |work| {
        output::with_progress("Reading for meaning", work)
    })?;
    Ok(Box::new(embedder))
}

#[cfg(not(feature = "meaning"))]
fn open(_: &Context, _: &str) -> Result<Box<dyn Meaning>> {
    anyhow::bail!(
        "this memkit was built without the embedding model; install it with `cargo install \
        --locked --path . --features meaning`"
    )
}
