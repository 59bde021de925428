//! The latest closes of a clone: by which session, and where git stood. A handoff doesn't say so
//! itself, since it may be shared, and the names of a user's branches are their own.

use std::fs;
use std::path::PathBuf;

use chrono::NaiveDateTime;
use memkit_core::{Env, disk, own_file};
use memkit_pack::Project;
use memkit_pack::git_progress::Position;
use memkit_pack::handoff::Handoff;
use serde::{Deserialize, Serialize};

use super::file::read_json;
use crate::folders;

const FOLDER: &str = "closes";
const MAX_KEPT: usize = 50;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Close {
    /// The [`Handoff::digest`] of what it wrote.
    pub handoff: u64,
    /// Digests of the State that it left, and of its handoff as another would carry it.
    pub state: u64,
    pub line: u64,
    /// A digest of the id of its session.
    pub session: Option<u64>,
    /// When that session got its handoff.
    pub started: Option<NaiveDateTime>,
    pub time: NaiveDateTime,
    /// The project's root in its working tree.
    pub root: PathBuf,
    pub position: Option<Position>,
}

/// Oldest first.
pub struct Closes(pub Vec<Close>);

impl Close {
    pub fn branch(&self) -> Option<&str> {
        self.position.as_ref()?.branch.as_deref()
    }

    /// Whether `other` is this close, or an earlier one of its session.
    pub(crate) fn takes_in(&self, other: &Self) -> bool {
        self.handoff == other.handoff
            || self.session.is_some() && self.session == other.session && other.time <= self.time
    }
}

impl Closes {
    pub fn load(env: &Env, project: &Project) -> Self {
        let mut closes: Vec<Close> =
            files(env, project).iter().filter_map(|(_, file)| read_json(file)).collect();
        closes.sort_by_key(|close| close.time);
        Self(closes)
    }

    /// The close that wrote `handoff`, if that was in this clone.
    pub fn of(&self, handoff: &Handoff) -> Option<&Close> {
        let digest = handoff.digest();
        self.0.iter().rfind(|close| close.handoff == digest)
    }
}

/// Each close has a file, so that two at once can't undo each other's record.
pub fn record(env: &Env, project: &Project, close: &Close) {
    let files = files(env, project);
    let number = files.last().map_or(0, |(number, _)| number + 1);
    let folder = folders::create_in_clone(env, project, FOLDER);
    let file = folder.join(format!("{number}.{:016x}", close.handoff));
    _ = own_file::write(&file, serde_json::to_vec(close).unwrap_or_default());
    for (_, old) in files.iter().rev().skip(MAX_KEPT) {
        _ = fs::remove_file(old);
    }
}

fn files(env: &Env, project: &Project) -> Vec<(u64, PathBuf)> {
    let found = disk::entries(&folders::in_clone(env, project, FOLDER));
    let numbered = |path: PathBuf| Some((path.file_stem()?.to_str()?.parse().ok()?, path));
    let mut files: Vec<_> = found.filter_map(|entry| numbered(entry.path())).collect();
    files.sort();
    files
}
