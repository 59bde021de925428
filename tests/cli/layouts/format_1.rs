//! Packs in format 1 open unchanged. `tests/format-1/README.md` says how they were written.

use serde_json::Value;

use crate::support::sandbox::{Layout, Sandbox, files_under, source};

fn with_old_pack(layout: Layout) -> (Sandbox, Vec<Value>) {
    let sandbox = Sandbox::empty();
    let folder = source("tests/format-1");
    for (path, content) in files_under(&folder.join(layout.name())) {
        sandbox.write(path, content);
    }
    let listed = std::fs::read(folder.join(format!("{}.json", layout.name()))).unwrap();
    (sandbox, serde_json::from_slice(&listed).unwrap())
}

/// Fields that have come since aren't compared.
#[track_caller]
pub(super) fn assert_within(old: &Value, new: &Value) {
    match old.as_object() {
        Some(fields) => fields.iter().for_each(|(name, value)| assert_within(value, &new[name])),
        None => assert_eq!(old, new),
    }
}

#[test]
fn each_entry_reads_as_it_did() {
    for layout in Layout::ALL {
        let (sandbox, old) = with_old_pack(layout);
        let files = sandbox.files();

        let new = sandbox.json("list").as_array().unwrap().clone();
        assert_eq!(new.len(), old.len(), "{layout:?}");
        for (old, new) in old.iter().zip(&new) {
            assert_within(old, new);
        }
        assert!(sandbox.files() == files);
    }
}

#[test]
fn an_old_pack_becomes_a_teams_with_every_entry() {
    let (sandbox, old) = with_old_pack(Layout::Five);
    sandbox.ok("init --team");

    let bodies = sandbox.column("list", "body");
    assert_eq!(bodies.len(), old.len());
    assert!(old.iter().all(|entry| bodies.iter().any(|body| entry["body"] == *body)));
}
