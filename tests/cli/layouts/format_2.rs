//! Packs in format 2 open whole, with their private entries, journal and receipt.
//! `tests/format-2/README.md` says how they were written.
#![cfg(unix)]

use memkit_core::hash;
use serde_json::Value;

use super::format_1::assert_within;
use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{LOCAL_SETTINGS, Sandbox, files_under, source};

const MODES: [&str; 3] = ["plain", "team", "local"];
const USERS_SETTINGS: &str =
    "{\"permissions\": {\"allow\": [\"Bash(memkit log:*)\", \"Bash(ls:*)\"]}}\n";

const JOURNAL_HEADER: &[u8] = b"memkit journal 1\n";
/// A journal file in format 2: number, time, description, undoes, is an erasure, steps, folders.
type Operation = (u64, String, String, Option<u64>, bool, Vec<Step>, Vec<String>);
/// Name, path, digests before and after, hunks, permissions.
type Step = (String, String, (u32, u64), (u32, u64), Vec<(u64, Vec<u8>, Vec<u8>)>, Option<u32>);

struct OldProject {
    sandbox: Sandbox,
    mode: &'static str,
}

impl OldProject {
    /// The files' contents stay as they are, since the journal has their digests.
    fn new(mode: &'static str) -> Self {
        let old = Self { sandbox: Sandbox::empty(), mode };
        old.sandbox.git("init -b main");
        let written_in = format!("/tmp/format-2/{mode}");
        let [old_state, new_state] = [&format!("{written_in}/project"), old.root()]
            .map(|root| format!("projects/{:016x}", hash(root)));

        for (path, content) in files_under(&source("tests/format-2").join(mode)) {
            let path = format!("{written_in}/{}", path.display()).replace("/dot-", "/.");
            let content = match path.rsplit_once('/').unwrap() {
                (folder, _) if folder == written_in => continue,
                (folder, _) if folder.ends_with("/journal") => old.relocated_operation(&content),
                (_, "project") => old.root().into(),
                _ => content,
            };
            old.sandbox.write(old.relocated(&path).replace(&old_state, &new_state), content);
        }
        old
    }

    fn root(&self) -> &str {
        self.sandbox.root.to_str().unwrap()
    }

    fn relocated(&self, text: &str) -> String {
        let home = self.sandbox.home.to_str().unwrap();
        let text = text.replace(&format!("/tmp/format-2/{}/home", self.mode), home);
        text.replace(&format!("/tmp/format-2/{}/project", self.mode), self.root())
    }

    fn relocated_operation(&self, file: &[u8]) -> Vec<u8> {
        let mut operation: Operation = postcard::from_bytes(&file[JOURNAL_HEADER.len()..]).unwrap();
        let (.., steps, folders) = &mut operation;
        for path in steps.iter_mut().flat_map(|step| [&mut step.0, &mut step.1]).chain(folders) {
            *path = self.relocated(path);
        }
        let mut file = postcard::to_extend(&operation, JOURNAL_HEADER.to_vec()).unwrap();
        file.extend(hash(&file).to_le_bytes());
        file
    }

    /// Compares what `command` prints with what it did, which is in the file `name`.
    #[track_caller]
    fn assert_prints_as_before(&self, command: &str, name: &str) {
        let path = source("tests/format-2").join(self.mode).join(name);
        let old = self.relocated(&std::fs::read_to_string(path).unwrap());
        let old: Vec<Value> = serde_json::from_str(&old).unwrap();
        let new = self.sandbox.json(command);
        assert_eq!(new.as_array().unwrap().len(), old.len(), "{}", self.mode);
        for (old, new) in old.iter().zip(new.as_array().unwrap()) {
            assert_within(old, new);
        }
    }
}

#[test]
fn each_entry_and_change_reads_as_it_did() {
    for old in MODES.map(OldProject::new) {
        let files = old.sandbox.files();
        old.assert_prints_as_before("list", "list.json");
        old.assert_prints_as_before("undo --list", "changes.json");
        assert_has(&old.sandbox.ok("wake"), "Watch the logs.");
        assert!(old.sandbox.files() == files);
    }
}

#[test]
fn every_old_change_can_be_undone_after_a_new_one() {
    for OldProject { sandbox, mode } in MODES.map(OldProject::new) {
        sandbox.ok("wait --private 'Something new'");
        sandbox.ok("undo");
        assert_has(&sandbox.ok("undo"), "My desk is by the window");
        assert_lacks(&sandbox.ok("list"), "window");
        assert_has(&sandbox.ok("list"), "Ask for a raise");
        for _ in 0..11 {
            sandbox.ok("undo");
        }
        assert_has(&sandbox.run("undo").err, "nothing to undo");
        assert_eq!(sandbox.files().len(), 1, "{mode}");
        assert_eq!(sandbox.read(LOCAL_SETTINGS), USERS_SETTINGS, "{mode}");
    }
}

#[test]
fn uninstall_goes_by_the_old_receipt() {
    for OldProject { sandbox, mode } in MODES.map(OldProject::new) {
        sandbox.ok("uninstall");
        assert_eq!(sandbox.read(LOCAL_SETTINGS), USERS_SETTINGS, "{mode}");
        assert!(!sandbox.exists(".claude/skills"), "{mode}");
    }
}

#[test]
#[cfg(unix)]
fn a_yes_to_learning_covers_an_old_set_up() {
    for OldProject { sandbox, mode } in MODES.map(OldProject::new) {
        sandbox.write(sandbox.own("config.toml"), "learn = true\n");
        assert!(crate::background::probe::Probe::new(&sandbox).starts(), "{mode}");
    }
}
