//! Sets one key in a TOML file, keeping its comments and everything else.

use std::path::Path;

use anyhow::{Result, anyhow};
use memkit_core::config::Key;
use memkit_core::text;
use memkit_pack::transaction::Transaction;
use toml_edit::{Array, DocumentMut, Item, TomlError, Value};

/// A list with a line for each of `items`.
pub(crate) fn list(items: &[String]) -> Array {
    let mut list: Array =
        items.iter().map(|item| Value::from(item).decorated("\n    ", "")).collect();
    list.set_trailing("\n");
    list.set_trailing_comma(true);
    list
}

/// Sets `key` in `file`. `None` removes the key, and the file too if that leaves it empty.
pub fn set(
    transaction: &mut Transaction,
    file: &Path,
    key: Key,
    value: Option<impl Into<Value>>,
) -> Result<()> {
    let value: Option<Value> = value.map(Into::into);
    let content = transaction.text(file)?;
    let mut document: DocumentMut = content.parse().map_err(|error: TomlError| {
        let line = text::line_at(&content, error.span().map_or(0, |span| span.start));
        anyhow!(
            "{}:{line}: is not valid TOML ({}); correct it, then run this again",
            file.display(),
            error.message()
        )
    })?;

    // The key keeps the letter case that it has in the file.
    let key = key.to_string();
    let written =
        document.iter().map(|(name, _)| name).find(|name| name.eq_ignore_ascii_case(&key));
    let key = written.unwrap_or(&key).to_owned();
    let text = value.as_ref().map(|value| value.as_str().unwrap_or("…").to_owned());
    if document.get(&key).and_then(|item| item.as_str()) == text.as_deref() {
        return Ok(());
    }

    match value {
        Some(mut value) => {
            // That keeps a comment behind the old value.
            if let Some(old) = document.get(&key).and_then(Item::as_value) {
                *value.decor_mut() = old.decor().clone();
            }
            document[&key] = Item::Value(value);
        }
        None => _ = document.remove(&key),
    }
    transaction.describe("setting", &format!("{key} = {}", text.as_deref().unwrap_or("none")));
    let content = document.to_string();
    if content.is_empty() { transaction.remove(file) } else { transaction.write(file, content) }
}
