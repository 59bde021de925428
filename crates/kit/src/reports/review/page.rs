//! Gathers what the page shows, and fills in its template.

use anyhow::Result;
use chrono::NaiveDate;
use memkit_core::private;
use memkit_core::{Entry, Kind, hash, paths, secrets};
use memkit_store::state::activity;
use memkit_store::{Scope, Store};
use serde_json::json;
use std::path::Path;

use super::{changes, cost, entries, needs};
use crate::doctor::Report;
use crate::kit::Kit;
use crate::reports::{loaded, recent};

/// Of a diary with more entries, the page has the latest.
const MAX_DIARY_ENTRIES: usize = 2000;

/// Renders the page, with the findings of `doctor`'s `report`.
pub fn page(kit: &Kit, report: &Report) -> Result<String> {
    let (entries, left_out) = newest_first(kit);
    let activity = activity::recorded(kit.env, &kit.project.root);
    let cards = entries::cards(kit, &entries, &activity);
    let mut findings = report.findings.clone();
    if kit.project.is_for_others() {
        findings.retain(|finding| {
            finding.check.is_about_entries() && Path::new(&finding.file).is_relative()
        });
    }
    for finding in &mut findings {
        finding.message = secrets::mask(&finding.message).into_owned();
    }
    let groups = needs::groups(kit.project.level(), &entries, &cards, &findings, &report.needs_yes);

    let root = &kit.project.root;
    let folder = root
        .strip_prefix(&kit.env.home)
        .map_or(paths::slashed(root), |inside| format!("~/{}", paths::slashed(inside)));
    let name = kit.project.tree().and_then(|root| root.file_name());
    let values = json!({
        "name": name.map_or("Your global notes".into(), |name| name.to_string_lossy()),
        "folder": if kit.project.is_for_others() { "the project".into() } else { folder },
        "program": kit.project.level().program(),
        "now": kit.env.now.format("%-d %B %Y, %H:%M").to_string(),
        "start_tokens": report.start_tokens,
        "needs": groups.iter().map(|group| group.needs.len()).sum::<usize>(),
        "groups": groups,
        "chart": cost::chart(&activity, loaded::tokens(kit), kit.env.today()),
        "changes": changes::changes(kit, &entries, &cards),
        "cards": cards,
        "left_out": left_out,
        // Only a script with this nonce may run. No note can hold a digest of itself.
        "nonce": format!("{:x}", hash(format!("{:?}{entries:?}", kit.env.now))),
    });
    kit.render("review/page.html", values)
}

/// All entries, newest first, and the number of diary entries that are left out.
fn newest_first(kit: &Kit) -> (Vec<Entry>, usize) {
    let mut all = Store::with(kit.env, kit.project, Scope::Live, |store| store.entries(None));
    if kit.project.is_for_others() {
        all.retain(|entry| {
            !kit.is_marked_private(entry) && private::parts(&entry.all_words()).is_empty()
        });
    }
    let is_dated =
        |entry: &Entry| entry.day().is_some() || entry.date.is_none() && entry.id.is_whole_file();
    let (dated, undated): (Vec<Entry>, Vec<Entry>) = all.into_iter().partition(is_dated);
    let mut entries = recent::since(kit, dated, NaiveDate::MIN);
    entries.extend(undated);

    let mut diary_entries: usize = 0;
    entries.retain(|entry| {
        diary_entries += usize::from(entry.kind == Kind::Diary);
        entry.kind != Kind::Diary || diary_entries <= MAX_DIARY_ENTRIES
    });
    (entries, diary_entries.saturating_sub(MAX_DIARY_ENTRIES))
}

/// Whether `html` is a page that [`page`] rendered.
pub fn is_page(html: &str) -> bool {
    html.contains(" · memkit</title>") && html.contains("<script nonce=")
}
