//! What a pass has done, for the user and for `learn --json`.

use memkit_core::{Hint, Message, ToMessage, message, text};
use serde::Serialize;

#[derive(Debug, Default, Serialize)]
pub struct Outcome {
    /// How many messages were read, and how many are still unread.
    pub read: usize,
    pub left: usize,
    pub changes: Vec<Change>,
    /// How many notes were told when they apply.
    pub tended: usize,
    /// Why items of the answer were dropped.
    pub dropped: Vec<String>,
    /// Whether an item was dropped for a mistake that its model could mend.
    #[serde(skip)]
    pub(super) has_mistakes: bool,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub kind: ChangeKind,
    /// The note's short id.
    pub id: String,
    pub title: String,
    /// What a yes would do to a note that a person wrote, or nothing.
    pub effect: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Learned,
    ToldAgain,
    /// Told again, and with another title or as a standing rule.
    Widened,
    Retired,
    NeedsYes,
}

impl Outcome {
    /// What `undo` calls the pass.
    pub(super) fn summary(&self) -> String {
        match &self.changes[..] {
            [] => format!("tended {}", text::count(self.tended, "note")),
            [only] => only.title.clone(),
            changes => text::count(changes.len(), "note"),
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        self.read += other.read;
        self.left += other.left;
        self.changes.extend(other.changes);
        self.tended += other.tended;
        self.dropped.extend(other.dropped);
    }
}

impl ToMessage for Outcome {
    fn to_message(&self) -> Message {
        let mut reply = Message::default();
        for Change { kind, id, title, effect } in &self.changes {
            let effect = if effect.is_empty() { String::new() } else { format!(" ({effect})") };
            reply.push(match kind {
                ChangeKind::Learned => message!("Learned: {title} [{id}]\n"),
                ChangeKind::ToldAgain | ChangeKind::Widened => {
                    message!("Told again: {title} [{id}]\n")
                }
                ChangeKind::Retired => message!("Retired: {title} [{id}]\n"),
                ChangeKind::NeedsYes => message!(
                    "Waits for the user's yes: {title} [{id}]{effect}; {} gives it\n",
                    Hint::Run(format!("edit {id} --accept"))
                ),
            });
        }
        reply.push(format!("Read {}", text::count(self.read, "message")));
        if self.tended > 0 {
            reply.push(format!(", and tended {}", text::count(self.tended, "note")));
        }
        reply.push(".".to_owned());
        if !self.changes.is_empty() {
            reply.push(message!(" {} drops a note for good.", Hint::run("forget ID")));
        }
        if self.left > 0 {
            reply.push(format!(" Still unread: {}.", text::count(self.left, "message")));
        }
        reply
    }
}
