//! The store of a project in a temporary folder.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use memkit_core::{Env, ListKey, Meaning};
use memkit_pack::Project;
use tempfile::TempDir;

use super::Store;
use crate::search::{Search, SearchFilter};
use crate::sources::Scope;

struct Sandbox {
    folder: TempDir,
    env: Env,
}

impl Sandbox {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let env = Env::isolated(folder.path(), "2026-03-02T14:05:00".parse().unwrap());
        let sandbox = Self { folder, env };
        // The search for a pack stops at the top of a repository.
        sandbox.write(".git/HEAD", "");
        sandbox.write("memory/MEMORY.md", "- [Database](db.md) — ask before a migration\n");
        sandbox.write("memory/db.md", "Staging listens on 5432. See `config/db.toml`.\n");
        sandbox
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("project").join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read<T>(&self, read: impl FnMut(&Store) -> T) -> T {
        let project = Project::find(&self.env, &self.path(""));
        Store::with(&self.env, &project, Scope::Live, read)
    }

    /// Checks the ids of the entries that `text` finds.
    #[track_caller]
    fn check(&self, filter: SearchFilter, text: &str, expected: &[&str]) {
        let search =
            Search { filter, purpose: crate::Purpose::Search, ..Search::recallable(text, 5) };
        let found = self.read(|store| store.search(&search)).entries;
        let ids: Vec<String> = found.iter().map(|ranked| ranked.entry.id.to_string()).collect();
        assert_eq!(ids, expected, "{text}");
    }
}

#[test]
fn a_note_is_found_by_its_words_its_index_line_and_the_files_it_names() {
    let sandbox = Sandbox::new();
    sandbox.check(SearchFilter::Recallable, "staging", &["memory/db.md"]);
    sandbox.check(SearchFilter::Recallable, "migration", &["memory/db.md"]);
    sandbox.check(SearchFilter::Recallable, "kafka", &[]);

    let naming =
        sandbox.read(|store| store.naming(crate::Mention::File("config/db.toml"), 1)).unwrap();
    assert_eq!(naming[0].id.path, "memory/db.md");
    assert_eq!(sandbox.read(|store| store.naming(crate::Mention::File("config/db.toml"), 0)), None);
}

#[test]
fn a_new_line_of_a_pass_costs_only_its_own_file() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/mail.md", "Receipts go through Postmark.\n");
    let project = Project::find(&sandbox.env, &sandbox.path(""));
    let file = project.pack_or_default().tended_file().unwrap();
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    let records = |lines: &str| -> HashSet<(u64, u64)> {
        fs::write(&file, lines).unwrap();
        let records = |store: &Store| {
            let with_entries = store.index.live_records().filter(|(_, docs)| !docs.is_empty());
            with_entries.map(|(record, _)| (record.key, record.stamp)).collect()
        };
        sandbox.read(records)
    };

    let before = records("- memory/db.md (cues: kafka)\n");
    let after = records("- memory/mail.md (cues: bounce)\n- memory/db.md (cues: kafka)\n");
    assert_eq!((after.len(), after.difference(&before).count()), (3, 1));
    sandbox.check(SearchFilter::Recallable, "bounce", &["memory/mail.md"]);
    sandbox.check(SearchFilter::Recallable, "kafka", &["memory/db.md"]);
}

#[test]
fn an_edit_and_a_deletion_are_seen_at_once() {
    let sandbox = Sandbox::new();
    sandbox.check(SearchFilter::All, "5432", &["memory/db.md"]);

    sandbox.write("memory/db.md", "Staging listens on 6543. See `config/db.toml`.\n");
    sandbox.check(SearchFilter::All, "5432", &[]);
    sandbox.check(SearchFilter::All, "6543", &["memory/db.md"]);

    fs::remove_file(sandbox.path("memory/db.md")).unwrap();
    sandbox.check(SearchFilter::All, "6543", &[]);
    sandbox.check(SearchFilter::All, "migration", &["memory/MEMORY.md:1"]);
}

#[test]
fn an_item_that_waits_for_its_day_is_not_recallable() {
    let sandbox = Sandbox::new();
    sandbox.write("WAITING.md", "- [ ] Renew the certificate (due: 2027-01-15)\n");

    sandbox.check(SearchFilter::Recallable, "certificate", &[]);
    sandbox.check(SearchFilter::All, "certificate", &["WAITING.md:1"]);
}

#[test]
fn a_superseded_note_gives_way_to_its_successor() {
    let sandbox = Sandbox::new();
    let old = "---\nstatus: superseded\nsuperseded_by: db.md\nkeywords: [mysql]\n---\nUse MySQL.\n";
    sandbox.write("memory/old.md", old);

    sandbox.check(SearchFilter::Recallable, "mysql", &["memory/db.md"]);
    assert_eq!(sandbox.read(|store| store.superseded_paths()), ["memory/old.md"]);

    let fired = sandbox
        .read(|store| store.triggered(|triggers| triggers[ListKey::Keywords].first().cloned()));
    let [fired] = &fired[..] else { panic!("{fired:?}") };
    assert_eq!(fired.entry.id.path, "memory/db.md");
    assert_eq!(fired.reason, "mysql");
    assert!(fired.replaces);
}

/// A model that rates every text as close to every query.
struct AlwaysClose;

impl Meaning for AlwaysClose {
    fn similarities(
        &self,
        _query: &str,
        keys: &[u64],
        _text: &dyn Fn(usize) -> String,
    ) -> anyhow::Result<Vec<Option<f32>>> {
        Ok(vec![Some(0.9); keys.len()])
    }
}

#[test]
fn meaning_finds_a_note_that_shares_no_word() {
    let found = Sandbox::new().read(|store| {
        let closeness = store.closeness("kafka", &AlwaysClose).unwrap();
        store.search(&Search { closeness: Some(&closeness), ..Search::recallable("kafka", 5) })
    });
    assert_eq!(found.entries[0].entry.id.path, "memory/db.md");
}
