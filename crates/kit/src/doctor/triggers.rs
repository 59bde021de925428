//! Triggers and checks that can't be read, or that can't match in this project.

use std::collections::HashSet;

use memkit_core::{Entry, Fault, ListKey, Problem, SourceId, limits, text};
use memkit_pack::Pack;
use memkit_pack::catalog::Catalog;
use memkit_pack::format::cues::Cues;
use memkit_store::{StandingRules, Store};

use super::report::{Check, Report};
use crate::kit::Kit;

pub(super) fn check(kit: &Kit, catalog: &Catalog, report: &mut Report) {
    for entry in catalog.entries.iter().filter(|entry| !entry.is_obsolete()) {
        for Fault { message, remedy } in faults(kit, entry) {
            report.add(Check::Trigger, Problem::at(&entry.id, message, remedy));
        }
    }
}

/// Reports cues for sections that the documents no longer have, as after a heading is renamed.
pub(super) fn check_source_cues(pack: &Pack, store: &Store, report: &mut Report) {
    let (site, file) = (pack.site(), pack.cues_file());
    if !file.exists() {
        return;
    }
    let cues = Cues::parse(&site.shown(&file), &site.text_or_empty(&file));
    for line in cues.orphans(&store.entries(None)) {
        let name = text::truncate(&line.body, 100);
        let message = format!("is for `{name}`, which the sources no longer have");
        let remedy = "correct the name, or remove the line";
        report.add(Check::Trigger, Problem::at(&line.id, message, remedy));
    }
}

/// Reports the faulty checks outside the pack: in the file of cues, in documents, and in the
/// agent's own notes.
pub(super) fn check_other_checks(pack: &Pack, store: &Store, report: &mut Report) {
    let (site, file) = (pack.site(), pack.cues_file());
    let cues = Cues::parse(&site.shown(&file), &site.text_or_empty(&file));
    let mut others = store.rules_set_by_hand();
    others.retain(|it| matches!(it.id.source, SourceId::Documents | SourceId::AgentMemory));

    // A document's sections have the checks of its lines, and each has those of its front matter.
    let mut seen = HashSet::new();
    for entry in cues.lines().into_iter().chain(&others) {
        let unseen = entry
            .when
            .checks
            .iter()
            .filter(|check| seen.insert(*check) || entry.id.source != SourceId::Documents);
        for Fault { message, remedy } in unseen.filter_map(memkit_core::Check::fault) {
            report.add(Check::Trigger, Problem::at(&entry.id, message, remedy));
        }
    }
}

pub(super) fn check_standing_rules(store: &Store, report: &mut Report) {
    let StandingRules { fitting, left_out, .. } = store.standing_rules(|_| true);
    let Some(first) = left_out.first() else { return };
    let message = format!(
        "there are too many standing rules for their {} characters: {} of {}, from this one on, \
        are only named in the briefing",
        limits::STANDING_RULE_UNITS,
        left_out.len(),
        fitting.len() + left_out.len()
    );
    let remedy = "shorten them, or give some `commands`, `paths` or `cues` instead of `always`";
    report.add(Check::TooManyAlways, Problem::at(&first.id, message, remedy));
}

fn faults(kit: &Kit, entry: &Entry) -> Vec<Fault> {
    let faults = entry.when.faults();
    // An open item may well wait for a folder that isn't there yet, and a learned note may be
    // about another branch.
    if !faults.is_empty() || !entry.is_fact() || entry.is_learned() {
        return faults;
    }
    entry.when[ListKey::Paths].iter().filter_map(|pattern| missing_folder(kit, pattern)).collect()
}

fn missing_folder(kit: &Kit, pattern: &str) -> Option<Fault> {
    let root = kit.project.tree()?;
    // In `src/billing/*.py`, the folder is `src/billing`.
    let fixed = pattern.split(['*', '?', '[', '{']).next()?;
    let (folder, _) = fixed.rsplit_once('/')?;

    let is_outside = folder.starts_with(['/', '~']) && kit.env.expand(folder).exists();
    if is_outside || root.join(folder.trim_start_matches('/')).exists() {
        return None;
    }
    let message = format!("the path `{pattern}` can't match: there is no folder {folder}");
    Some(Fault { message, remedy: "correct it, or remove it".into() })
}
