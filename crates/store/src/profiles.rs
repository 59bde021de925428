//! The active profile's observations. They have an index of their own, so that a thousand of them
//! don't change how the project's notes rank.

use std::collections::HashSet;
use std::time::UNIX_EPOCH;

use memkit_core::{Entry, Env, Problem, disk, hash, limits, text};
use memkit_pack::Project;
use memkit_profile::Library;
use memkit_rank::notes::Scored;
use memkit_rank::{Field, Matches, Purpose, Query};

use crate::cache::{self, Builder, Doc, Document, Index};
use crate::folders;
use crate::freshness::{self, Indexed, Input, Stamp};
use crate::scoring::{self, Ranked};

/// Each step up the chain of inheritance takes this share off a score.
const COST_OF_STEP: f32 = 0.08;
/// Steps past this many cost no more.
const MAX_STEPS: usize = 3;

/// The best `limit` observations for `prompt`.
pub fn observations(
    env: &Env,
    project: &Project,
    prompt: &str,
    limit: usize,
) -> Result<Vec<Ranked>, Problem> {
    with_index(env, project, |index| best(index, prompt, limit))
}

/// Every observation: the active profile's, then those of its ancestors.
pub fn all_observations(env: &Env, project: &Project) -> Result<Vec<Entry>, Problem> {
    with_index(env, project, |index| {
        index.numbers().filter_map(|number| index.entry(number)).collect()
    })
}

/// The active profile and its ancestors, as one line.
pub fn chain_line(env: &Env, project: &Project) -> Result<Option<String>, Problem> {
    let Some(name) = &project.config.profile else { return Ok(None) };
    let chain = library(env, project).chain(name)?;

    let names: Vec<_> = chain.iter().map(|profile| text::one_line(&profile.name)).collect();
    Ok(Some(names.join(" → ")))
}

fn library(env: &Env, project: &Project) -> Library {
    Library::of_project(env, &project.root, &project.site().fence)
}

/// Runs `read` on the index of the active profile. The result is empty if no profile is active.
fn with_index<T>(
    env: &Env,
    project: &Project,
    read: impl Fn(&Index) -> Vec<T>,
) -> Result<Vec<T>, Problem> {
    let Some(name) = &project.config.profile else { return Ok(Vec::new()) };
    let folder = folders::of_project(&env.cache, &project.root, "profile");

    cache::with(&folder, &project.root, |cache| {
        let chain = Chain::new(env, name, library(env, project));
        let index = freshness::refresh(cache, &[chain]);
        let found = match index.problems().next() {
            Some(problem) => Err(problem),
            None => Ok(read(&index)),
        };
        index.answer(found)
    })
}

fn best(index: &Index, prompt: &str, limit: usize) -> Vec<Ranked> {
    // One word is enough to bring an observation up, so the general ones must not count.
    let query = Query::with_purpose(prompt, Purpose::Prompt).particular();
    let matches = Matches::find(&query, index);

    let mut scores = scoring::score(index, &matches);
    for Scored { document, score } in &mut scores {
        *score *= 1.0 - COST_OF_STEP * f32::from(index.doc(*document).observation_distance());
    }

    let mut best = Vec::new();
    let mut seen = HashSet::new();
    for Scored { document, score } in scoring::best_first(index, scores) {
        if best.len() == limit {
            break;
        }
        let Some(entry) = index.entry(document) else { continue };
        if seen.insert(entry.fingerprint()) {
            best.push(Ranked { entry, score, words: matches.words_in(document), replaces: false });
        }
    }
    best
}

/// A profile and its ancestors, as one record of the cache. Which profiles those are isn't known
/// until they are read, so a change to any file of the library counts as a change to the chain.
struct Chain<'a> {
    name: &'a str,
    library: Library,
    stamp: Stamp,
}

impl<'a> Chain<'a> {
    fn new(env: &Env, name: &'a str, library: Library) -> Self {
        let built_in = env.profiles.iter().fold(0, |digest, profile| digest ^ hash(profile.yaml));
        let mut stamp = Stamp { digest: built_in, changed: UNIX_EPOCH, bytes: 0 };

        for path in library.paths() {
            let Ok(metadata) = path.metadata() else { continue };
            let file = Stamp::of(&metadata);
            let path_digest = hash(path.as_os_str().as_encoded_bytes());
            stamp.digest = stamp.digest.rotate_left(1) ^ file.digest ^ path_digest;
            stamp.changed = stamp.changed.max(file.changed);
        }
        Self { name, library, stamp }
    }

    fn add_observations(&self, builder: &mut Builder) -> Result<(), Problem> {
        let chain = self.library.chain(self.name)?;
        let settings = self.library.settings()?;

        let mut order = 0;
        for (steps, profile) in chain.iter().enumerate() {
            let distance = steps.min(MAX_STEPS) as u8;
            for entry in memkit_profile::entries(profile, &settings) {
                let doc = Doc::of_observation(entry.kind, distance, order);
                add_observation(builder, doc, entry);
                order += 1;
            }
        }
        Ok(())
    }
}

impl Input for Chain<'_> {
    fn key(&self) -> u64 {
        hash(self.name)
    }

    fn stamp(&self) -> Stamp {
        self.stamp
    }

    fn content(&self) -> u64 {
        let mut digest: u64 = 0;
        for path in self.library.paths() {
            let content = disk::read_bytes(path, limits::NOTE_BYTES).map_or(0, hash);
            digest = digest.rotate_left(1) ^ content;
        }
        digest
    }

    fn index(&self, builder: &mut Builder) -> Indexed {
        // Taken first, so that an edit in between makes the record stale and not wrong.
        let content = self.content();
        let problem = self.add_observations(builder).err();
        Indexed { content, problems: problem.into_iter().collect() }
    }
}

fn add_observation(builder: &mut Builder, doc: Doc, mut entry: Entry) {
    entry.mask_secrets(&memkit_core::secrets::Allowlist::default());

    // In the title `developer > code_review > tone`, the first key only repeats the profile's name.
    let keys = entry.title.split_once(" > ").map_or(entry.title.as_str(), |(_, rest)| rest);
    let keys = keys.replace('_', " ");
    let fields = [(Field::Summary, keys.as_str()), (Field::Body, &entry.body)];
    builder.add(Document { doc, fields: &fields, labels: &[], entry: Some(&entry) });
}
