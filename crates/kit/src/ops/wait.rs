//! `wait`: puts an open item on the waiting list.

use anyhow::Result;
use memkit_core::dates::Relative;
use memkit_core::{Effect, Entry, Hint, Kind, ListKey, Message, Status, When, message, text};
use memkit_pack::catalog::Wanted;
use memkit_pack::edits::{Appended, NewEntry};
use memkit_pack::format::list;
use memkit_pack::transaction::Transaction;
use memkit_pack::{Audience, Part};

use super::{due, fact};
use crate::kit::Kit;

/// An open item as it is asked for.
#[derive(Clone, Debug, Default)]
pub struct NewItem {
    pub text: String,
    /// The paths and commands that bring it up.
    pub when: When,
    /// A date, or words such as "friday".
    pub due: Option<String>,
    pub owner: Option<String>,
}

pub fn wait(kit: &Kit, transaction: &mut Transaction, item: &NewItem) -> Result<Message> {
    let (kit, text) = &fact::routed(kit, &item.text);
    kit.pack()?;
    let entry = checked(kit, &NewItem { text: text.clone(), ..item.clone() })?;
    let list = |path: &str| match kit.audience {
        Audience::Private => format!("your private list, {path}"),
        Audience::Shared => path.to_owned(),
    };
    let mut items = kit.entries_with_copies(transaction, Wanted::Items).entries.into_iter();
    if let Some(old) = items.find(|old| kit.is_sibling(old) && is_same(old, &entry)) {
        return Ok(message!("Already in {}.", list(&old.id.path)));
    }

    let added =
        kit.append(transaction, Part::Waiting, &NewEntry { entry, ..NewEntry::default() })?;
    transaction.describe("wait", &added.entry.body);
    Ok(added_reply(&list(&added.path), &added))
}

/// Says what brings the item up, or what is wrong with a date in its words.
fn added_reply(list: &str, added: &Appended) -> Message {
    let (Entry { body, when, .. }, due) = (&added.entry, Hint::Option("due"));
    if let Some(problem) = added.problems.first() {
        return message!("Added to {list}, but {}: give {}.", problem.message, due);
    }
    if let (None, Some(day)) = (when.due, loose_day(body)) {
        return message!("Added to {list}, but \"{day}\" gives it no date: give {}.", due);
    }

    let condition = when.condition.iter().map(|words| format!("\"{}\"", text::truncate(words, 50)));
    let mut occasions = Vec::from_iter(condition);
    occasions.extend_from_slice(&when[ListKey::Paths]);
    occasions.extend_from_slice(&when[ListKey::Commands]);
    occasions.extend(when.due.map(|due| due.to_string()));
    if occasions.is_empty() {
        message!("Added to {list}.")
    } else {
        message!("Added to {list}; it comes up on {}.", text::truncate(&occasions.join(", "), 120))
    }
}

fn checked(kit: &Kit, item: &NewItem) -> Result<Entry> {
    let words = text::one_line(&kit.input.required("the open item", &item.text)?);
    let mut entry = with_typed_fields(&words).unwrap_or(Entry { body: words, ..Entry::default() });
    entry.kind = Kind::Waiting;
    entry.status = Status::Open;
    entry.date = Some(kit.env.today().to_string());

    entry.when.merge(item.when.clone());
    entry.when = kit.input.when(&entry.when)?;
    if let Some(words) = &item.due {
        entry.when.due = Some(due::day("due", words, kit.env.now)?);
    }
    entry.owner = kit.input.list("the owner", item.owner.as_slice())?.pop().or(entry.owner);
    Ok(entry)
}

/// `Ship it (owner: Kim; due: 2027-01-15)`, typed as the file would have it, is taken as meant.
/// Nothing else is: a status, a date, a guard or a check in the brackets leaves them as text.
fn with_typed_fields(words: &str) -> Option<Entry> {
    let typed = list::read_one(words, Kind::Waiting)?;
    let is_plain = typed.status == Status::Open && typed.date.is_none() && !typed.when.can_stop();
    if !words.ends_with(')') || typed.body == words || !is_plain {
        return None;
    }

    let when = When { condition: None, ..typed.when.triggers() };
    let mut entry = Entry { body: typed.body, owner: typed.owner, when, ..Entry::default() };
    list::drop_implied(&mut entry);
    (!entry.when.is_empty() || entry.owner.is_some()).then_some(entry)
}

/// A day that is named from today, which the file can't read back as a date.
fn loose_day(body: &str) -> Option<String> {
    let body = text::spaced_words(body);
    let words: Vec<&str> = body.split_whitespace().collect();
    let (_, phrase) = Relative::all(&words).find(|(relative, _)| relative.may_be_future())?;
    Some(phrase.join(" "))
}

/// Whether `old` is open, and is the same item as `new`.
fn is_same(old: &Entry, new: &Entry) -> bool {
    let (had, asked) = (&old.when, &new.when);
    let implied = list::read_one(&new.body, Kind::Waiting).unwrap_or_default();
    old.status == Status::Open
        && (&old.body, &old.date) == (&new.body, &new.date)
        && old.owner == new.owner.clone().or(implied.owner)
        && had.due == asked.due.or(implied.when.due)
        && ListKey::all()
            .filter(|key| key.spec().effect == Effect::Triggers)
            .all(|key| had[key] == [&asked[key][..], &implied.when[key]].concat())
}
