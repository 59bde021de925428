//! Finds one project's sessions in a folder that has those of all projects.
//!
//! Only a transcript's first line names its project. So each is read once, and a [`SessionIndex`]
//! caches the answer. After that, a folder that hasn't changed isn't even listed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use memkit_core::{disk, hash, paths};
use serde::{Deserialize, Serialize};

/// A folder modified more recently than this may change again without a new modification time.
const SETTLED_AFTER: Duration = Duration::from_secs(2);

pub struct Search<'a> {
    roots: Option<&'a [PathBuf]>,
    index: SessionIndex,
    is_index_changed: bool,
    /// After this, no more first lines are read. A later search goes on with them.
    deadline: Option<Instant>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct SessionIndex {
    /// A digest of the project roots that the index was built for.
    roots: u64,
    /// Each folder's listing, keyed by a digest of its path.
    folders: BTreeMap<u64, Listing>,
}

#[derive(Default, Serialize, Deserialize)]
struct Listing {
    /// The folder's modification time, if the listing is certain to be current as of then.
    modified: Option<SystemTime>,
    own: Vec<String>,
    /// Sorted digests of the names that aren't this project's sessions.
    foreign: Vec<u64>,
    unread: Vec<String>,
}

/// What the start of a transcript says.
pub(crate) enum Origin {
    LaunchedIn(PathBuf),
    /// The file is a subagent's transcript, or no transcript at all.
    NoSession,
    /// The first line isn't written yet.
    Unknown,
}

impl<'a> Search<'a> {
    /// A search for the sessions launched in or below `roots`, or with `None` anywhere.
    pub fn new(
        roots: Option<&'a [PathBuf]>,
        mut index: SessionIndex,
        timeout: Option<Duration>,
    ) -> Self {
        let names: Vec<String> =
            roots.into_iter().flatten().map(|root| paths::slashed(root)).collect();
        let digest = hash(names.join("\n"));
        if index.roots != digest {
            index = SessionIndex { roots: digest, ..SessionIndex::default() };
        }
        let deadline = timeout.map(|timeout| Instant::now() + timeout);
        Self { roots, index, is_index_changed: false, deadline }
    }

    /// The index to save for the next search, if it has changed.
    pub fn changed_index(&self) -> Option<&SessionIndex> {
        self.is_index_changed.then_some(&self.index)
    }

    pub(crate) fn roots(&self) -> Option<&'a [PathBuf]> {
        self.roots
    }

    /// Whether `launch` is inside the project. A nested repository is another project, but a
    /// submodule, whose `.git` is a file, is not.
    pub(crate) fn covers(&self, launch: &Path) -> bool {
        let is_below = |root: &PathBuf| {
            let mut between = launch.ancestors().take_while(|folder| folder != root);
            launch.starts_with(root) && !between.any(|folder| folder.join(".git/HEAD").exists())
        };
        self.roots.is_none_or(|roots| roots.iter().any(is_below))
    }

    /// The names in `folder` that are sessions of this project.
    pub(crate) fn sessions_in(
        &mut self,
        folder: &Path,
        origin: impl Fn(&str) -> Origin,
    ) -> Vec<String> {
        let Ok(modified) = folder.metadata().and_then(|metadata| metadata.modified()) else {
            return Vec::new();
        };
        let key = hash(paths::slashed(folder));
        let mut listing = self.index.folders.remove(&key).unwrap_or_default();
        if listing.modified != Some(modified) {
            listing = listing.refreshed(folder, modified);
            self.is_index_changed = true;
        }

        for name in std::mem::take(&mut listing.unread) {
            let is_late = self.deadline.is_some_and(|deadline| Instant::now() > deadline);
            match if is_late { Origin::Unknown } else { origin(&name) } {
                Origin::Unknown => {
                    listing.unread.push(name);
                    continue;
                }
                Origin::LaunchedIn(launch) if self.covers(&launch) => listing.own.push(name),
                _ => listing.foreign.push(hash(name)),
            }
            self.is_index_changed = true;
        }
        listing.foreign.sort_unstable();

        let own = listing.own.clone();
        self.index.folders.insert(key, listing);
        own
    }
}

impl Listing {
    /// Lists `folder` again, keeping the classification of the names that are already known.
    fn refreshed(self, folder: &Path, modified: SystemTime) -> Self {
        let is_settled = modified.elapsed().is_ok_and(|age| age > SETTLED_AFTER);
        let mut new = Self { modified: is_settled.then_some(modified), ..Self::default() };
        for name in disk::entries(folder).filter_map(|entry| entry.file_name().into_string().ok()) {
            if self.foreign.binary_search(&hash(&name)).is_ok() {
                new.foreign.push(hash(name));
            } else if self.own.contains(&name) {
                new.own.push(name);
            } else {
                new.unread.push(name);
            }
        }
        // Where names start with a time, the newest are read first.
        new.unread.sort_unstable_by(|a, b| b.cmp(a));
        new
    }
}
