//! Makes of a tool call the [`Step`] that rules are matched against, by resolving its paths.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use memkit_agent::{Action, Event, TextEdit, ToolCall};
use memkit_core::{Env, SearchedText, disk, hash_fields, limits, paths};
use memkit_pack::Project;
use memkit_rules::shell::{Commands, Writing};
use memkit_rules::{Access, Edit, FilePath, Step, Tool};

use crate::exchange::Exchange;
use crate::shell_files::{Changed, ShellFiles};

/// No system has longer paths.
const MAX_PARTS: usize = 256;
const MAX_PART_BYTES: usize = 1024;
/// Other projects are looked for in this many of the folders that a shell line changes.
const MAX_SHELL_FOLDERS: usize = 50;
/// Of a line that writes one folder or wildcard many times, checks see about this many edits.
const MAX_SHELL_EDITS: usize = 10_000;

/// Makes the steps of one project.
pub(crate) struct StepMaker<'a> {
    env: &'a Env,
    project: &'a Project,
    /// Where the project's root once was, as in a worktree that has been removed.
    former_roots: Vec<PathBuf>,
    resolver: OnceCell<Resolver>,
    /// Whether the files are still as the calls find them.
    is_before_calls: bool,
}

/// Where and when a call is made.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    /// The agent's working folder.
    pub folder: &'a Path,
    pub subagent: Option<&'a str>,
    pub turn: u32,
}

/// What a step is made for. Each takes more work than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Detail {
    Triggers,
    /// Adds the files that a shell line changes.
    PathGuards,
    /// Adds the text of each edit, and the files that a shell line reads.
    Checks,
}

/// The step for a call in the exchange's event.
pub(crate) fn of_call<'s, 'a: 's>(
    exchange: &Exchange<'a>,
    maker: &'s StepMaker,
    call: &'s ToolCall,
    detail: Detail,
) -> Step<'s> {
    let Exchange { event, facts, .. } = *exchange;
    let (folder, subagent) = (event.folder.as_path(), event.subagent.as_deref());
    let origin = Origin { folder, subagent, turn: exchange.session.prompts };
    let mut step = maker.step(call, origin, detail);
    let same_reply = facts.same_reply.iter().filter(|(_, is_same)| **is_same);
    step.same_reply.extend(same_reply.map(|(id, _)| id.as_str()));
    step
}

/// Is the same for a call that the same agent sends again, whatever `description` it then gives.
pub(crate) fn digest(call: &ToolCall, subagent: Option<&str>) -> u64 {
    let input = call.actions.is_empty().then_some(&call.input);
    hash_fields((subagent, &call.tool, &call.actions, input))
}

impl<'a> StepMaker<'a> {
    /// For calls that are about to run.
    pub(crate) fn for_now(env: &'a Env, project: &'a Project) -> Self {
        let (former_roots, resolver) = Default::default();
        Self { env, project, former_roots, resolver, is_before_calls: true }
    }

    /// For calls that have run. What a file or a folder holds now says nothing about them.
    pub(crate) fn for_past(env: &'a Env, project: &'a Project) -> Self {
        Self { is_before_calls: false, ..Self::for_now(env, project) }
    }

    pub(crate) fn with_former_roots(self, former_roots: Vec<PathBuf>) -> Self {
        Self { former_roots, ..self }
    }

    pub(crate) fn step<'s>(
        &'s self,
        call: &'s ToolCall,
        origin: Origin,
        detail: Detail,
    ) -> Step<'s> {
        let mut step = Step::new(&call.id, origin.turn);
        let resolved = |path: &Path| self.resolver().resolve(&absolute(origin.folder, path));
        for action in &call.actions {
            match action {
                Action::Run(line) => step.add_shell_line(line),
                Action::Read(path) => step.files.push((Access::Read, resolved(path))),
                Action::Change { path, edit } => {
                    let file = resolved(path);
                    if detail == Detail::Checks {
                        step.edits.push(self.edit_by_tool(file.clone(), edit));
                    }
                    step.files.push((Access::Change, file));
                }
            }
        }

        let files = shell_files(self.env, origin.folder, call);
        let files = if self.is_before_calls { files } else { files.by_name_only() };
        if detail >= Detail::PathGuards {
            self.add_shell_changes(&mut step, files.clone());
        }
        let locate = move |path: &Path| self.resolver().resolve(&files.absolute(path));
        if detail == Detail::Checks {
            step.digest = digest(call, origin.subagent);
            let mut tool = Tool::new(&call.tool, &call.input);
            tool.is_memkit = call.memkit_tool().is_some();
            step.tool = Some(tool);
            step.read_by_shell = step.shell_reads().map(|(at, path)| (at, locate(path))).collect();
            step.read_file = self.is_before_calls.then(|| Box::new(read_file) as _);
        }
        step.locate = Some(Box::new(locate));
        step
    }

    fn resolver(&self) -> &Resolver {
        self.resolver.get_or_init(|| Resolver::new(self.env, self.project, &self.former_roots))
    }

    fn edit<'s>(&self, file: FilePath) -> Edit<'s> {
        let mut edit = Edit::new(file);
        edit.is_project_work &= !self.project.pack_or_default().holds(&edit.file.real);
        edit
    }

    fn edit_by_tool<'s>(&self, file: FilePath, change: &'s TextEdit) -> Edit<'s> {
        let mut edit = self.edit(file);
        // A deletion comes as a file with no text.
        let content = change.content.as_deref().filter(|content| !content.is_empty());
        edit.is_whole = content.is_some();
        edit.text = content.map(|content| Rc::new(SearchedText::new(content)));
        edit.replacements = change.replacements.iter().map(|it| (&*it.old, &*it.new)).collect();
        edit
    }

    fn edit_by_shell<'s>(&self, file: &FilePath, writing: &Writing) -> Edit<'s> {
        let mut edit = self.edit(file.clone());
        (edit.position, edit.is_whole) = (writing.position, writing.is_whole);
        edit.text = writing.text.clone();
        edit
    }

    /// `rm -rf dist` is no work on the project, and makes no earlier test stale.
    fn discount_ignored(&self, edits: &mut [Edit]) {
        if !self.is_before_calls || edits.iter().all(|edit| !edit.is_project_work) {
            return;
        }
        let files = self.project.ignore_files(self.env);
        let ignored = files.open();
        for edit in edits.iter_mut().filter(|edit| edit.is_project_work) {
            let path = &edit.file.real;
            edit.is_project_work = !ignored.has_file(path) && !ignored.has_folder(path);
        }
    }

    fn add_shell_changes(&self, step: &mut Step, mut files: ShellFiles) {
        let (mut changed, mut removed, mut edits) = (Vec::new(), Vec::new(), Vec::new());
        for (change, writings) in step.shell_changes() {
            let first = changed.len();
            for Changed { path, inside, is_removed } in files.changed_by(change) {
                let resolver = self.resolver();
                let file = resolver.resolve(&path);
                changed.extend(inside.iter().map(|inside| file.join(inside)));
                if is_removed {
                    let roots = resolver.roots.iter().filter(|root| root.starts_with(&path));
                    removed.extend(roots.map(|root| resolver.resolve(root)));
                    removed.push(file.clone());
                }
                changed.push(file);
            }
            let repeats = MAX_SHELL_EDITS / (changed.len() - first).max(1);
            for writing in writings.iter().rev().take(repeats.max(1)) {
                edits.extend(changed[first..].iter().map(|it| self.edit_by_shell(it, writing)));
            }
        }
        self.discount_ignored(&mut edits);
        edits.sort_by_key(|edit| edit.position);
        step.edits.extend(edits);
        (step.changed_by_shell, step.removed_by_shell) = (changed, removed);
    }
}

fn read_file(path: &Path) -> Option<String> {
    Some(disk::decode(&disk::read_bytes(path, limits::PAYLOAD_BYTES).ok()?))
}

/// The folders, as far as they exist, in which `call` changes something.
pub(crate) fn changed_folders(env: &Env, event: &Event, call: &ToolCall) -> Vec<PathBuf> {
    let nearest = |path: PathBuf| path.ancestors().find(|it| it.is_dir()).map(Path::to_owned);
    let files = shell_files(env, &event.folder, call);
    let mut by_shell = BTreeSet::new();
    for commands in call.shell_lines().map(Commands::parse) {
        by_shell.extend(commands.changes().filter_map(|change| nearest(files.target(change))));
    }
    let by_tool = call.changed_files().filter_map(|path| nearest(absolute(&event.folder, path)));
    by_tool.chain(by_shell.into_iter().take(MAX_SHELL_FOLDERS)).collect()
}

/// The folders of the files that a tool reads.
pub(crate) fn read_folders(event: &Event, call: &ToolCall) -> impl Iterator<Item = PathBuf> {
    call.actions.iter().filter_map(|action| match action {
        Action::Read(path) => absolute(&event.folder, path).parent().map(Path::to_owned),
        Action::Run(_) | Action::Change { .. } => None,
    })
}

fn shell_files<'a>(env: &'a Env, folder: &Path, call: &ToolCall) -> ShellFiles<'a> {
    ShellFiles::new(env, absolute(folder, call.shell_folder().unwrap_or(Path::new(""))))
}

/// Gives a path each form that a pattern may have.
struct Resolver {
    /// The project's root in each working tree. They may be nested, so the deepest is first.
    roots: Vec<PathBuf>,
    home: String,
}

impl Resolver {
    fn new(env: &Env, project: &Project, former_roots: &[PathBuf]) -> Self {
        let mut roots = vec![project.working_root(), project.root.clone()];
        roots.extend(project.all_roots().into_iter().flatten());
        roots.extend_from_slice(former_roots);
        roots.sort_by_key(|root| Reverse(root.as_os_str().len()));
        Self { roots, home: paths::slashed(&env.home) }
    }

    fn resolve(&self, named: &Path) -> FilePath {
        let real = paths::real(named).unwrap_or_else(|| named.to_owned());
        let mut relative = Vec::new();
        for path in [named, &real] {
            let mut inside = self.roots.iter().filter_map(|root| path.strip_prefix(root).ok());
            relative.extend(inside.next().map(paths::slashed));
        }
        relative.dedup();
        FilePath { real, relative, absolute: paths::slashed(named), home: self.home.clone() }
    }
}

/// `file` tidied, and without the middle if no file could have so long a path.
pub(crate) fn absolute(folder: &Path, path: &Path) -> PathBuf {
    let file = paths::normalize(&folder.join(path));
    let mut parts = file.iter().filter(|part| part.len() <= MAX_PART_BYTES);
    let last = parts.next_back();
    parts.take(MAX_PARTS - 1).chain(last).collect()
}
