//! Decides what each lesson does to the notes: a new one, a count, a retirement, or a note that
//! waits for a yes. Nothing here is written, and only learned notes ever change.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use chrono::NaiveDate;
use memkit_core::{Entry, LastingIds, Status, text};
use memkit_pack::format::note;

use super::answer::Op;
use super::forgotten::{self, Forgotten};
use super::known;
use super::learned_note::{Effect, LearnedNote};
use super::permissions;
use super::verify::Lesson;

const FORGOTTEN: &str = "the user has forgotten a note like it";

pub(super) struct Notebook {
    pub learned: Vec<LearnedNote>,
    /// The facts in force that people wrote.
    pub written: Vec<Entry>,
    pub forgotten: Forgotten,
    pub today: NaiveDate,
}

/// The rule that a lesson is about, by its index.
#[derive(Clone, Copy)]
enum Target {
    Learned(usize),
    Written(usize),
}

impl Notebook {
    /// An error says why the lesson was dropped, and quotes nothing of it.
    pub(super) fn take(&mut self, lesson: &Lesson) -> Result<()> {
        if let Some(old) = lesson.replaces.as_ref().and_then(|slug| self.named(slug)) {
            ensure!(!lesson.title.is_empty(), "it has no name");
            return self.reverse(old, lesson, Some(LearnedNote::new(lesson, self.today)));
        }
        match (lesson.op, self.target_of(lesson)) {
            (Op::Retire, None) => bail!("there is no such rule to retire"),
            (Op::Retire, Some(old)) => self.reverse(old, lesson, None),
            (_, None) => self.add(lesson),
            (_, Some(Target::Learned(index))) => self.update(index, lesson),
            (_, Some(old @ Target::Written(_))) => {
                let is_known = lesson.op == Op::New
                    || lesson.title.is_empty()
                    || is_same(&lesson.title, &self.entry(old).title);
                ensure!(!is_known, "a person has written that note already");
                self.reverse(old, lesson, Some(LearnedNote::new(lesson, self.today)))
            }
        }
    }

    fn add(&mut self, lesson: &Lesson) -> Result<()> {
        ensure!(!lesson.title.is_empty(), "it has no name, and there is no such rule to update");
        // A later note on the same matter holds, whether it is a rule or its retirement.
        let mut learned =
            self.learned.iter().map(|note| &note.entry).chain(&self.forgotten.retired);
        let is_reversed_since = learned.any(|old| {
            is_older(lesson, old)
                && (known::slug_of(old) == note::slug(&lesson.slug)
                    || forgotten::says_the_same(&old.title, &lesson.title))
        });
        ensure!(!is_reversed_since, "the user has reversed that since");

        let mut note = LearnedNote::new(lesson, self.today);
        if lesson.is_permission || lesson.rests_on_paste {
            note.entry.status = Status::NeedsYes;
        }
        self.push(note)
    }

    fn update(&mut self, index: usize, lesson: &Lesson) -> Result<()> {
        let old = &self.learned[index];
        ensure!(!old.has_quoted(lesson) && !lesson.message.is_read, "it is counted already");
        let mut new = old.clone();
        // Older conversations may be read after newer ones, and the later word holds.
        let is_reworded =
            lesson.op == Op::Update && old.is_reworded_by(lesson) && !is_older(lesson, &old.entry);
        if is_reworded {
            new.reword(lesson);
        }
        new.count(lesson, self.today);

        ensure!(is_reworded || !lesson.rests_on_paste, "pasted text tells no rule again");
        let (before, after) = (&old.entry.title, &new.entry.title);
        ensure!(!self.forgotten.has_title(after) || self.forgotten.has_title(before), FORGOTTEN);
        let loosens = is_reworded && (lesson.is_permission || permissions::loosens(before, after));
        let is_waiting = old.entry.status == Status::NeedsYes;
        if is_waiting && is_reworded {
            // The user may have read the old words, so their yes to that id must not be for these.
            self.push(LearnedNote { stored: None, ..new })?;
            self.learned[index].entry.status = Status::Superseded;
        } else if !is_waiting && (loosens || lesson.rests_on_paste) {
            new.slug += " changed";
            self.propose(new, Target::Learned(index), Effect::Replaces)?;
        } else {
            self.learned[index] = new;
        }
        Ok(())
    }

    /// Ends the rule `old`, and puts `successor` in its place.
    fn reverse(
        &mut self,
        old: Target,
        lesson: &Lesson,
        successor: Option<LearnedNote>,
    ) -> Result<()> {
        let entry = self.entry(old);
        // The date of a person's note may be that of an import, so there the user decides.
        let is_outdated = matches!(old, Target::Learned(_)) && is_older(lesson, entry);
        ensure!(!is_outdated, "the rule is newer than the message");
        let loosens = match &successor {
            Some(new) => permissions::loosens(&entry.title, &new.entry.title),
            None => permissions::restrains(&entry.title),
        };
        let frees = loosens && entry.status != Status::NeedsYes;
        if let Target::Learned(index) = old
            && !(frees || lesson.is_permission || lesson.rests_on_paste)
        {
            successor.map(|new| self.push(new)).transpose()?;
            self.learned[index].retire(lesson.message.day());
            return Ok(());
        }

        if let Some(successor) = successor {
            return self.propose(successor, old, Effect::Replaces);
        }
        let mut retirement = LearnedNote::new(lesson, self.today);
        retirement.slug = format!("retire {}", lesson.slug);
        retirement.entry.title = format!("No longer: {}", text::truncate(&entry.title, 160));
        self.propose(retirement, old, Effect::Retires)
    }

    /// Adds `note` as one that waits for a yes, which would have this `effect` on the rule `old`.
    /// It takes the place of an earlier one for that rule.
    fn propose(
        &mut self,
        mut note: LearnedNote,
        old: Target,
        effect: fn(String) -> Effect,
    ) -> Result<()> {
        let effect = effect(self.id_of(old));
        if let Target::Written(index) = old {
            note.entry.summary = format!("a yes archives {}", self.written[index].id);
        }
        let is_rival = |old: &LearnedNote| {
            old.entry.status == Status::NeedsYes
                && old.effect.as_ref().is_some_and(|old| old.target() == effect.target())
        };
        let rival = self.learned.iter().position(is_rival);
        (note.entry.status, note.effect, note.stored) = (Status::NeedsYes, Some(effect), None);
        // A message that gives a rule's successor needn't retire the rule as well.
        let adds_nothing = |old: &LearnedNote| {
            old.entry.learned_from == note.entry.learned_from
                && (old.entry.title == note.entry.title || note.is_retirement())
        };
        ensure!(!rival.is_some_and(|it| adds_nothing(&self.learned[it])), "it is counted already");
        self.push(note)?;
        if let Some(index) = rival {
            self.learned[index].entry.status = Status::Superseded;
        }
        Ok(())
    }

    fn push(&mut self, mut note: LearnedNote) -> Result<()> {
        let title = &note.entry.title;
        let is_forgotten =
            self.forgotten.has_name(&note.slug, title) || self.forgotten.has_title(title);
        // Having once kept a rule, the user may still reverse it later.
        ensure!(!is_forgotten || note.is_retirement(), FORGOTTEN);
        note.rename(self.free_slug(&note.slug));
        self.learned.push(note);
        Ok(())
    }

    /// `wanted`, or that with a number, so that no two notes get one short id.
    fn free_slug(&self, wanted: &str) -> String {
        let entries = self.learned.iter().map(|note| &note.entry).chain(&self.written);
        let taken: HashSet<String> = entries.map(|it| note::slug(&known::slug_of(it))).collect();
        let wanted = note::slug(wanted);
        let numbered = (2..).map(|number| format!("{wanted}-{number}"));
        let mut all = std::iter::once(wanted.clone()).chain(numbered);
        all.find(|slug| !taken.contains(slug)).unwrap_or_default()
    }

    /// The rule that `lesson` names. A new one may have hit on a slug that is taken, so it counts
    /// as that rule only if the two say the same.
    fn target_of(&self, lesson: &Lesson) -> Option<Target> {
        let named = self.named(&lesson.slug).filter(|&old| {
            lesson.op != Op::New || forgotten::says_the_same(&self.entry(old).title, &lesson.title)
        });
        named.or_else(|| self.all().find(|&old| is_same(&self.entry(old).title, &lesson.title)))
    }

    fn named(&self, slug: &str) -> Option<Target> {
        let wanted = note::slug(slug);
        self.all().find(|&target| match target {
            Target::Learned(index) => note::slug(&self.learned[index].slug) == wanted,
            Target::Written(index) => {
                let fact = &self.written[index];
                note::slug(&known::slug_of(fact)) == wanted || fact.id.to_string() == slug
            }
        })
    }

    /// Every rule that isn't retired, the learned ones first.
    fn all(&self) -> impl Iterator<Item = Target> {
        let learned = (0..self.learned.len()).map(Target::Learned);
        let current = learned.filter(|&target| !self.entry(target).is_obsolete());
        current.chain((0..self.written.len()).map(Target::Written))
    }

    fn entry(&self, target: Target) -> &Entry {
        match target {
            Target::Learned(index) => &self.learned[index].entry,
            Target::Written(index) => &self.written[index],
        }
    }

    /// What names `target` in a later command, in any working tree.
    fn id_of(&self, target: Target) -> String {
        match target {
            Target::Learned(index) => self.learned[index].entry.short_id(),
            Target::Written(index) => {
                LastingIds::among(&self.written).of(&self.written[index]).as_str().to_owned()
            }
        }
    }
}

fn is_same(title: &str, other: &str) -> bool {
    !title.is_empty() && text::spaced_words(title) == text::spaced_words(other)
}

/// Whether the message of `lesson` is from before the day on which a pass last heard `rule`.
fn is_older(lesson: &Lesson, rule: &Entry) -> bool {
    lesson.message.day().zip(rule.day()).is_some_and(|(said, told)| said < told)
}
