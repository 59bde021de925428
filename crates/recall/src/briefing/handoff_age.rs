//! Says how old the handoff is, what git has seen since, and what was closed elsewhere meanwhile.

use memkit_core::{Entry, EntryId, Env, Extent, Kind, SourceId, paths, text};
use memkit_pack::Project;
use memkit_pack::git_progress::{Earlier, Fate, Position, Progress};
use memkit_pack::handoff::Handoff;
use memkit_store::state::closes::{Close, Closes};
use memkit_store::state::git_progress::{cached_progress, fresh_progress};
use memkit_store::{OtherHandoff, Store, other_handoffs};

use crate::render::Topic;

const OTHERS: &str = "Other sessions closed on other branches, at the same time or later:";

/// When git may be run.
#[derive(Clone, Copy, PartialEq)]
pub enum AskGit {
    IfHeadMoved,
    Always,
}

pub(crate) fn age_line(store: &Store, handoff: &Handoff) -> Option<String> {
    if handoff.is_blank() {
        return None;
    }
    let day = handoff.written()?;
    let age = match (store.env.today() - day).num_days() {
        ..=0 => "today".to_owned(),
        days => format!("{} ago", text::count(days as usize, "day")),
    };
    Some(match &handoff.other_branch {
        None => format!("The handoff ({}) was written {age}, on {day}.", handoff.shown),
        Some(branch) => format!(
            "This branch has no handoff. The one below is the user's latest, written on the \
            branch {branch} {age}, on {day}; it may be about other work."
        ),
    })
}

/// What git has seen since `handoff` was written, if anything: `2 new commits, …; …`.
pub fn since_handoff(
    env: &Env,
    project: &Project,
    handoff: &Handoff,
    ask: AskGit,
) -> Option<String> {
    if handoff.is_blank() {
        return None;
    }
    let (pack, checkout) = (project.pack_or_default(), project.checkout.as_ref()?);
    let now = Position::of(checkout)?;
    let earlier = match Closes::load(env, project).of(handoff) {
        Some(close) => at_close(close),
        None => {
            let branch = handoff.branch(pack);
            Earlier { time: handoff.written_at()?, branch, position: None }
        }
    };
    let progress = match ask {
        AskGit::Always => fresh_progress(pack, checkout, &earlier, &now),
        AskGit::IfHeadMoved => earlier
            .progress_without_git(&now)
            .unwrap_or_else(|| cached_progress(env, pack, checkout, &earlier, &now)),
    };
    let parts: Vec<String> = changes(&earlier, &now, &progress).into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join("; "))
}

fn at_close(close: &Close) -> Earlier {
    let branch = close.branch().map(str::to_owned);
    Earlier { time: close.time, branch, position: close.position.clone() }
}

fn changes(earlier: &Earlier, now: &Position, progress: &Progress) -> [Option<String>; 3] {
    let commits = text::count(progress.commits, "new commit");
    let commits = progress.latest.as_ref().map(|latest| match progress.commits {
        1 => format!("{commits}, \"{latest}\""),
        _ => format!("{commits}, the last \"{latest}\""),
    });
    let Some(branch) = &earlier.branch else { return [commits, None, None] };

    let current = now.branch.as_deref().unwrap_or("a commit on no branch");
    let switch = (current != branch).then(|| format!("{current} is checked out, not {branch}"));
    [fate(earlier, now, progress), switch, commits]
}

fn fate(earlier: &Earlier, now: &Position, progress: &Progress) -> Option<String> {
    let branch = earlier.branch.as_ref()?;
    let main = now.main.as_ref().map_or("", |main| &main.name);
    Some(match progress.fate? {
        Fate::Merged => format!("{branch} has been merged into {main}"),
        Fate::Squashed => format!("{branch} has been merged into {main}, squashed or rebased"),
        Fate::Contained => format!("{main} has all the commits of {branch}"),
        Fate::Deleted => format!("{branch} is gone, and may or may not have been merged"),
        Fate::MaybeMerged => {
            format!("{main} has moved, and `memkit wake` tells whether {branch} was merged")
        }
    })
}

/// What has become of the branch of another session's `close`, if the main branch has moved.
fn fate_after(store: &Store, close: &Close) -> Option<String> {
    let (pack, checkout) = (store.project.pack_or_default(), store.project.checkout.as_ref()?);
    let (earlier, now) = (at_close(close), Position::of(checkout)?);
    if earlier.position.as_ref()?.main == now.main {
        return None;
    }
    fate(&earlier, &now, &cached_progress(store.env, pack, checkout, &earlier, &now))
}

/// A topic for each handoff that another session has left on another branch.
pub(crate) fn of_other_branches(store: &Store, own: Option<&Handoff>) -> Vec<Topic> {
    let closes = Closes::load(store.env, store.project);
    let mut topics = Vec::new();
    for other in other_handoffs(store.env, store.project, &closes, own) {
        let OtherHandoff { handoff, close, .. } = &other;
        let mut id = EntryId::new(paths::slashed(&handoff.path), Extent::line(handoff.line));
        if store.project.pack_or_default().is_private(&handoff.path) {
            id.source = SourceId::Private;
        }
        let mut body = format!("On {}", other.in_one_line());
        body.extend(fate_after(store, close).map(|fate| format!("\nSince then, {fate}.")));
        topics
            .push(Topic::lines(OTHERS, Entry { id, kind: Kind::Diary, body, ..Entry::default() }));
    }
    topics
}
