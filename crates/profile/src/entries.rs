//! A profile's observations, and the entries of its catalogs, as entries.

use memkit_core::{Entry, EntryId, Extent, Kind, SourceId, text};

use crate::placeholders::Placeholders;
use crate::profile::{Profile, content, observations_in};
use crate::yaml::{Node, Pair};

/// The entries of `profile`. An entry's title is its path of keys, and its summary the profile's
/// name.
pub fn entries(profile: &Profile, placeholders: &Placeholders) -> Vec<Entry> {
    let mut walk = Walk { profile, placeholders, keys: Vec::new(), entries: Vec::new() };
    walk.visit(&profile.tree);
    walk.entries
}

struct Walk<'a> {
    profile: &'a Profile,
    placeholders: &'a Placeholders,
    /// The keys that lead to the node being visited.
    keys: Vec<&'a str>,
    entries: Vec<Entry>,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, node: &'a Node) {
        if let Some(description) = self.catalog_entry(node) {
            self.add(node.line, &description);
        }

        for pair in content(node) {
            if let Some(observations) = observations_in(pair) {
                for observation in observations {
                    if let Some(sentence) = as_sentence(observation) {
                        self.add(observation.line, &sentence);
                    }
                }
            } else {
                self.keys.push(&pair.key);
                self.visit(&pair.value);
                self.keys.pop();
            }
        }
    }

    /// In a catalog of feelings or impulses, a mapping of strings describes one of them:
    /// `deep_calm: {feel: Still., use: Rarely}` gives `deep calm (feel: Still; use: Rarely)`.
    fn catalog_entry(&self, node: &Node) -> Option<String> {
        if !self.keys.iter().any(|key| key.ends_with("feelings") || key.ends_with("impulses")) {
            return None;
        }
        let traits: Vec<String> = content(node).filter_map(as_trait).collect();
        if traits.is_empty() {
            return None;
        }
        let name = self.keys.last()?.replace('_', " ");
        Some(format!("{name} ({})", traits.join("; ")))
    }

    fn add(&mut self, line: usize, words: &str) {
        let path = self.profile.source.clone();
        self.entries.push(Entry {
            id: EntryId { source: SourceId::Profile, path, extent: Extent::line(line) },
            kind: Kind::Observation,
            title: self.keys.join(" > "),
            summary: self.profile.name.clone(),
            body: text::one_line(&self.placeholders.fill(words)),
            ..Entry::default()
        });
    }
}

fn as_trait(pair: &Pair) -> Option<String> {
    Some(format!("{}: {}", pair.key, pair.value.text()?.trim_end_matches('.')))
}

/// `- Note: this` is a mapping to YAML, and a sentence to whoever typed it.
fn as_sentence(observation: &Node) -> Option<String> {
    if let Some(text) = observation.text() {
        return Some(text.to_owned());
    }
    let pair = observation.pairs().first()?;
    Some(format!("{}: {}", pair.key, pair.value.text()?))
}
