//! Everything that the hook does about an event: find the project, decide, and remember.

use std::path::PathBuf;
use std::time::Duration;

use memkit_agent::{Agent, Event, EventKind, Phase, Reply, Verdict};
use memkit_core::config::Author;
use memkit_core::{Env, Problem, hash, text};
use memkit_pack::{Project, RelatedFolder, branch_copies};
use memkit_store::state::activity::{self, Activity};
use memkit_store::state::session::{self, SessionFile};
use memkit_store::state::{LAST_RECALL, TENDING_SUGGESTED, hooked};
use memkit_store::{Conversations, IndexBudget, Scope, Store};

use crate::answer::Answer;
use crate::decide::{Decision, decide};
use crate::exchange::Exchange;
use crate::explain;
use crate::learning::{moments, news};
use crate::pick::Pick;
use crate::reminders::Reminder;
use crate::step;
use crate::transcript::facts::TranscriptFacts;

/// How much unread transcript a session's start may index.
const CATCH_UP_BYTES: u64 = 16 << 20;
/// The user is told of this many unreadable files by name.
const MAX_PROBLEMS_NAMED: usize = 3;
/// How long a session's start may spend on deleting what is old.
const CLEAN_UP_TIME: Duration = Duration::from_millis(60);
/// How long a session's start may spend on asking git where the entries of branch copies are.
const GIT_TIME: Duration = Duration::from_millis(200);
/// The line under a prompt names this many recalled entries.
const MAX_RECALLED_NAMED: usize = 4;
const NOTICE_UNITS: usize = 300;

#[derive(Default)]
pub struct Response {
    pub reply: Reply,
    /// The problems that this session hadn't been told of.
    pub problems: Vec<Problem>,
    /// The root of the project, if a learning pass is due in it. The caller may start that.
    pub learn_in: Option<PathBuf>,
}

/// One event, put to one project.
#[derive(Clone, Copy)]
struct Request<'a> {
    env: &'a Env,
    project: &'a Project,
    agent: &'a dyn Agent,
    event: &'a Event,
}

/// A decision, and the lock on the session that it was made for.
struct LockedDecision {
    decision: Decision,
    file: SessionFile,
}

/// For whom the hook that runs was installed.
#[derive(Clone, Copy, PartialEq)]
pub enum Installed {
    ForThisAgent,
    /// The agent runs another's hooks too. That doesn't mean that the user has set it up.
    ForAnother,
}

pub fn respond(env: &Env, agent: &dyn Agent, event: &Event, installed: Installed) -> Response {
    let Some(project) = find_project(env, event) else { return Response::default() };
    if event.kind == EventKind::End {
        let is_due = moments::is_due_at_end(env, &project, agent, event);
        return Response { learn_in: is_due.then_some(project.root), ..Response::default() };
    }
    if event.kind.is_start() && installed == Installed::ForThisAgent {
        hooked::mark(env, &project.root, agent.id());
    }
    if event.kind.is_start() {
        branch_copies::look_up_in_git(&project, GIT_TIME);
    }
    let request = Request { env, project: &project, agent, event };
    let mut response = respond_in(request);
    for other in other_projects(env, &project, event) {
        if matches!(response.reply.verdict, Some(Verdict::Deny(_))) {
            break;
        }
        add_ruling(Request { project: &other, ..request }, &mut response.reply);
    }
    response
}

/// Adds to `reply` what the request's project has to say by its guards and checks. Nothing is
/// recalled.
fn add_ruling(request: Request, reply: &mut Reply) {
    let mut locked = lock_and_decide(request, request.event.session.as_deref());
    if locked.decision.answer.verdict.is_none() {
        // Its notes aren't delivered, so they must not count as shown.
        let decided = std::mem::replace(&mut locked.decision.session, locked.file.session.clone());
        locked.decision.session.checks = decided.checks;
        locked.decision.session.prompts = decided.prompts;
        locked.decision.answer = Answer::default();
    }
    let decision = save(request, locked);
    let ruling = Reply { verdict: decision.answer.verdict.clone(), ..Reply::default() };
    record(request.env, request.project, request.event, &decision, &ruling);

    if matches!(ruling.verdict, Some(Verdict::Deny(_))) {
        *reply = Reply::default();
    }
    reply.verdict = ruling.verdict.or(reply.verdict.take());
    reply.notices.extend(decision.notices);
}

fn respond_in(request: Request) -> Response {
    let Request { env, project, agent, event } = request;
    if project.config.is_broken(Author::User) {
        return guard_only(request);
    }
    let mut locked = lock_and_decide(request, event.session.as_deref());
    if let Some(id) = &locked.decision.answer.recovery_id
        && !session::claim_recovery(env, id)
    {
        // Another session, starting just now, reports that work instead.
        drop(locked);
        locked = lock_and_decide(request, event.session.as_deref());
    }

    if event.kind.is_start() {
        locked.decision.answer.problems.extend(orphaned_entries(env, project));
        locked.decision.answer.problems.extend(project.sparse_checkout_problem());
    }
    let problems = take_new_problems(&mut locked.decision);
    let decision = save(request, locked);

    let mut reply = reply(request, &decision, &problems);
    reply.news = news::take(env, project, agent, event, &decision);
    record(env, project, event, &decision, &reply);
    if event.kind.is_start() && !decision.is_repeat {
        if decision.reminders.iter().any(|reminder| matches!(reminder, Reminder::TendNotes(_))) {
            _ = TENDING_SUGGESTED.write(env, &project.root, "");
        }
        if let Some(own) = &project.own_folder {
            own.register();
        }
        project.remember_settings(env);
        memkit_store::upgrade_state(env, project);
        memkit_store::clean_up(env, CLEAN_UP_TIME);
        Conversations::with(env, project, IndexBudget::AtMost(CATCH_UP_BYTES), |_| ());
    }
    let is_due = moments::is_due(env, project, agent, event, &decision);
    Response { reply, problems, learn_in: is_due.then(|| project.root.clone()) }
}

/// The answer while the user's settings can't be read. They may turn the hook off in this folder,
/// so nothing is recalled. The guards hold, and the user is told.
fn guard_only(request: Request) -> Response {
    let mut problems = Vec::new();
    let mut reply = Reply::default();
    match request.event.kind {
        EventKind::BeforeTool(_)
        | EventKind::AfterTool(_)
        | EventKind::Delegate(_)
        | EventKind::TurnEnd(_) => add_ruling(request, &mut reply),
        EventKind::Start(_) | EventKind::Prompt(_) => {
            add_ruling(request, &mut Reply::default());
            problems.extend(request.project.config.broken.iter().map(|one| one.problem.clone()));
            reply.notices = problem_notices(&problems);
            reply.notices.push("nothing is recalled until that is mended".into());
        }
        _ => {}
    }
    Response { reply, problems, learn_in: None }
}

/// The private entries that an earlier clone left behind, until this one has some of its own.
fn orphaned_entries(env: &Env, project: &Project) -> Vec<Problem> {
    let has_own = project.pack_or_default().private_in_use().is_some();
    let Some(own) = project.own_folder.as_ref().filter(|_| !has_own) else { return Vec::new() };
    let orphaned = own.related(env).into_iter().filter(RelatedFolder::is_missed);
    orphaned.map(|related| related.problem()).collect()
}

/// The event's project, or the launch folder's if the agent has left it with `cd`. `None` in a
/// folder where the user has turned the hook off.
fn find_project(env: &Env, event: &Event) -> Option<Project> {
    let project = Project::find(env, &event.folder);
    if event.launch == event.folder {
        return (!project.is_off_in(&event.folder)).then_some(project);
    }
    let is_usable = project.pack().is_some() && !project.is_off_in(&event.folder);
    if is_usable && project.config.off.is_empty() {
        return Some(project);
    }
    let launched = Project::find(env, &event.launch);
    (!launched.is_off_in(&event.launch)).then_some(if is_usable { project } else { launched })
}

/// A project's guards hold wherever the agent has gone. So a call is also put to the project that
/// the session was launched in, to that of each file that it changes, and of each that it reads
/// outside.
fn other_projects(env: &Env, current: &Project, event: &Event) -> Vec<Project> {
    let EventKind::BeforeTool(call) = &event.kind else { return Vec::new() };
    let mut folders = vec![event.launch.clone()];
    folders.extend(step::changed_folders(env, event, call));
    folders.extend(step::read_folders(event, call).filter(|it| !it.starts_with(&current.root)));

    let mut others: Vec<Project> = Vec::new();
    for folder in
        folders.iter().filter(|folder| **folder != event.folder && **folder != current.root)
    {
        let project = Project::find(env, folder);
        if project.pack().is_some()
            && !project.is_off_in(folder)
            && others.iter().chain([current]).all(|known| known.root != project.root)
        {
            others.push(project);
        }
    }
    others
}

/// Saves the session. If that fails, as on a full disk, a `once` guard would refuse every retry, so
/// the call is decided again without session state.
fn save(request: Request, LockedDecision { decision, file }: LockedDecision) -> Decision {
    if file.save(&decision.session) || decision.answer.verdict.is_none() {
        return decision;
    }
    lock_and_decide(request, None).decision
}

/// Opens the store and decides. With no `session_id`, no state is loaded or saved.
fn lock_and_decide(request: Request, session_id: Option<&str>) -> LockedDecision {
    let Request { env, project, event, .. } = request;
    let is_tool_call = !matches!(event.kind, EventKind::Start(_) | EventKind::Prompt(_));
    Store::with(env, project, Scope::Live, |store| {
        // With no memory of any kind there is nothing to keep track of.
        let is_idle = is_tool_call && project.pack().is_none() && store.files().is_empty();
        let id = if is_idle { None } else { session_id };
        let mut locked = decide_with_facts(store, request, id);
        if !is_tool_call {
            locked.decision.answer.problems.extend(store.problems());
        }
        locked
    })
}

/// Decides for the session `id`. While the transcript is waited for, that session is unlocked, so
/// that the hooks of parallel calls go on.
fn decide_with_facts(store: &Store, request: Request, id: Option<&str>) -> LockedDecision {
    let Request { agent, event, .. } = request;
    let mut facts = TranscriptFacts::default();

    loop {
        let file = SessionFile::lock(store.env, id);
        facts.read(&file.session, agent, event);
        let decision = decide(Exchange::new(store, file.session.clone(), agent, event, &facts));
        let Some(question) = decision.questions.first() else {
            return LockedDecision { decision, file };
        };
        // One answer may make the other questions pointless. None is asked again once it is
        // answered or has timed out, so this ends.
        facts.wait_for(question, &file.unlock(), agent, event);
    }
}

/// The problems that this session hasn't been told of, which then count as told.
fn take_new_problems(decision: &mut Decision) -> Vec<Problem> {
    let mut problems = std::mem::take(&mut decision.answer.problems);
    problems.retain(|problem| decision.session.reported_problems.insert(hash(problem.to_string())));
    problems
}

fn reply(request: Request, decision: &Decision, problems: &[Problem]) -> Reply {
    let Request { env, project, event, .. } = request;
    let answer = &decision.answer;
    let mut notices = decision.notices.clone();
    notices.extend(decision.rule_news.iter().flat_map(|news| news.take(env, project)));
    let is_briefing = matches!(event.kind, EventKind::Start(_) | EventKind::SubagentStart);
    // A stop has a notice of its own.
    let is_stop = matches!(answer.verdict, Some(Verdict::Deny(_)));
    if project.config.notify && !is_briefing && !is_stop {
        notices.extend(recalled_notice(answer));
    }
    notices.extend(problem_notices(problems));
    Reply {
        context: decision.context(),
        verdict: answer.verdict.clone(),
        notices,
        news: Vec::new(),
    }
}

fn recalled_notice(answer: &Answer) -> Option<String> {
    let names: Vec<String> = answer.shown().take(MAX_RECALLED_NAMED).map(Pick::name).collect();
    if names.is_empty() {
        return None;
    }
    let mut notice = format!("recalled {}", names.join(", "));
    let unnamed = answer.shown().count() - names.len();
    if unnamed > 0 {
        notice += &format!(" and {unnamed} more");
    }
    Some(notice)
}

/// The user hears only of the problems that keep memory from being recalled.
fn problem_notices(problems: &[Problem]) -> Vec<String> {
    let hiding: Vec<&Problem> = problems.iter().filter(|problem| problem.hides_memory).collect();
    let mut notices: Vec<String> = hiding
        .iter()
        .take(MAX_PROBLEMS_NAMED)
        .map(|problem| text::truncate(&problem.to_string(), NOTICE_UNITS))
        .collect();

    let unnamed = hiding.len() - notices.len();
    if unnamed > 0 {
        notices.push(format!("{unnamed} more can't be read: run `memkit doctor`"));
    }
    notices
}

/// Logs for `stats` every prompt, and every other event to which something was added. Keeps the
/// latest recall for `why --last`.
fn record(env: &Env, project: &Project, event: &Event, decision: &Decision, reply: &Reply) {
    if let Some(recall) = explain::record(env, event, &decision.answer) {
        _ = LAST_RECALL.save(env, &project.root, &recall);
    }
    let on = event.kind.phase();
    let mut tokens = reply.context.as_deref().map_or(0, text::tokens);
    if let Some(Verdict::Deny(reason)) = &reply.verdict {
        tokens += text::tokens(reason);
    }
    let is_counted_prompt = on == Phase::Prompt && !decision.is_repeat && project.pack().is_some();
    if tokens == 0 && !is_counted_prompt && decision.stops.is_empty() {
        return;
    }

    let shown = decision.answer.shown().map(|pick| activity::label(&pick.entry)).collect();
    let stops = decision.stops.clone();
    activity::record(env, &project.root, &Activity { day: env.today(), on, tokens, shown, stops });
}
