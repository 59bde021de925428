//! Gathers what the page shows, and fills in its template.

use anyhow::Result;
use chrono::NaiveDate;
use memkit_core::private;
use memkit_core::{Entry, Kind, SourceId, hash, paths, secrets};
use memkit_store::state::activity;
use memkit_store::{Scope, Store};
use serde_json::json;
use std::path::Path;

use super::row::Tone;
use super::{changes, chart, entries, needs, week};
use crate::doctor::{Finding, Report};
use crate::kit::Kit;
use crate::reports::cost::Cost;
use crate::reports::recent;

/// Of a diary with more entries, the page has the latest.
const MAX_DIARY_ENTRIES: usize = 2000;

/// Renders the page, with the findings of `doctor`'s `report`.
pub fn page(kit: &Kit, report: &Report) -> Result<String> {
    let (entries, left_out) = newest_first(kit);
    let activity = activity::recorded(kit.env, &kit.project.root);
    let findings = findings(kit, report);
    let cards = entries::cards(kit, &entries, &activity, &findings);
    let rows = needs::rows(kit.project.level(), &entries, &cards, &findings, &report.needs_yes);
    let (upkeep, needs): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.tone == Tone::Upkeep);
    let cost = Cost::of(report.start, &activity);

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
        "is_new": entries.iter().zip(&cards).all(|(entry, card)| {
            card.is_only_read() || entry.id.source == SourceId::Global
        }),
        "week": week::week(&entries, &cards),
        "week_days": recent::WEEK_DAYS,
        "waiting": report.needs_yes.len(),
        "needs": needs,
        "upkeep": upkeep,
        "findings": findings.len(),
        "chart": chart::chart(&cost, kit.env.today()),
        "cost": cost,
        "change_days": changes::DAYS,
        "changes": changes::changes(kit, &entries, &cards),
        "cards": cards,
        "left_out": left_out,
        // Only a script with this nonce may run. No note can hold a digest of itself.
        "nonce": format!("{:x}", hash(format!("{:?}{entries:?}", kit.env.now))),
    });
    kit.render("review/page.html", values)
}

fn findings(kit: &Kit, report: &Report) -> Vec<Finding> {
    let mut findings = report.findings.clone();
    if kit.project.is_for_others() {
        findings.retain(|finding| {
            finding.check.is_about_entries() && Path::new(&finding.file).is_relative()
        });
    }
    for finding in &mut findings {
        finding.message = secrets::mask(&finding.message).into_owned();
    }
    findings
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
