//! `seed import`: takes back the file that a chat without hooks has updated.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, bail, ensure};
use memkit_core::{hash, secrets, text};
use memkit_pack::draft::Draft;
use memkit_pack::seed::{self, Section, SeedFile};
use memkit_pack::{Archive, lines};

use super::{MOST_LESSONS, limits};
use crate::{Kit, archive, input};

const MARK: &str = "<!-- memkit copy ";
const START_AGAIN: &str =
    "run `memkit prompt paste`, and have the chat make its changes to that copy";

/// The line that tells which version of the file a pasted copy was made from.
pub(crate) fn copy_mark(content: &str) -> String {
    format!("{MARK}{:016x}: keep this line -->", hash(content))
}

/// `reply` is what the chat produced, and `name` the file that it was read from.
pub fn import(kit: &Kit, draft: &mut Draft, name: &str, reply: &str) -> Result<String> {
    let (path, current) = super::open(kit, draft)?;
    let (marks, new): (Vec<&str>, Vec<&str>) =
        unwrapped(reply).lines().partition(|line| line.trim_start().starts_with(MARK));
    let new = input::clean(name, &new.join("\n")).or_else(|error| {
        if secrets::find(&current).is_empty() { Err(error) } else { Ok(new.join("\n")) }
    })?;
    let new = with_secrets_of(&current, &new);
    ensure!(
        seed::is_seed(&new),
        "{name} holds no memory file: it lacks the `##` sections; save the whole file that the chat gave"
    );
    let (before, after) = (SeedFile::new(&current), SeedFile::new(&new));
    // With no mark, a copy is old if it lacks a session, a decision or a flag that the file has.
    let lacks = |section: Section| {
        let titles: HashSet<String> = after
            .items("", section)
            .iter()
            .map(|item| text::spaced_words(&item.entry.body))
            .collect();
        before.items("", section).iter().any(|item| {
            !titles.iter().any(|words| words.contains(&text::spaced_words(&item.entry.body)))
        })
    };
    let is_old = marks.first().map_or_else(
        || [Section::Comp, Section::Decisions, Section::Flags].into_iter().any(lacks),
        |mark| mark.trim() != copy_mark(&current),
    );
    ensure!(
        !is_old,
        "{name} was made from an older copy of {}, so nothing was written; {START_AGAIN}",
        kit.project.shown(&path)
    );
    ensure!(
        before.seed() == after.seed(),
        "{name} alters the seed, so nothing was written; put that section back as it was, and add to it with `memkit seed add`"
    );
    let lessons = after.items("", Section::Lessons).len();
    if lessons > MOST_LESSONS.max(before.items("", Section::Lessons).len()) {
        bail!("{name} has {lessons} lessons, and {MOST_LESSONS} is the most; take some out");
    }
    let kept: HashSet<&str> = new.lines().map(str::trim).collect();
    let dropped: Vec<&str> = current
        .lines()
        .filter(|line| {
            !kept.contains(line.trim()) && !line.trim().is_empty() && !line.starts_with("<!--")
        })
        .collect();
    if !dropped.is_empty() {
        archive::keep(
            kit,
            draft,
            Archive::Handoffs,
            "Lines that an import replaced",
            &dropped.join("\n"),
        )?;
    }
    // The seed keeps its very bytes, whatever the chat did to spaces at the ends of lines.
    let new = after
        .span(Section::Seed)
        .map_or(new.clone(), |span| lines::replace(&new, span, before.body(Section::Seed)));
    let new = limits::hold(kit, draft, new)?;
    draft.write(&path, new)?;
    Ok(format!("Imported into {}.", kit.project.shown(&path)))
}

/// The file within a chat's reply: inside its fence if it has one, otherwise from its title on.
fn unwrapped(reply: &str) -> &str {
    let all = lines::scan(reply);
    let first_section = all.iter().position(|line| line.text.starts_with("## ")).unwrap_or(0);
    let Some((open, mark)) = all[..first_section]
        .iter()
        .rev()
        .find_map(|line| Some((line, lines::fence(line.text.trim())?)))
    else {
        return &reply[all[..first_section]
            .iter()
            .find(|line| line.text.starts_with("# ") || line.text.starts_with(MARK))
            .map_or(0, |line| line.start)..];
    };
    // Fences of the same length may stand inside, so it ends at the first bare one that closes none.
    let mut inside = false;
    let closes = |line: &&lines::Line| {
        let later = all[line.number..].iter().any(|other| {
            other.text.starts_with("## ") && Section::named(other.title()) != Section::Own
        });
        lines::fence(line.text.trim()).is_some_and(|own| {
            own.len() >= mark.len() && !std::mem::replace(&mut inside, false) && {
                inside = own != line.text.trim() || later;
                !inside
            }
        })
    };
    let close = all[open.number..]
        .iter()
        .filter(|line| lines::fence(line.text.trim()).is_some())
        .find(closes);
    &reply[open.end..close.map_or(reply.len(), |line| line.start)]
}

/// `new` with the secrets put back that were masked when `current` was pasted.
fn with_secrets_of(current: &str, new: &str) -> String {
    let originals: HashMap<String, &str> =
        current.lines().map(|line| (secrets::mask(line).into_owned(), line)).collect();
    new.lines().flat_map(|line| [originals.get(line).copied().unwrap_or(line), "\n"]).collect()
}
