//! What only the `seed` layout has: the seed, lessons, the line limits, and a copy back from a chat.

mod answers;
mod import;
mod limits;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use memkit_core::{Entry, Kind, text};
use memkit_pack::draft::Draft;
use memkit_pack::seed::{Section, SeedFile};
use memkit_pack::{Archive, Item, Part, blocks, diary, lines, list};

pub use answers::Answers;
pub(crate) use import::copy_mark;
pub use import::import;
pub(crate) use limits::{MOST_LINES, counted};

use crate::catalog::Located;
use crate::close::Checked;
use crate::{Kit, archive, input};

pub(crate) const MOST_LESSONS: usize = 10;
const LESSON_LINES: usize = 5;
/// Ends the narrative of the session that was closed last. What follows it is this session's.
const CLOSED: &str = "<!-- session closed -->";

/// The seed file's path and drafted text.
fn open(kit: &Kit, draft: &mut Draft) -> Result<(PathBuf, String)> {
    ensure!(
        kit.is_seed(),
        "there is no seed pack in {}; `memkit init --layout seed` starts one",
        kit.project.root.display()
    );
    let path = kit.project.file(Part::Rules);
    let content = draft
        .read(&path)?
        .with_context(|| format!("{} is gone; restore it from git", path.display()))?;
    Ok((path, content))
}

fn dated_item(kit: &Kit, kind: Kind, body: String) -> String {
    list::render(
        &Entry { kind, body, date: Some(kit.env.today().to_string()), ..Entry::default() },
        memkit_pack::format::Weight::Minor,
    )
}

pub(crate) fn refuse_inside_seed(kit: &Kit, found: &Located) -> Result<()> {
    let file = SeedFile::new(&found.text);
    let inside = |memkit_pack::seed::SectionLines { section, lines }| {
        section == Section::Seed && lines.iter().any(|line| line.start == found.item.span.start)
    };
    ensure!(
        !kit.is_seed() || found.item.entry.id.is_whole_file() || !file.sections().any(inside),
        "{} is in the seed, which nothing may change; `memkit seed add` can add a correction",
        found.item.entry.id.to_string()
    );
    Ok(())
}

pub fn add(kit: &Kit, draft: &mut Draft, words: &str) -> Result<String> {
    let (path, content) = open(kit, draft)?;
    let item = dated_item(kit, Kind::Note, input::required("the text", words)?);
    let file = SeedFile::new(&content);
    let at_end = |span: std::ops::Range<usize>| {
        lines::insert(
            &content,
            span.end,
            &item,
            if !file
                .body(Section::Seed)
                .lines()
                .next_back()
                .is_some_and(|last| last.starts_with("- "))
            {
                lines::Gap::Blank
            } else {
                lines::Gap::None
            },
        )
    };
    draft.write(
        &path,
        file.span(Section::Seed).map_or_else(|| file.with_body(Section::Seed, &item), at_end),
    )?;
    Ok("Added to the seed.".into())
}

fn lesson_named<'a>(lessons: &'a [Item], id: &str) -> Result<&'a Item> {
    let entries: Vec<Entry> = lessons.iter().map(|item| item.entry.clone()).collect();
    let line = memkit_core::Selector::new(id)
        .select(
            &entries,
            memkit_core::Sought { noun: "lesson", listing: "memkit list --kind note" },
        )?
        .id
        .line();
    Ok(lessons
        .iter()
        .find(|item| item.entry.id.line() == line)
        .expect("it was selected from these"))
}

pub fn lesson(kit: &Kit, draft: &mut Draft, words: &str, replaces: Option<&str>) -> Result<String> {
    let (path, mut content) = open(kit, draft)?;
    let words = input::required("the lesson", words)?;
    ensure!(
        words.lines().count() <= LESSON_LINES,
        "the lesson has {} lines, and {LESSON_LINES} is the most; shorten it",
        words.lines().count()
    );
    let lessons = SeedFile::new(&content).items(&kit.project.shown(&path), Section::Lessons);
    match replaces.map(|id| lesson_named(&lessons, id)).transpose()? {
        Some(old) => {
            archive::append(kit, draft, Archive::Notes, &content[old.span.clone()])?;
            content = lines::remove(&content, [old.span.clone()]);
        }
        None if lessons.len() >= MOST_LESSONS => bail!(
            "there are {} lessons, and {MOST_LESSONS} is the most; name the one to give up with --replaces",
            lessons.len()
        ),
        None => {}
    }
    draft.write(
        &path,
        SeedFile::new(&content).with_item(
            Section::Lessons,
            None,
            &dated_item(kit, Kind::Note, words),
        ),
    )?;
    Ok(format!(
        "Saved lesson {} of {MOST_LESSONS}.",
        lessons.len() + usize::from(replaces.is_none())
    ))
}

/// Starts a fresh file with the seed and the lessons in `keep`, and archives the old one whole.
pub fn respawn(kit: &Kit, draft: &mut Draft, keep: &[String]) -> Result<String> {
    let (path, content) = open(kit, draft)?;
    let old = SeedFile::new(&content);
    let lessons = old.items(&kit.project.shown(&path), Section::Lessons);
    let mut kept: Vec<&Item> =
        keep.iter().map(|id| lesson_named(&lessons, id)).collect::<Result<_>>()?;
    kept.sort_by_key(|item| item.span.start);
    kept.dedup_by_key(|item| item.span.start);
    let mut fresh = Answers::default().memory_file(kit)?;
    // The title and whatever else stands above the sections says whose file it is.
    let top = |text: &str| {
        SeedFile::new(text).sections().next().map_or(0, |section| section.lines[0].start)
    };
    fresh.replace_range(..top(&fresh), &content[..top(&content)]);
    for lesson in &kept {
        fresh =
            SeedFile::new(&fresh).with_item(Section::Lessons, None, &content[lesson.span.clone()]);
    }
    fresh.truncate(
        SeedFile::new(&fresh)
            .lines(Section::Seed)
            .first()
            .map_or(fresh.len(), |heading| heading.start),
    );
    let seeds = old
        .sections()
        .filter(|section| section.section == Section::Seed)
        .map(|memkit_pack::seed::SectionLines { lines, .. }| {
            &content[lines[0].start..lines[lines.len() - 1].end]
        })
        .collect::<String>();
    let archived = archive::file(kit, draft, &path, &content)?;
    draft.write(&path, fresh + if seeds.is_empty() { "## seed\n" } else { &seeds })?;
    Ok(format!(
        "Respawned with the seed and {}; the old file is {}.",
        text::count(kept.len(), "lesson"),
        kit.project.shown(&archived)
    ))
}

/// The part of a close that rewrites Current State, Full and Comp, and then holds the limits.
pub(crate) fn close(kit: &Kit, draft: &mut Draft, new: &Checked) -> Result<()> {
    let (path, content) = open(kit, draft)?;
    let (file, today) = (SeedFile::new(&content), kit.env.today());
    let labelled = |label: &str, value: &str| {
        format!("- **{label}:** {}\n", lines::escape(value).replace('\n', "\n  "))
    };
    // What the close doesn't rewrite stays: the phase if none is given, and any line of the user's.
    let rewritten =
        [" next ", " last session ", if new.state.is_some() { " phase " } else { " next " }];
    let blocks =
        blocks::split(file.lines(Section::State).get(1..).unwrap_or(&[]), blocks::Holds::Notes);
    let (mut kept, mut is_rewritten) = (String::new(), false);
    for block in blocks {
        // A line with no label of its own goes with the one above.
        if block.text.lines().next().is_some_and(|first| first.contains(':')) {
            is_rewritten =
                rewritten.iter().any(|label| text::spaced_words(&block.text).starts_with(label));
        }
        if !is_rewritten {
            kept += &format!(
                "{}{}\n",
                if block.shape == blocks::Shape::Plain { "- " } else { "" },
                content[block.span].trim_end()
            );
        }
    }
    let state = [
        new.state.as_ref().map(|state| labelled("Phase", state)).unwrap_or_default(),
        kept,
        labelled("Next action", &new.next),
        labelled(&format!("Last session ({today})"), &new.summary),
    ];

    // In a file that was never closed by us, this session's part starts at the first `log`.
    let (full, under) = (file.body(Section::Full), lines::scan(file.body(Section::Full)));
    let first_logged = || {
        under
            .iter()
            .find(|line| lines::is_stamped_heading(line.text))
            .map_or(full.len(), |line| line.start)
    };
    let (previous, current) = full.split_at(
        under
            .iter()
            .rfind(|line| line.text.trim() == CLOSED)
            .map_or_else(first_logged, |line| line.end),
    );
    if lines::has_text(&lines::scan(previous)) {
        let previous = previous.replace(CLOSED, "");
        match lines::is_stamped_heading(previous.trim_start()) {
            true => archive::append(kit, draft, Archive::Diary, previous.trim())?,
            false => archive::keep(kit, draft, Archive::Diary, "Earlier narrative", &previous)?,
        }
    }
    let told = if new.narrative.is_empty() && current.trim().is_empty() {
        &new.summary
    } else {
        &new.narrative
    };
    let full = if told.is_empty() {
        current.to_owned()
    } else {
        diary::add(current.trim_start(), &diary::render(kit.env.now, "", told, 3))
    };

    let comp = file.lines(Section::Comp);
    let at = blocks::split(comp, blocks::Holds::Sessions)
        .first()
        .map(|block| block.span.start)
        .or(lines::end_of(comp));
    let line = dated_item(kit, Kind::Diary, text::one_line(&new.summary));
    let content = at.map_or_else(
        || file.with_body(Section::Comp, &line),
        |at| lines::insert(&content, at, &line, lines::Gap::None),
    );
    let content =
        SeedFile::new(&content).with_body(Section::Full, &format!("{}\n{CLOSED}", full.trim()));
    let content = limits::hold(
        kit,
        draft,
        SeedFile::new(&content).with_body(Section::State, &state.concat()),
    )?;
    draft.write(&path, content)
}
