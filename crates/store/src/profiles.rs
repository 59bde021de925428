//! The active profile's observations. They have an index of their own, so that a thousand of them
//! don't change how the project's notes rank.

use memkit_core::disk;
use std::collections::HashSet;
use std::time::UNIX_EPOCH;

use memkit_core::{Entry, Env, Problem, hash, limits, text};
use memkit_pack::Project;
use memkit_pack::scan::Stamp;
use memkit_profile::Library;
use memkit_rank::{Field, Matches, Query};

use crate::cache::{self, Builder, Doc, Index};
use crate::files::{self, Source};
use crate::{Ranked, folders, ranking};

/// Each step up the chain of inheritance takes this much off a score, down to the third step.
const DISTANCE: f32 = 0.08;

struct Chain<'a> {
    name: &'a str,
    library: Library,
    stamp: Stamp,
}

impl Source for Chain<'_> {
    fn key(&self) -> u64 {
        hash(self.name)
    }

    fn stamp(&self) -> Stamp {
        self.stamp
    }

    fn content(&self) -> u64 {
        self.library.paths().fold(0, |digest, path| {
            digest.rotate_left(1) ^ disk::read_bytes(path, limits::NOTE_BYTES).map_or(0, hash)
        })
    }

    fn index(&self, builder: &mut Builder) -> (u64, Vec<Problem>) {
        let content = self.content();
        let (chain, settings) = match self
            .library
            .chain(self.name)
            .and_then(|chain| Ok((chain, self.library.settings()?)))
        {
            Ok(read) => read,
            Err(problem) => return (content, vec![problem]),
        };
        let entries = chain.iter().zip(0u32..).flat_map(|(profile, step)| {
            memkit_profile::entries(profile, &settings)
                .into_iter()
                .map(move |entry| (entry, step.min(3) as u8))
        });
        for ((mut entry, step), order) in entries.zip((0..u32::MAX).rev()) {
            entry.mask_secrets();
            // The first key only repeats the profile's name.
            let place = entry
                .title
                .split_once(" > ")
                .map_or(&*entry.title, |parts| parts.1)
                .replace('_', " ");
            builder.document(
                Doc { kind: entry.kind as u8, origin: step, order, ..Doc::default() },
                &[(Field::Summary, &place), (Field::Body, &entry.body)],
                &[],
                Some(&entry),
            );
        }
        (content, Vec::new())
    }
}

fn with<T>(env: &Env, project: &Project, read: impl Fn(&Index) -> T) -> Result<Option<T>, Problem> {
    let Some(name) = &project.config.profile else { return Ok(None) };
    cache::with(
        &folders::of_project(&env.cache, &project.root, "profile"),
        &project.root,
        |cache| {
            let library = Library::of_project(env, &project.root, &project.fence);
            let mut stamp = Stamp {
                digest: env.profiles.iter().fold(0, |digest, profile| digest ^ hash(profile.1)),
                changed: UNIX_EPOCH,
            };
            for (path, own) in
                library.paths().filter_map(|path| Some((path, Stamp::of(&path.metadata().ok()?))))
            {
                stamp = Stamp {
                    digest: stamp.digest.rotate_left(1)
                        ^ own.digest
                        ^ hash(path.as_os_str().as_encoded_bytes()),
                    changed: stamp.changed.max(own.changed),
                };
            }
            let index = files::refresh(cache, &[Chain { name, library, stamp }]);
            let problem = index.problems().next().cloned();
            (problem.map_or_else(|| Ok(Some(read(&index))), Err), index.is_damaged())
        },
    )
}

/// The best `most` observations for `prompt`, or with `None` all of them in order.
pub fn observations(
    env: &Env,
    project: &Project,
    prompt: Option<&str>,
    most: usize,
) -> Result<Vec<Ranked>, Problem> {
    let ranked = |entry: Entry, score, words| Ranked { entry, score, words, replaces: false };
    let found = with(env, project, |index| {
        // One word is enough to bring an observation up, so the general ones must not count.
        let Some(query) = prompt.map(|prompt| Query::new(prompt).particular()) else {
            return index
                .numbers()
                .filter_map(|number| index.entry(number))
                .map(|entry| ranked(entry, 0.0, Vec::new()))
                .collect();
        };
        let (matches, mut seen) = (Matches::find(&query, index), HashSet::new());
        let mut scores = ranking::score(index, &matches);
        scores.iter_mut().for_each(|(number, score)| {
            *score *= 1.0 - DISTANCE * f32::from(index.docs[*number as usize].origin)
        });
        let found = ranking::in_order(index, scores).filter_map(|(number, score)| {
            Some(ranked(index.entry(number)?, score, matches.words_in(number)))
        });
        found.filter(|found| seen.insert(found.entry.fingerprint())).take(most).collect::<Vec<_>>()
    });
    found.map(Option::unwrap_or_default)
}

/// The active profile and its ancestors, as one line.
pub fn chain_line(env: &Env, project: &Project) -> Result<Option<String>, Problem> {
    let Some(name) = &project.config.profile else { return Ok(None) };
    let chain = Library::of_project(env, &project.root, &project.fence).chain(name)?;
    Ok(Some(
        chain.iter().map(|profile| text::one_line(&profile.name)).collect::<Vec<_>>().join(" → "),
    ))
}
