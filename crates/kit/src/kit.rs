//! The [`Kit`]: what every operation is given besides its request.

use std::path::{Path, PathBuf};

use anyhow::Result;
use memkit_agent::Agent;
use memkit_agent::wiring::{InstallScope, Wiring};
use memkit_core::{Entry, Env, Hint, SourceId, fail, private};
use memkit_pack::catalog::{Catalog, Wanted};
use memkit_pack::edits::{self, Appended, Conventions, NewEntry};
use memkit_pack::format::{self, Item, note};
use memkit_pack::scan::Scan;
use memkit_pack::transaction::{
    self, Applied, Change, CommitError, Journal, Mandate, Plan, Reach, Transaction, Writer,
};
use memkit_pack::{Audience, Pack, Part, Project, Slot, branch_copies};
use memkit_store::state::traces;
use serde_json::{Value, json};

use crate::gate::{self, Actor};
use crate::input::Input;
use crate::reports::moves;
use crate::templates;

#[derive(Clone, Copy)]
pub struct Kit<'a> {
    pub env: &'a Env,
    pub project: &'a Project,
    pub agent: &'a dyn Agent,
    pub actor: Actor,
    pub input: Input,
    /// Who new entries are for.
    pub audience: Audience,
    /// Receives warnings that don't stop the command.
    pub warn: &'a dyn Fn(&str),
}

impl Kit<'_> {
    /// Runs an operation, and writes its changes.
    pub fn apply<T>(
        &self,
        operation: impl Fn(&Kit, &mut Transaction) -> Result<T>,
    ) -> Result<Applied<T>> {
        let writer = self.writer(Mandate::Memory)?;
        let mended = writer.has_recovered.then(|| self.project.reloaded(self.env));
        let kit = Kit { project: mended.as_ref().unwrap_or(self.project), ..*self };
        let pack = kit.project.pack_or_default();
        let applied =
            writer.apply(pack, self.env.now, |transaction| kit.run(&operation, transaction))?;
        if !applied.changes.is_empty() {
            kit.finish_writing(&applied.changes);
        }
        Ok(applied)
    }

    /// The same kit, for writing entries that are meant for `audience`.
    pub fn for_audience(&self, audience: Audience) -> Self {
        Self { audience, ..*self }
    }

    /// The same kit, for setting up or checking `agent`.
    pub fn for_agent(&self, agent: &'static dyn Agent) -> Self {
        Self { agent, ..*self }
    }

    /// Runs an operation, and returns its outcome and what it would change.
    pub fn preview<T>(
        &self,
        operation: impl Fn(&Kit, &mut Transaction) -> Result<T>,
    ) -> Result<(T, Plan)> {
        let pack = self.project.pack_or_default();
        transaction::preview(pack, self.env.now, |transaction| self.run(&operation, transaction))
    }

    /// Writes what [`Self::preview`] gave.
    pub fn commit(&self, plan: &Plan) -> Result<(), CommitError> {
        let writer = self.writer(Mandate::Memory)?;
        writer.commit(plan)?;
        self.finish_writing(&plan.changes());
        Ok(())
    }

    /// Runs while the writer still holds its locks.
    fn finish_writing(&self, changes: &[Change]) {
        self.claim_own_folder();
        moves::follow(self.env, &self.project.root, changes);
        branch_copies::follow_changes(&self.project.reloaded(self.env), changes);
    }

    pub(crate) fn claim_own_folder(&self) {
        if let Some(own) = &self.project.own_folder {
            own.claim();
        }
        self.project.remember_settings(self.env);
    }

    /// Mends a change that was cut short, and returns whether that took it back.
    pub fn roll_back_unfinished(&self, mandate: Mandate) -> Result<bool> {
        if !self.journal().has_pending() {
            return Ok(false);
        }
        Ok(self.writer(mandate)?.has_rolled_back)
    }

    /// A warning, if a change was cut short and its files may be half old and half new.
    pub fn unfinished(&self) -> Option<String> {
        let operation = transaction::unfinished(self.project.pack_or_default(), &self.journal())?;
        let (description, memkit) = (&operation.description, self.project.level().program());
        if let Some(files) = self.reach(Mandate::Memory).exceeded_by(&operation) {
            return Some(format!(
                "a change was cut short ({description}); `{memkit} doctor --fix` would mend that, \
                and change {files}"
            ));
        }
        Some(format!(
            "a change was cut short ({description}), so some files may be out of step; the next \
            command that writes mends that, as does `{memkit} doctor --fix`"
        ))
    }

    fn run<T>(
        &self,
        operation: impl Fn(&Kit, &mut Transaction) -> Result<T>,
        transaction: &mut Transaction,
    ) -> Result<T> {
        gate::check_settings(self.project)?;
        let outcome = operation(self, transaction)?;
        if self.input == Input::NotSecret {
            edits::allow_new_secrets(transaction);
        }
        gate::check_changes(self.env, self.project, self.actor, transaction)?;
        Ok(outcome)
    }

    pub(crate) fn reach(&self, mandate: Mandate) -> Reach<'_> {
        Reach { env: self.env, project: self.project, mandate }
    }

    fn writer(&self, mandate: Mandate) -> Result<Writer<'_>> {
        if let Some(own) = &self.project.own_folder {
            own.protect();
        }
        let older =
            memkit_store::older_journal_folder(self.env, self.project).map(Journal::in_folder);
        Writer::open(&self.reach(mandate), self.journal(), older.as_ref(), self.warn)
    }

    pub(crate) fn journal(&self) -> Journal {
        Journal::of_project(self.project, memkit_store::journal_folder(self.env, self.project))
    }

    /// This project's journal, and that of every other.
    pub(crate) fn all_journals(&self) -> Vec<Journal> {
        let own = memkit_store::journal_folder(self.env, self.project);
        let others = traces::journals(self.env).into_iter().filter(|folder| *folder != own);
        [self.journal()].into_iter().chain(others.map(Journal::in_folder)).collect()
    }

    /// The pack for `self.audience`, or an error that says how to start one.
    pub(crate) fn pack(&self) -> Result<&Pack> {
        match self.audience {
            Audience::Shared => self.project.require_pack(),
            Audience::Private => {
                let pack = self.project.pack().map_or_else(|| self.project.require_pack(), Ok)?;
                let Some(private) = pack.private() else {
                    fail!(
                        "the global memory is yours alone already; leave out {}",
                        Hint::Option("private")
                    )
                };
                Ok(private)
            }
        }
    }

    /// The pack's entries and those that hold here from other branches, which may be named too.
    pub(crate) fn entries_with_copies(&self, transaction: &Transaction, wanted: Wanted) -> Catalog {
        transaction.entries_also(self.project.branch_copies().as_slice(), wanted)
    }

    /// Whether a new entry would stand beside `entry`, here or after a merge.
    pub(crate) fn is_sibling(&self, entry: &Entry) -> bool {
        let is_on_a_branch = || branch_copies::Home::of(entry).is_some_and(|home| !home.is_gone);
        entry.id.source == self.source() || self.audience == Audience::Shared && is_on_a_branch()
    }

    /// The source that new notes and items belong to.
    pub(crate) fn source(&self) -> SourceId {
        match self.audience {
            Audience::Shared => SourceId::Project,
            Audience::Private => SourceId::Private,
        }
    }

    /// Whether `entry` is a note with `private: true`, which somebody has written by hand.
    pub(crate) fn is_marked_private(&self, entry: &Entry) -> bool {
        let text = || self.project.site().text_or_empty(&self.project.root.join(&entry.id.path));
        entry.id.is_whole_file() && !private::flagged_lines(&text()).is_empty()
    }

    /// `path` as entries and messages give it.
    pub(crate) fn shown(&self, path: &Path) -> String {
        self.project.site().shown(path)
    }

    /// How the agent is set up for this project, or for the global pack for every project.
    pub fn wiring(&self) -> Wiring {
        let scope = match self.project.tree() {
            None => InstallScope::User,
            Some(root) if self.project.pack_or_default().is_seen_by_git() => {
                InstallScope::Project(root)
            }
            Some(root) => InstallScope::Local(root),
        };
        self.agent.wiring(self.env, scope)
    }

    /// Where the agent's snippet is.
    pub(crate) fn instruction_file(&self) -> PathBuf {
        self.wiring()
            .instructions
            .unwrap_or_else(|| memkit_store::client::snippet_file(self.project))
    }

    /// The template `name`, filled in with `values`, which is an object, and with `today`.
    pub(crate) fn render(&self, name: &str, mut values: Value) -> Result<String> {
        values["today"] = json!(self.env.today());
        templates::render(name, &values)
    }

    /// Renders a template that needs no value but `today`.
    pub(crate) fn template(&self, name: &str) -> Result<String> {
        self.render(name, json!({}))
    }

    /// Adds an entry wherever the layout keeps those of `part`.
    pub(crate) fn append(
        &self,
        transaction: &mut Transaction,
        part: Part,
        new: &NewEntry,
    ) -> Result<Appended> {
        let pack = self.pack()?;
        self.append_to(transaction, &pack.slot(part), self.blank(pack, part)?, new)
    }

    /// Adds a note that is a file of its own, whatever the layout.
    pub(crate) fn append_note(
        &self,
        transaction: &mut Transaction,
        new: &NewEntry,
    ) -> Result<Appended> {
        let index = self.template(templates::INDEX)?;
        self.append_to(transaction, &self.pack()?.slot_for_notes(), index, new)
    }

    fn append_to(
        &self,
        transaction: &mut Transaction,
        slot: &Slot,
        blank: String,
        new: &NewEntry,
    ) -> Result<Appended> {
        let conventions =
            Conventions { blank, reserved: self.taken_names(self.pack()?, &new.entry) };
        edits::append(transaction, slot, new, &conventions)
    }

    /// The names in `pack` that `entry` may not have. A note that is named like a different one of
    /// another branch would hide that here, and conflict with it at the merge.
    pub(crate) fn taken_names(&self, pack: &Pack, entry: &Entry) -> Vec<String> {
        let mut names = reserved_names(pack);
        for copy in Scan::of(self.project.branch_copies().as_slice()).files {
            let (path, text) = (copy.shown(), copy.text_or_empty());
            let is_same =
                |item: &Item| item.entry.body == entry.body && item.entry.when == entry.when;
            if !format::parse(copy.format, &path, &text).items.iter().any(is_same) {
                names.extend(note::stem(&path).split('~').next().map(str::to_lowercase));
            }
        }
        names
    }

    /// What the file that plays `part` starts with, if it has to be created.
    pub(crate) fn blank(&self, pack: &Pack, part: Part) -> Result<String> {
        match pack.layout.file_of(part) {
            None => self.template(templates::INDEX),
            // A seed pack always has its file already.
            Some(_) if pack.layout.has_seed() => Ok(String::new()),
            // The template has a first entry, to be filled in by hand.
            Some(_) if part == Part::Diary => Ok("# Diary\n".into()),
            Some(file) => self.template(&templates::of_layout(&pack.layout, &file.name)),
        }
    }
}

/// An agent would take a note with the name of one of its instruction files for instructions, and
/// we would take one that is named like a file of the layout for that file.
fn reserved_names(pack: &Pack) -> Vec<String> {
    let in_layout = pack.layout.files.iter().map(|file| file.chosen.as_ref().unwrap_or(&file.name));
    let mut names = Vec::from_iter(in_layout.map(|file| note::stem(file).to_lowercase()));
    for agent in memkit_agent::ALL {
        let instructions = agent.instructions();
        let files = instructions.names.iter().copied().chain(instructions.fallback);
        names.extend(files.map(|file| note::stem(file).to_lowercase()));
    }
    names
}
