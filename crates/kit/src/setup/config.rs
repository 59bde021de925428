//! Sets one key in a TOML file, keeping its comments and everything else.

use std::path::Path;

use anyhow::{Result, anyhow};
use memkit_core::text;
use memkit_pack::draft::Draft;
use toml_edit::DocumentMut;

/// With `None`, the key is removed, and the file too if that leaves it empty.
pub fn set_config(draft: &mut Draft, file: &Path, key: &str, value: Option<&str>) -> Result<()> {
    let content = draft.read(file)?.unwrap_or_default();
    let mut document: DocumentMut = content.parse().map_err(|error: toml_edit::TomlError| {
        let line = text::line_at(&content, error.span().map_or(0, |span| span.start));
        anyhow!(
            "{}:{line}: is not valid TOML ({}); correct it, then run this again",
            file.display(),
            error.message()
        )
    })?;
    let key = document
        .iter()
        .map(|(name, _)| name)
        .find(|name| name.eq_ignore_ascii_case(key))
        .unwrap_or(key)
        .to_owned();
    match value {
        _ if document.get(&key).and_then(|item| item.as_str()) == value => return Ok(()),
        Some(value) => document[&key] = toml_edit::value(value),
        None => drop(document.remove(&key)),
    }
    let content = document.to_string();
    if content.is_empty() { draft.remove(file) } else { draft.write(file, content) }
}
