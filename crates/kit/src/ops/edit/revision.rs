//! A [`Revision`]: what is to change in an entry, and the entry that comes of it.

use std::path::PathBuf;

use anyhow::{Context, Error, Result, bail};
use chrono::NaiveDate;
use memkit_core::private;
use memkit_core::{
    Check, Entry, Fault, Hint, Kind, ListKey, When, placeholder, secrets, text, usage,
};
use memkit_pack::Audience;
use memkit_pack::syntax::checks;
use memkit_rank::apart;

use super::words::{Shape, Words};
use crate::kit::Kit;
use crate::ops::due;

/// The changes to an entry. `None` leaves a field as it is, and an empty text removes it.
#[derive(Clone, Default, PartialEq)]
pub struct Revision {
    pub words: Words,
    /// Cues, keywords, paths, commands and checks.
    pub added: When,
    pub dropped: When,
    /// Checks to take off, each by its number or as it is written.
    pub dropped_checks: Vec<String>,
    /// Whether to take off all the checks that the entry has.
    pub drops_checks: bool,
    pub guard: Option<String>,
    pub always: Option<bool>,
    pub due: Option<String>,
    pub expires: Option<String>,
    pub owner: Option<String>,
    /// Prompts that brought it up wrongly.
    pub not_for: Vec<String>,
    /// Whether to clear the entry's existing `not_for` list.
    pub drops_not_for: bool,
    pub audience: Option<Audience>,
}

impl Revision {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Returns `old` with the changes. `hint` is its summary, with what the index says of it.
    pub(super) fn applied(
        &self,
        kit: &Kit,
        old: &Entry,
        shape: Shape,
        hint: &str,
    ) -> Result<Entry> {
        self.check_kind(old)?;
        let mut new = self.words.applied(kit.input, old, shape)?;
        self.drop_checks(&mut new)?;
        self.change_lists(kit, &mut new)?;

        if let Some(guard) = &self.guard {
            let word = Some(guard).filter(|word| !is_off(word));
            new.when.guard = word.map(|word| word.parse()).transpose().map_err(Error::msg)?;
        }
        new.when.always = self.always.unwrap_or(old.when.always);
        new.when.due = day(kit, "due", self.due.as_deref(), old.when.due)?;
        new.when.expires = day(kit, "expires", self.expires.as_deref(), old.when.expires)?;
        if let Some(owner) = &self.owner {
            new.owner = Some(kit.input.line("the owner", owner)?).filter(|name| !is_off(name));
        }
        if self.drops_not_for {
            new.when[ListKey::NotFor].clear();
        }
        for prompt in &self.not_for {
            placeholder::refuse("the prompt", prompt)?;
            let words =
                distinguishing_words(prompt, &Entry { summary: hint.to_owned(), ..new.clone() })?;
            if !new.when[ListKey::NotFor].contains(&words) {
                new.when[ListKey::NotFor].push(words);
            }
        }
        check_guard(old, &new)?;
        Ok(new)
    }

    fn check_kind(&self, old: &Entry) -> Result<()> {
        let is_set = |value: &Option<String>| value.as_deref().is_some_and(|words| !is_off(words));
        let id = &old.id;
        match old.kind {
            Kind::Diary => usage!(
                "{id} is a diary entry; change it in your editor, with {} and no option",
                Hint::run("edit")
            ),
            Kind::Waiting if self.always == Some(true) || is_set(&self.expires) => {
                usage!(
                    "{id} is an open item, which neither always applies nor expires; use {}",
                    Hint::Option("due")
                )
            }
            _ if old.is_fact() && is_set(&self.due) => {
                usage!(
                    "{id} is a {}, and only an open item comes due; use {}",
                    old.kind,
                    Hint::Option("expires")
                )
            }
            _ => Ok(()),
        }
    }

    fn change_lists(&self, kit: &Kit, new: &mut Entry) -> Result<()> {
        let id = new.id.to_string();
        for (key, dropped) in self.dropped.lists() {
            let (noun, values) = (key.spec().noun, &mut new.when[key]);
            for value in dropped {
                let unwanted = text::one_line(value).to_lowercase();
                let is_unwanted = |value: &String| value.to_lowercase() == unwanted;
                if !values.iter().any(is_unwanted) {
                    let tended = kit.project.pack_or_default().tended_file();
                    let has_value = |file: &PathBuf| {
                        kit.project
                            .site()
                            .unfenced()
                            .text_or_empty(file)
                            .to_lowercase()
                            .contains(&unwanted)
                    };
                    if let Some(file) = tended.filter(has_value).map(|file| kit.shown(&file)) {
                        bail!("a learning pass gave that {noun}; take it out of {file}");
                    }
                    let has = if values.is_empty() { "none".to_owned() } else { values.join("; ") };
                    bail!("{id} has no {noun} `{value}`, so nothing was written; it has: {has}");
                }
                values.retain(|value| !is_unwanted(value));
            }
        }

        let added = kit.input.when(&self.added)?;
        // A check that is given again with another guard takes the place of the old one.
        let is_replaced =
            |old: &Check| added.checks.iter().any(|it| it.has_steps_of(old) && it != old);
        new.when.checks.retain(|old| !is_replaced(old));
        new.when.merge(added);
        Ok(())
    }

    fn drop_checks(&self, new: &mut Entry) -> Result<()> {
        let had = new.when.checks.clone();
        for named in &self.dropped_checks {
            let given = checks::read(named);
            let is_named = |&(check, number): &(&Check, usize)| {
                named.trim().parse() == Ok(number)
                    || given.iter().any(|it| it.has_steps_of(check))
                    || check.to_string() == named.trim()
            };
            let unwanted = Vec::from_iter(had.iter().zip(1..).filter(is_named).map(|it| it.0));
            if unwanted.is_empty() {
                let all =
                    had.iter().zip(1..).map(|(check, number)| format!("\n  {number}: {check}"));
                let has = if had.is_empty() { " none".to_owned() } else { all.collect() };
                bail!("{} has no check `{named}`, so nothing was written; it has:{has}", new.id);
            }
            new.when.checks.retain(|check| !unwanted.contains(&check));
        }
        if self.drops_checks {
            new.when.checks.clear();
        }
        Ok(())
    }
}

/// Fails if the change leaves a guard with nothing to match.
pub(super) fn check_guard(old: &Entry, new: &Entry) -> Result<()> {
    let Some(Fault { remedy, .. }) = new.when.idle_guard() else { return Ok(()) };
    if old.when.idle_guard().is_none() || old.when.guard != new.when.guard {
        usage!("the guard would have no path or command; {remedy}, or take it off with --no-guard");
    }
    Ok(())
}

fn is_off(words: &str) -> bool {
    ["", "none", "never"].contains(&words.trim().to_lowercase().as_str())
}

fn day(
    kit: &Kit,
    option: &'static str,
    words: Option<&str>,
    old: Option<NaiveDate>,
) -> Result<Option<NaiveDate>> {
    match words {
        None => Ok(old),
        Some(words) if is_off(words) => Ok(None),
        Some(words) => due::day(option, words, kit.env.now).map(Some),
    }
}

fn distinguishing_words(prompt: &str, entry: &Entry) -> Result<String> {
    let mut prompt = private::without_parts(prompt);
    for secret in secrets::find(&prompt).into_iter().rev() {
        prompt.replace_range(secret.range, " ");
    }
    apart::words(&prompt, &entry.all_words()).with_context(|| {
        format!(
            "{} has every telling word of that prompt, so nothing sets it apart; give the whole \
            prompt, or take off the cue or the keyword that brings it",
            entry.id
        )
    })
}
