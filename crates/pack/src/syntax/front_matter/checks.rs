//! Reads and changes the key `checks`, whose value is nested YAML.

use memkit_core::Check;

use super::key::{Key, uncommented};
use super::read::FrontMatter;
use super::write::{indent_of, remove, set};
use crate::syntax::checks::{self, block_item, block_items};
use crate::syntax::fields::FieldKey;
use crate::syntax::lines::{self, Gap};

const CHECK_PARTS: [&str; 5] = ["at", "after", "unless", "has", "lacks"];

impl FrontMatter<'_> {
    /// The checks under every key that names them.
    pub(crate) fn checks(&self) -> Vec<Check> {
        self.check_keys().flat_map(Key::checks).collect()
    }

    /// The name of a key that was plainly meant to be `checks`, or a part of a check.
    pub(crate) fn stray_check_key(&self) -> Option<&str> {
        let has_checks = self.check_keys().next().is_some();
        let is_stray = |key: &&Key| {
            let name = key.name.to_lowercase();
            let is_misspelled = FieldKey::named(&name).is_none()
                && key.raw.contains("at:")
                && strsim::osa_distance(&name, "checks") <= 2;
            is_misspelled || has_checks && CHECK_PARTS.contains(&name.as_str())
        };
        self.keys.iter().find(is_stray).map(|key| &*key.name)
    }

    fn check_keys(&self) -> impl Iterator<Item = &Key<'_>> {
        self.keys.iter().filter(|key| FieldKey::named(&key.name) == Some(FieldKey::Checks))
    }
}

impl Key<'_> {
    fn checks(&self) -> Vec<Check> {
        let written = checks::read(uncommented(self.raw.trim_end()));
        let Some(parsed) = self.value.as_ref().map(checks::from_value) else { return written };
        // Only the whole front matter gives the value of an `*anchor`.
        let is_readable = |all: &[Check]| all.iter().all(|check| check.unreadable.is_none());
        let needs_whole = !is_readable(&written) && is_readable(&parsed) && !self.raw.contains('#');
        if self.span.is_empty() || needs_whole { parsed } else { written }
    }
}

/// The lines of the key for `checks`. Empty if there are none.
pub(crate) fn checks_key(checks: &[Check]) -> String {
    let items = String::from_iter(checks.iter().map(|check| block_item(check, "  ")));
    if items.is_empty() { items } else { format!("{}:\n{items}", FieldKey::Checks) }
}

/// `text` with just the checks `wanted`. In a block list, those that stay keep their lines.
pub(crate) fn set_checks(text: &str, wanted: &[Check]) -> String {
    let front = FrontMatter::parse(text).unwrap_or_default();
    let had = front.checks();
    let mut missing = Vec::from_iter(wanted.iter().filter(|check| !had.contains(check)).cloned());
    let mut keys = Vec::from_iter(front.check_keys().filter(|key| !key.span.is_empty()));
    if keys.is_empty() && !missing.is_empty() {
        let with_key = set(text, FieldKey::Checks.yaml_name(), "[]");
        let has_key = FrontMatter::parse(&with_key)
            .is_some_and(|front| front.check_keys().any(|key| !key.span.is_empty()));
        return if has_key { set_checks(&with_key, wanted) } else { text.to_owned() };
    }
    if wanted.is_empty() {
        return keys.iter().fold(text.to_owned(), |text, key| remove(&text, &key.name));
    }

    // From the last key up, so that the spans of the others stay true.
    keys.sort_by_key(|key| std::cmp::Reverse(key.span.start));
    let mut changed = text.to_owned();
    for key in keys {
        changed = with_key_changed(&changed, key, wanted, &std::mem::take(&mut missing));
    }
    changed
}

/// `text`, in which `key` keeps those of its checks that are `wanted`, and gains the `new` ones.
fn with_key_changed(text: &str, key: &Key, wanted: &[Check], new: &[Check]) -> String {
    let had = key.checks();
    let mut kept = Vec::from_iter(had.iter().filter(|check| wanted.contains(check)).cloned());
    if kept.len() == had.len() && new.is_empty() {
        return text.to_owned();
    }
    let start = key.span.end - key.raw.len();
    let items = block_items(key.raw).filter(|items| items.len() == had.len() && !kept.is_empty());
    let Some(items) = items else {
        kept.extend_from_slice(new);
        let margin = indent_of(&text[key.span.clone()]);
        let list =
            String::from_iter(checks_key(&kept).lines().flat_map(|line| [margin, line, "\n"]));
        return lines::replace(text, key.span.clone(), &list);
    };

    let indent = indent_of(&key.raw[items[0].span.clone()]);
    let added = String::from_iter(new.iter().map(|check| block_item(check, indent)));
    let extended = if added.is_empty() {
        text.to_owned()
    } else {
        lines::insert(text, key.span.end, added.trim_end(), Gap::None)
    };
    let dropped = items.iter().zip(&had).filter(|(_, check)| !wanted.contains(check));
    lines::remove(
        &extended,
        dropped.map(|(item, _)| start + item.span.start..start + item.span.end),
    )
}
