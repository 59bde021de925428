//! `cue`: adds cues to notes, and changes nothing else in their files.

use anyhow::Result;
use memkit_core::{Entry, text, usage};
use memkit_pack::draft::Draft;
use memkit_pack::{front_matter, list};

use crate::catalog::Catalog;
use crate::{Kit, input};

/// Adds to each `ID` the cues that it lacks. If one `ID` is wrong, nothing is written.
pub fn add(kit: &Kit, draft: &mut Draft, wanted: &[(String, Vec<String>)]) -> Result<String> {
    kit.require_pack()?;
    let catalog = Catalog::of(kit, Entry::is_fact);
    let (mut added, mut changed) = (0, Vec::new());
    for (id, cues) in wanted {
        let entry = catalog.select(id, "note", "memkit list")?;
        let cues = input::list("a cue", cues)?;
        if cues.is_empty() && wanted.len() == 1 {
            usage!(
                "no cue given; add what the user might type when {} matters",
                entry.id.to_string()
            );
        }
        let count = add_to(kit, draft, &catalog, entry, cues)?;
        added += count;
        changed.extend((count > 0).then(|| entry.id.to_string()));
    }
    Ok(match &changed[..] {
        [] => "Nothing to add: those cues are there already.".into(),
        [id] => format!("Added {} to {id}.", text::count(added, "cue")),
        _ => format!(
            "Added {} to {}.",
            text::count(added, "cue"),
            text::count(changed.len(), "note")
        ),
    })
}

/// Returns how many of `cues` were new.
pub(crate) fn add_to(
    kit: &Kit,
    draft: &mut Draft,
    catalog: &Catalog,
    entry: &Entry,
    mut cues: Vec<String>,
) -> Result<usize> {
    let found = catalog.locate(draft, entry)?;
    crate::seed::refuse_inside_seed(kit, &found)?;
    cues.retain(|cue| {
        found.item.entry.cues.iter().all(|old| old.to_lowercase() != cue.to_lowercase())
    });
    if !cues.is_empty() {
        draft.write(
            &found.path,
            if found.item.entry.id.is_whole_file() {
                front_matter::extend(&found.text, "cues", &cues)
            } else {
                list::annotate(&found.text, &found.item, list::Annotation::Cues(&cues))
            },
        )?;
    }
    Ok(cues.len())
}

/// The current notes and decisions that have no cues.
pub fn missing(kit: &Kit) -> Result<Vec<Entry>> {
    kit.require_pack()?;
    Ok(Catalog::of_facts(kit).entries.into_iter().filter(|entry| entry.cues.is_empty()).collect())
}
