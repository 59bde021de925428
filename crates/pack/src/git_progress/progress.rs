//! The [`Progress`] of a repository between an [`Earlier`] moment and now.

use chrono::NaiveDateTime;
use memkit_core::{hash_fields, secrets, text};
use serde::{Deserialize, Serialize};

use super::merged::{self, Fate};
use super::position::{self, Position};
use crate::commit_id::{CommitId, END_OF_OPTIONS};
use crate::git::Checkout;

const SUBJECT_UNITS: usize = 72;

/// What is known of an earlier moment.
#[derive(Debug, Hash)]
pub struct Earlier {
    pub time: NaiveDateTime,
    pub branch: Option<String>,
    pub position: Option<Position>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// How many commits `HEAD` has gained.
    pub commits: usize,
    /// The subject of the last of those.
    pub latest: Option<String>,
    /// What has become of the earlier branch.
    pub fate: Option<Fate>,
}

impl Earlier {
    /// The progress, if it can be told without running git: `HEAD` is where it was.
    pub fn progress_without_git(&self, now: &Position) -> Option<Progress> {
        let then = self.position.as_ref()?;
        if (&then.branch, &then.commit) != (&now.branch, &now.commit) {
            return None;
        }
        let may_be_merged = then.main != now.main && self.side_branch(now).is_some();
        Some(Progress { fate: may_be_merged.then_some(Fate::MaybeMerged), ..Progress::default() })
    }

    /// A digest of all that [`Self::progress`] depends on.
    pub fn cache_key(&self, checkout: &Checkout, now: &Position) -> u64 {
        let tip = self.branch.as_deref().map(|branch| position::tip(checkout, branch));
        hash_fields((self, now, tip))
    }

    /// Asks git.
    pub fn progress(&self, checkout: &Checkout, now: &Position) -> Progress {
        let count = |arguments: &[&str]| {
            let lines = checkout.try_run_git(&[&["rev-list", "--count"], arguments].concat())?;
            lines.first()?.parse().ok()
        };
        // The earlier commit may have been pruned.
        let by_commit =
            |then: &Position| count(&[END_OF_OPTIONS, &format!("{}..{}", then.commit, now.commit)]);
        let by_time = || count(&[&format!("--since={}", self.time), now.commit.as_str()]);
        let commits = self.position.as_ref().and_then(by_commit).or_else(by_time).unwrap_or(0);

        let fate = |branch| merged::fate(checkout, branch, self.position.as_ref(), now);
        let latest = if commits > 0 { subject(checkout, &now.commit) } else { None };
        Progress { commits, latest, fate: self.side_branch(now).and_then(fate) }
    }

    /// The earlier branch, unless that is the main one.
    fn side_branch(&self, now: &Position) -> Option<&str> {
        self.branch.as_deref().filter(|branch| !now.is_main(branch))
    }
}

fn subject(checkout: &Checkout, commit: &CommitId) -> Option<String> {
    let line = checkout
        .run_git(&["log", "-1", "--no-show-signature", "--format=%s", commit.as_str()])
        .pop()?;
    Some(text::truncate(&secrets::mask(&text::strip_controls(&line)), SUBJECT_UNITS))
}
