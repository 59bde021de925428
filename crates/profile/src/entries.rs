//! A profile's observations, and the entries of its catalogs, as entries.

use memkit_core::{Entry, Kind, text};

use crate::compile::is_dropped;
use crate::yaml::{Data, Node};
use crate::{Profile, Settings};

/// The title of each is its place in the tree, and its summary the profile's name.
pub fn entries(profile: &Profile, settings: &Settings) -> Vec<Entry> {
    let mut found = Vec::new();
    walk(&profile.tree, &mut Vec::new(), &mut found);
    let entry = |(line, place, body): (usize, String, String)| Entry {
        id: memkit_core::EntryId {
            source: memkit_core::SourceId::Profile,
            path: profile.source.clone(),
            extent: memkit_core::Extent::line(line),
        },
        kind: Kind::Observation,
        title: place,
        summary: profile.name.clone(),
        body: text::one_line(&settings.fill(&body)),
        ..Entry::default()
    };
    found.into_iter().map(entry).collect()
}

fn walk<'a>(node: &'a Node, path: &mut Vec<&'a str>, found: &mut Vec<(usize, String, String)>) {
    let pairs = || node.pairs().iter().filter(|pair| !is_dropped(&pair.0));
    // In a catalog of feelings or impulses, a mapping of strings describes one of them.
    let in_catalog = path.iter().any(|key| key.ends_with("feelings") || key.ends_with("impulses"));
    let traits: Vec<String> = pairs()
        .filter_map(|(key, value)| Some(format!("{key}: {}", value.text()?.trim_end_matches('.'))))
        .collect();
    if let Some(name) = path.last().filter(|_| in_catalog && !traits.is_empty()) {
        found.push((
            node.line,
            path.join(" > "),
            format!("{} ({})", name.replace('_', " "), traits.join("; ")),
        ));
    }
    for (key, value) in pairs() {
        match &value.data {
            Data::List(items) if key.eq_ignore_ascii_case("observations") => {
                // `- Note: this` is a mapping to YAML, and a sentence to whoever typed it.
                let sentence = |item: &Node| {
                    item.text().map(str::to_owned).or_else(|| {
                        item.pairs()
                            .first()
                            .and_then(|(key, value)| Some(format!("{key}: {}", value.text()?)))
                    })
                };
                found.extend(
                    items
                        .iter()
                        .filter_map(|item| Some((item.line, path.join(" > "), sentence(item)?))),
                );
            }
            _ => {
                path.push(key);
                walk(value, path, found);
                path.pop();
            }
        }
    }
}
