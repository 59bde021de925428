//! Any commands between branches, stashes, worktrees and moves of the folder: no entry is lost, and
//! `undo` is whole or refuses.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use proptest::prelude::proptest;
use proptest::{collection, sample};

use crate::support::output::assert_has;
use crate::support::sandbox::{Files, Sandbox, files_under, seeded, text_under};

#[derive(Clone, Copy, Debug)]
enum Step {
    /// A command that adds an entry. `{}` becomes a word that no other entry has.
    Add(&'static str),
    /// A command on the latest entry, whose word `{}` becomes. That may be on another branch.
    Change(&'static str),
    Undo,
    SwitchBranch,
    /// Stashes, or takes the stash back.
    Stash,
    /// Goes on in the other working tree, which is added the first time.
    SwitchWorktree,
    MoveFolder,
}

const STEPS: &[Step] = &[
    Step::Add("note {} --why y"),
    Step::Add("note {} --why y --private"),
    Step::Add("wait {}"),
    Step::Add("wait {} --private"),
    Step::Add("log {} --private"),
    Step::Change("edit {} --private"),
    Step::Change("edit {} --shared"),
    Step::Change("forget {}"),
    Step::Undo,
    Step::Undo,
    Step::Undo,
    Step::SwitchBranch,
    Step::Stash,
    Step::SwitchWorktree,
    Step::MoveFolder,
];

/// The files of the working tree in use, and the private ones.
type State = [Files; 2];

struct Run {
    sandbox: Sandbox,
    other_tree: Option<PathBuf>,
    /// The word of each entry that was added and not undone.
    words: Vec<String>,
    /// Those of them that only the private folder has.
    private: BTreeSet<String>,
    /// Each change that is in force, by its number.
    changes: BTreeMap<u64, Change>,
    steps_taken: usize,
}

struct Change {
    before: State,
    after: State,
    word: String,
    effect: Effect,
}

#[derive(PartialEq)]
enum Effect {
    Adds,
    Changes,
}

proptest! {
    #![proptest_config(seeded(14))]

    #[test]
    fn git_loses_no_entry_and_undo_is_whole_or_refuses(
        init in sample::select(&["init", "init", "init --team"][..]),
        steps in collection::vec(sample::select(STEPS), 6..12),
    ) {
        let sandbox = Sandbox::committed();
        sandbox.ok(init);
        sandbox.commit();
        let (words, private, changes) = Default::default();
        let mut run = Run { sandbox, other_tree: None, words, private, changes, steps_taken: 0 };
        for step in [Step::Add("note {} --why y")].into_iter().chain(steps) {
            run.take(step);
        }
        run.assert_nothing_is_lost();
    }
}

impl Run {
    fn take(&mut self, step: Step) {
        self.steps_taken += 1;
        match step {
            Step::Add(command) => {
                let word = format!("w{}x", self.steps_taken);
                self.words.push(word.clone());
                self.write(command, word, Effect::Adds);
            }
            Step::Change(command) => {
                if let Some(word) = self.words.last().cloned() {
                    self.write(command, word, Effect::Changes);
                }
            }
            Step::Undo => self.undo(),
            Step::SwitchBranch => self.switch_branch(),
            Step::Stash => self.stash(),
            Step::SwitchWorktree => self.switch_worktree(),
            Step::MoveFolder => self.move_folder(),
        }
    }

    fn state(&self) -> State {
        [self.sandbox.files(), files_under(&self.sandbox.own("packs"))].map(|mut files| {
            files.retain(|path, _| path.extension().is_some_and(|extension| extension == "md"));
            files
        })
    }

    fn write(&mut self, command: &str, word: String, effect: Effect) {
        let before = self.state();
        let output = self.sandbox.run(&command.replace("{}", &word));
        let after = self.state();
        if after == before {
            assert!(effect == Effect::Changes, "{}", output.err);
            return;
        }

        self.private.remove(&word);
        if command.ends_with("--private") {
            self.private.insert(word.clone());
        }
        let number = self.sandbox.json("undo --list")[0]["number"].as_u64().unwrap();
        self.changes.insert(number, Change { before, after, word, effect });
    }

    fn undo(&mut self) {
        if self.changes.is_empty() {
            return;
        }
        let (number, now) = (*self.changes.keys().next_back().unwrap(), self.state());
        let output = self.sandbox.run(&format!("undo {number}"));
        let undone = self.state();
        if output.code != 0 {
            assert!(undone == now, "a refused undo changed files: {}", output.err);
            let is_untouched = self.changes[&number].after == now;
            assert!(!is_untouched || self.other_tree.is_some(), "{}", output.err);
            return;
        }

        let Change { before, after, word, effect } = self.changes.remove(&number).unwrap();
        for side in 0..now.len() {
            for path in [&before, &after, &now, &undone].iter().flat_map(|all| all[side].keys()) {
                let [before, after, now, undone] =
                    [&before, &after, &now, &undone].map(|state| state[side].get(path));
                let is_changed = before != after;
                assert_eq!(undone != now, is_changed, "{}", path.display());
                assert!(!is_changed || now != after || undone == before, "{}", path.display());
            }
        }
        self.private.remove(&word);
        self.words.retain(|other| effect == Effect::Changes || *other != word);
    }

    fn commit(&self) {
        self.sandbox.git("add -A");
        self.sandbox.git("commit --allow-empty -m Work");
    }

    /// Leaves what was done since the last commit on a branch, and goes on without it.
    fn switch_branch(&self) {
        self.sandbox.git(&format!("switch -c left-{}", self.steps_taken));
        self.commit();
        self.sandbox.git("switch -");
    }

    fn stash(&self) {
        let is_clean = self.sandbox.git("status --porcelain -uno").is_empty();
        if !is_clean {
            self.sandbox.git("stash");
        } else if !self.sandbox.git("stash list").is_empty() {
            // A conflict leaves the stash where it is.
            _ = self.sandbox.command("git").args(["stash", "pop"]).output();
            self.sandbox.git("reset");
        }
    }

    fn switch_worktree(&mut self) {
        let other = self.other_tree.take().unwrap_or_else(|| {
            self.commit();
            self.sandbox.git("worktree add ../second");
            self.sandbox.root.with_file_name("second")
        });
        self.other_tree = Some(std::mem::replace(&mut self.sandbox.root, other));
    }

    fn move_folder(&mut self) {
        let moved = self.sandbox.root.with_file_name(format!("moved-{}", self.steps_taken));
        fs::rename(&self.sandbox.root, &moved).unwrap();
        self.sandbox.root = moved;
        // Git itself needs this in the other working tree, once the main one has moved.
        if self.sandbox.root.join(".git").is_dir() && self.other_tree.is_some() {
            self.sandbox.git("worktree repair");
        }
    }

    fn assert_nothing_is_lost(&self) {
        let listed = self.sandbox.ok("list --json");
        for word in &self.private {
            assert_has(&listed, word);
        }
        let mut all = text_under(&self.sandbox.root) + &text_under(&self.sandbox.own("packs"));
        all.extend(self.other_tree.as_deref().map(text_under));
        all += &self.sandbox.git("log --all --reflog --patch -m");
        for word in &self.words {
            assert_has(&all, word);
        }
    }
}
