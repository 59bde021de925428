//! Plays labelled prompts and turns to [`decide`], as an agent would to the hook.

use memkit_agent::{Agent, Event, EventKind, StartCause};
use memkit_core::Kind;
use memkit_store::Store;
use memkit_store::state::session::Session;

use super::label::Label;
use super::report::{Played, Report};
use crate::decide::decide;
use crate::exchange::Exchange;
use crate::transcript::facts::TranscriptFacts;

/// One session, played from its start.
struct Player<'a> {
    store: &'a Store<'a>,
    agent: &'a dyn Agent,
    session: Session,
    /// The notes that the session has been shown.
    seen: Vec<String>,
    /// How many characters the hook has added since the last turn ended.
    added: usize,
    calls: usize,
}

pub fn run(store: &Store, agent: &dyn Agent, labels: &[Label]) -> Report {
    let mut report = Report::default();
    let is_same_session =
        |label: &Label, next: &Label| label.session.is_some() && label.session == next.session;

    for turns in labels.chunk_by(is_same_session) {
        let session = Session::default();
        let mut player = Player { store, agent, session, seen: Vec::new(), added: 0, calls: 0 };
        if turns[0].session.is_some() {
            player.send(EventKind::Start(StartCause::Startup));
        }
        for label in turns {
            report.add(label, player.play(label));
        }
    }
    report
}

impl Player<'_> {
    fn play(&mut self, label: &Label) -> Played {
        let on_prompt = self.send(EventKind::Prompt(label.prompt.clone()));

        for call in &label.calls {
            self.calls += 1;
            let call = call.with_id(self.calls.to_string());
            self.send(EventKind::BeforeTool(call));
        }
        Played { on_prompt, seen: self.seen.clone(), added: std::mem::take(&mut self.added) }
    }

    /// Plays one event, and returns the notes shown, by their paths from the notes folder.
    fn send(&mut self, kind: EventKind) -> Vec<String> {
        let event = &Event::new(kind, self.store.project.root.clone());
        let (session, facts) = (std::mem::take(&mut self.session), TranscriptFacts::default());
        let decision = decide(Exchange::new(self.store, session, self.agent, event, &facts));
        let answer = &decision.answer;
        let reason = answer.verdict.as_ref().map(|verdict| verdict.reason().to_owned());
        for text in [decision.context(), reason].into_iter().flatten() {
            self.added += text.chars().count();
        }

        let project = self.store.project;
        let notes = project.pack_or_default().notes.as_ref();
        let folder = notes.map(|notes| project.site().shown(notes) + "/").unwrap_or_default();
        let shown: Vec<String> = answer
            .shown()
            .map(|pick| &pick.entry)
            .filter(|entry| !matches!(entry.kind, Kind::Observation | Kind::Conversation))
            .map(|entry| entry.id.path.strip_prefix(&folder).unwrap_or(&entry.id.path).to_owned())
            .collect();

        self.seen.extend_from_slice(&shown);
        self.session = decision.session;
        shown
    }
}
