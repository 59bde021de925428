//! The [`Entry`]: what every note, item, diary entry, observation and conversation becomes.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt::Display;
use std::str::FromStr;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

use crate::digest::{hash, hash_fields};
use crate::id::{EntryId, SourceId};
use crate::secrets::Allowlist;
use crate::when::{Guard, ListKey, When};
use crate::{reason, short_id, text};

/// The cache serializes this type directly. `--json` has a type of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: EntryId,
    pub kind: Kind,
    pub title: String,
    pub summary: String,
    pub body: String,
    /// `YYYY-MM-DD` where the day is certain, otherwise as written.
    pub date: Option<String>,
    pub status: Status,
    pub when: When,
    pub note_type: Option<NoteType>,
    pub owner: Option<String>,
    /// The successor as written. [`Link::to_successor`](crate::Link::to_successor) reads it.
    pub superseded_by: Option<String>,
    /// For an item, the headings and parent items that it is nested under.
    pub group: String,
    /// How many identical finished items existed when this one was written. Keeps it from being
    /// taken for a copy of them.
    pub repeat: u32,
    /// How often the user has told this rule, or 0. Above 0, the title is the whole rule.
    pub told: u32,
    /// For a note that a learning pass wrote, the message that it quotes, as `show` takes it.
    pub learned_from: Option<String>,
    /// Whether its cues and triggers are not its own, but from the private file of learning passes.
    pub is_tended_by_pass: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[derive(strum::Display, strum::FromRepr, VariantArray)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[repr(u8)]
pub enum Kind {
    #[default]
    Note,
    Decision,
    /// An item on the waiting list.
    Waiting,
    Diary,
    /// A line of a profile.
    Observation,
    Conversation,
}

/// `Open` and `Done` are for items on the waiting list, the rest for everything else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    #[default]
    Final,
    Provisional,
    /// A learned note that is not recalled until the user accepts it.
    #[serde(rename = "needs-yes")]
    #[strum(serialize = "needs-yes")]
    NeedsYes,
    Superseded,
    Open,
    Done,
}

/// A note's `type`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum NoteType {
    /// About the user.
    User,
    /// A rule.
    Feedback,
    Project,
    Reference,
    Decision,
    /// A type that the user made up. It is read, but no command writes one.
    #[strum(default)]
    Other(String),
}

impl NoteType {
    /// The types that commands write.
    pub const KNOWN: [&str; 5] = ["user", "feedback", "project", "reference", "decision"];
}

/// Equal for two copies of an entry, wherever they are kept and whether or not they are obsolete.
///
/// Two notes are copies if they have one title and one text. Two items must also agree in their
/// group and their fields: those are what a merge leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fingerprint(u64);

/// Changes with any edit to an entry, but not when it moves within its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version(u64);

impl Entry {
    pub fn day(&self) -> Option<NaiveDate> {
        self.date.as_deref()?.parse().ok()
    }

    pub fn is_private(&self) -> bool {
        self.id.source == SourceId::Private
    }

    pub fn is_fact(&self) -> bool {
        matches!(self.kind, Kind::Note | Kind::Decision)
    }

    /// Whether the entry has cues or a trigger. Otherwise only its text can bring it up.
    pub fn has_cues_or_triggers(&self) -> bool {
        !self.when[ListKey::Cues].is_empty() || self.when.has_triggers()
    }

    /// Whether cues would help: the entry has none, and is not a standing rule.
    pub fn wants_cues(&self) -> bool {
        self.when[ListKey::Cues].is_empty() && !self.when.always
    }

    /// Whether the entry is a finished item or a superseded fact.
    pub fn is_obsolete(&self) -> bool {
        matches!(self.status, Status::Done | Status::Superseded)
    }

    /// Whether the entry is neither obsolete nor waiting for the user's yes.
    pub fn is_in_force(&self) -> bool {
        !self.is_obsolete() && self.status != Status::NeedsYes
    }

    /// A few characters that name a note in any command. An item has none that a command takes.
    pub fn short_id(&self) -> String {
        short_id::of(&self.id)
    }

    /// Whether a learning pass wrote it. A shared file can't claim that, since a clone may have
    /// written it.
    pub fn is_learned(&self) -> bool {
        self.learned_from.is_some() && self.is_private()
    }

    /// Whether this is a rule that the user has told, whose title says all of it.
    pub fn is_told(&self) -> bool {
        self.told > 0
    }

    /// Whether this is a told rule that may have been meant for that one time only.
    pub fn is_said_once(&self) -> bool {
        self.is_told() && self.status == Status::Provisional
    }

    pub fn is_expired(&self, today: NaiveDate) -> bool {
        self.when.expires.is_some_and(|last| last < today)
    }

    /// The body, or failing that the summary or the title.
    pub fn text(&self) -> &str {
        [&self.body, &self.summary].into_iter().find(|text| !text.is_empty()).unwrap_or(&self.title)
    }

    /// All the searchable text: title, summary, body, cues and keywords.
    pub fn all_words(&self) -> String {
        let Self { title, summary, body, when, .. } = self;
        let parts = [title, summary, body]
            .into_iter()
            .chain(&when[ListKey::Cues])
            .chain(&when[ListKey::Keywords]);
        parts.map(String::as_str).collect::<Vec<_>>().join("\n")
    }

    /// Whether this is a list item, which a merge can duplicate. Equal diary entries are not
    /// copies.
    pub fn is_list_item(&self) -> bool {
        !self.id.is_whole_file() && self.kind != Kind::Diary
    }

    /// Sorts `entries` by source, path and line. Of an item that a merge has left twice, the first
    /// is kept.
    pub fn sort_and_dedup(entries: &mut Vec<Self>) {
        entries.sort_by(|one, other| one.id.cmp(&other.id));
        let mut seen = HashSet::new();
        entries.retain(|entry| {
            !entry.is_list_item() || seen.insert((entry.id.path.clone(), entry.fingerprint()))
        });
    }

    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint_under(&self.group)
    }

    /// The fingerprint that the entry would have in another `group`.
    pub fn fingerprint_under(&self, group: &str) -> Fingerprint {
        let Self { date, owner, when, repeat, .. } = self;
        let fields = || (text::one_line(group), date, owner, self.own_when().triggers(), repeat);
        let mut digest = match self.kind {
            Kind::Observation | Kind::Conversation => 0,
            _ if self.id.is_whole_file() => hash(text::spaced_words(&self.title).trim()),
            Kind::Waiting => hash_fields((fields(), &when[ListKey::Cues])),
            // `cue` adds to a fact in place, and it is the same fact afterwards.
            Kind::Note | Kind::Decision | Kind::Diary => hash_fields(fields()),
        };
        for word in self.text().split_whitespace() {
            digest = digest.rotate_left(5).wrapping_mul(3) ^ hash(word);
        }
        Fingerprint(digest)
    }

    /// A digest of an item's words, date and owner. Unlike a fingerprint, it is the same in every
    /// release, and whether or not the item is done.
    pub fn lasting_digest(&self) -> u64 {
        let [date, owner] = [&self.date, &self.owner].map(|field| field.as_deref().unwrap_or(""));
        hash(format!("{}\n{date}\n{owner}", text::spaced_words(self.text())))
    }

    /// The entry's text, up to its reason.
    pub fn claim(&self) -> &str {
        reason::claim(self.text())
    }

    pub fn version(&self) -> Version {
        let Self { title, summary, body, date, status, .. } = self;
        let when = self.own_when();
        // A note that the user has just kept away from a prompt must not count as news.
        let applies = (&when[ListKey::Cues], when.triggers());
        Version(hash_fields((title, summary, body, date, status, applies)))
    }

    /// Its own cues and triggers. It is the same entry once a pass has tended it.
    fn own_when(&self) -> Cow<'_, When> {
        if self.is_tended_by_pass { Cow::Owned(When::default()) } else { Cow::Borrowed(&self.when) }
    }

    /// Masks the secrets in every field, except those on the `allowlist` of the entry's file.
    pub fn mask_secrets(&mut self, allowlist: &Allowlist) {
        for key in ListKey::all() {
            let mask =
                if key.spec().is_pattern { Allowlist::mask_pattern } else { Allowlist::mask };
            for value in &mut self.when[key] {
                if let Cow::Owned(masked) = mask(allowlist, value) {
                    *value = masked;
                }
            }
        }
        for check in &mut self.when.checks {
            check.mask_secrets(allowlist);
        }
        let always = [&mut self.title, &mut self.summary, &mut self.body, &mut self.group];
        let optional =
            [&mut self.when.condition, &mut self.owner, &mut self.date, &mut self.superseded_by];
        for text in always.into_iter().chain(optional.into_iter().flatten()) {
            if let Cow::Owned(masked) = allowlist.mask(text) {
                *text = masked;
            }
        }
    }
}

impl Kind {
    pub fn obsolete_status(self) -> Status {
        if self == Self::Waiting { Status::Done } else { Status::Superseded }
    }
}

impl Fingerprint {
    pub fn digest(self) -> u64 {
        self.0
    }
}

impl FromStr for Kind {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        variant_named(word)
    }
}

impl FromStr for Guard {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        variant_named(word)
    }
}

/// The variant that `word` names in any letter case, or an error that lists them all.
fn variant_named<T: VariantArray + Display + Copy>(word: &str) -> Result<T, String> {
    let names: Vec<String> = T::VARIANTS.iter().map(T::to_string).collect();
    let wanted = word.trim().to_lowercase();
    match names.iter().position(|name| *name == wanted) {
        Some(index) => Ok(T::VARIANTS[index]),
        None => Err(format!("`{word}` is not one of: {}", names.join(", "))),
    }
}
