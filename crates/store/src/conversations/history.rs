//! [`Conversations`]: a project's transcripts, with their index.

use chrono::NaiveDate;
use memkit_agent::transcript::Transcript;
use memkit_core::Env;
use memkit_pack::Project;

use super::indexing::{self, IndexBudget};
use crate::cache::{self, Index};
use crate::folders;
use crate::sources::{project_transcripts, transcripts_within_deadline};

pub struct Conversations {
    pub(super) index: Index,
    /// Oldest first. A conversation's number is its place here.
    pub(super) transcripts: Vec<Transcript>,
    pub(super) today: NaiveDate,
}

impl Conversations {
    /// Runs `read` on the project's conversations, again if the cache proves damaged.
    pub fn with<T>(
        env: &Env,
        project: &Project,
        effort: IndexBudget,
        read: impl Fn(&Self) -> T,
    ) -> T {
        let folder = folders::of_project(&env.cache, &project.root, "sessions");

        cache::with(&folder, &project.root, |cache| {
            let transcripts = match effort {
                IndexBudget::All(_) => project_transcripts(env, project),
                IndexBudget::AtMost(_) => transcripts_within_deadline(env, project),
            };
            let index = indexing::refresh(cache, &transcripts, effort);
            let conversations = Self { index, transcripts, today: env.today() };
            conversations.index.answer(read(&conversations))
        })
    }

    pub fn count(&self) -> usize {
        self.transcripts.len()
    }
}
