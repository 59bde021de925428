use std::cell::Cell;
use std::fs;

use chrono::NaiveDateTime;
use memkit_core::{Entry, Env, Kind, Status};
use tempfile::TempDir;

use super::*;
use crate::catalog::Wanted;
use crate::edits::{self, Conventions, Editor, NewEntry};
use crate::{Part, Project};

const NOW: NaiveDateTime = chrono::DateTime::UNIX_EPOCH.naive_utc();

/// A project with these files, which lasts as long as the folder.
fn project(files: &[(&str, &str)]) -> (TempDir, Project) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join(".git")).unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let project = Project::find(&Env::isolated(folder.path(), NOW), folder.path());
    (folder, project)
}

fn writer(project: &Project) -> Writer<'static> {
    let journal = Journal::in_folder(project.root.join(".git/journal"));
    let env = Env::isolated(&project.root, NOW);
    let reach = Reach { env: &env, project, mandate: Mandate::Memory };
    Writer::open(&reach, journal, None, &|warning| panic!("{warning}")).unwrap()
}

fn fact(kind: Kind, title: &str) -> NewEntry {
    let entry = Entry { kind, title: title.into(), body: title.into(), ..Entry::default() };
    NewEntry { entry, ..NewEntry::default() }
}

#[test]
fn a_transaction_sees_its_own_writes() {
    let (_folder, project) = project(&[
        ("memory/MEMORY.md", ""),
        ("memory/old.md", "Old."),
        ("memory/kept.md", "Kept."),
    ]);
    let pack = project.pack().unwrap();

    let (titles, _) = preview(pack, NOW, |transaction| {
        let new = fact(Kind::Note, "New");
        edits::append(transaction, &pack.slot(Part::Rules), &new, &Conventions::default())?;
        transaction.remove(&project.root.join("memory/old.md"))?;
        let entries = transaction.entries(Wanted::Everything).entries;
        Ok(entries.into_iter().map(|entry| entry.title).collect::<Vec<_>>())
    })
    .unwrap();

    assert_eq!(titles, ["kept", "New"]);
    assert!(project.root.join("memory/old.md").exists());
}

#[test]
fn an_entry_is_followed_when_another_goes_in_above_it() {
    let text = "## Current State\n## Decision Log\n### Major\n### Minor\n- Use Vite\n## Flags\n";
    let (_folder, project) = project(&[("mem_ada.md", text)]);
    let pack = project.pack().unwrap();

    let (statuses, _) = preview(pack, NOW, |transaction| {
        let catalog = transaction.entries(Wanted::Facts);
        let new = NewEntry {
            weight: crate::format::Weight::Major,
            ..fact(Kind::Decision, "Use esbuild")
        };
        let added =
            edits::append(transaction, &pack.slot(Part::Decisions), &new, &Conventions::default())?;

        assert!(Editor::open(transaction, &catalog, &catalog.entries[0]).is_err());
        let old = added.moved(catalog.entries[0].clone());
        Editor::open(transaction, &catalog, &old)?.supersede(&added.link)?;
        let entries = transaction.entries(Wanted::Facts).entries;
        Ok(entries.iter().map(|entry| entry.status).collect::<Vec<_>>())
    })
    .unwrap();

    assert_eq!(statuses, [Status::Final, Status::Superseded]);
}

#[test]
fn a_plan_is_not_written_over_a_later_edit() {
    let (_folder, project) = project(&[("DIARY.md", "Old.")]);
    let diary = project.root.join("DIARY.md");
    let write = |transaction: &mut Transaction| transaction.write(&diary, "Ours.".into());
    let ((), plan) = preview(project.pack().unwrap(), NOW, write).unwrap();

    fs::write(&diary, "By hand.").unwrap();
    assert!(matches!(writer(&project).commit(&plan), Err(CommitError::Outdated)));
    assert_eq!(fs::read_to_string(&diary).unwrap(), "By hand.");
}

#[test]
fn an_operation_runs_again_after_an_edit_meanwhile() {
    let (_folder, project) = project(&[("DIARY.md", "Old.")]);
    let diary = project.root.join("DIARY.md");
    let is_first = Cell::new(true);

    writer(&project)
        .apply(project.pack().unwrap(), NOW, |transaction| {
            let old = transaction.text(&diary)?;
            transaction.write(&diary, format!("{old} Ours."))?;
            if is_first.replace(false) {
                fs::write(&diary, "By hand.")?;
            }
            Ok(())
        })
        .unwrap();

    assert_eq!(fs::read_to_string(&diary).unwrap(), "By hand. Ours.");
}
