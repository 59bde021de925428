//! A [`Row`] of "Needs you": like things, said once, that open to a line for each.

use serde::Serialize;

use super::entries::Card;

#[derive(Serialize)]
pub(super) struct Row {
    pub title: String,
    pub tone: Tone,
    /// What there is to decide, or to do.
    pub advice: String,
    /// The command that settles the whole row.
    pub command: Option<String>,
    pub needs: Vec<Need>,
}

/// The most urgent comes first. Each is a class of the style sheet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Tone {
    Urgent,
    Question,
    Warning,
    /// Nobody has to decide it, so it is listed apart and not counted.
    Upkeep,
}

#[derive(Default, Serialize)]
pub(super) struct Need {
    pub subject: String,
    pub detail: String,
    /// The card of its entry.
    pub anchor: Option<usize>,
    /// The user runs one of them.
    pub commands: Vec<String>,
    /// Whether its only command takes the entry away.
    #[serde(skip)]
    pub forgets: bool,
}

impl Row {
    pub(super) fn new(title: &str, tone: Tone, advice: &str, needs: Vec<Need>) -> Self {
        Self { title: title.into(), tone, advice: advice.into(), command: None, needs }
    }
}

impl Need {
    /// Offers the command `name`, if the entry can be changed from here.
    pub(super) fn of(card: &Card, detail: String, name: &str) -> Self {
        let mut need = Self::naming(card, detail);
        if card.is_writable {
            need.commands.push(card.command(name));
            need.forgets = name == "forget";
        } else if let Some(home) = &card.lives {
            need.detail += &format!("; it lives {home}");
        }
        need
    }

    pub(super) fn naming(card: &Card, detail: String) -> Self {
        Self { subject: card.title.clone(), detail, anchor: Some(card.anchor), ..Self::default() }
    }
}
