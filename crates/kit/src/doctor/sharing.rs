//! Where the memory is kept, and whether the way that it is shared suits those who write to it.

use std::collections::HashSet;

use memkit_core::{Problem, SourceId, disk, paths, private, text};
use memkit_pack::scan::Scan;
use memkit_pack::{Mode, OwnFolder, Pack, Source};

use super::report::{Check, Report};
use crate::kit::Kit;

/// The authors of this many of the pack's latest commits are counted.
const COMMITS: &str = "--max-count=200";

pub(super) fn check(kit: &Kit, report: &mut Report) {
    let pack = kit.project.pack_or_default();
    report.private_folder = pack.private().map(|private| paths::slashed(private.home()));
    if let Some(private) = pack.private_in_use() {
        report.remarks.push(format!("your private entries are in {}.", private.home().display()));
    }
    for related in kit.project.own_folder.iter().flat_map(|own| own.related(kit.env)) {
        if related.is_missed() {
            report.add(Check::Orphaned, related.problem());
        } else {
            report.remarks.push(format!("{}.", related.problem()));
        }
    }
    for folder in kit.project.own_folder.iter().flat_map(OwnFolder::unrecorded) {
        report.remarks.push(format!(
            "{} has entries of a project that hasn't been opened since the upgrade. If that was a \
            clone of this one, `memkit init --restore-private` with that folder brings them back.",
            folder.display()
        ));
    }
    if let Some(problem) = kit.project.sparse_checkout_problem() {
        report.add(Check::Unreadable, problem);
    }
    check_private_marks(kit, report);
    match pack.mode {
        Mode::Local => report.remarks.push(format!(
            "the memory is local, in {}. `memkit init --publish` shares it.",
            pack.home().display()
        )),
        Mode::Plain if pack.layout.suits_teams() => report.remarks.extend(suggest_team(kit, pack)),
        Mode::Plain | Mode::Team { .. } => {}
    }
    if kit.project.is_off_in(&kit.project.root) {
        report.remarks.push("the hook is off here, by `off` in your config.toml.".into());
    }
}

/// No command writes a mark of privacy to a shared file, but a person may have.
fn check_private_marks(kit: &Kit, report: &mut Report) {
    let pack = kit.project.pack_or_default();
    if kit.project.tree().is_none() || !pack.is_seen_by_git() {
        return;
    }
    for file in Scan::of(&[Source::of_pack(SourceId::Project, pack)]).files {
        let content = disk::decode(&file.bytes().unwrap_or_default());
        let parts =
            private::parts(&content).into_iter().map(|part| text::line_at(&content, part.start));
        for line in private::flagged_lines(&content).into_iter().chain(parts) {
            let remedy =
                "make the entry private with `memkit edit ID --private`, or take the mark out";
            report.add(
                Check::Personal,
                Problem::new(
                    file.shown(),
                    line,
                    "is marked as private, but git sees this file",
                    remedy,
                ),
            );
        }
    }
}

fn suggest_team(kit: &Kit, pack: &Pack) -> Option<String> {
    let checkout = kit.project.checkout.as_ref()?;
    let files = pack.reading_order().into_iter().chain(pack.notes.clone());
    let files: Vec<String> = files.map(|file| paths::slashed(&file)).collect();
    let mut log = vec!["log", "--no-show-signature", "--no-merges", "--format=%aN%x09%aE", COMMITS];
    log.extend(["--"].into_iter().chain(files.iter().map(String::as_str)));

    // One person may commit under two addresses, or two spellings of their name.
    let authors = checkout.run_git(&log);
    let (names, addresses): (HashSet<&str>, HashSet<&str>) =
        authors.iter().filter_map(|author| author.split_once('\t')).unzip();
    let people = names.len().min(addresses.len());
    (people > 1).then(|| {
        format!(
            "{people} people have committed to this memory. On GitHub their pull requests conflict \
            in its lists; `memkit init --team` ends that."
        )
    })
}
