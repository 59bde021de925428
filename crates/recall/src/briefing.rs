//! `SessionStart`: the handoff, open items, the last diary entries and the index, less whatever the
//! client loads by itself.

use std::path::{Path, PathBuf};

use memkit_core::{Entry, Kind, Problem, Status, hash, paths, text};
use memkit_pack::handoff::Handoff;
use memkit_pack::seed::{Section, SeedFile};
use memkit_pack::{Layout, Part, Project, imports, index, lines};
use memkit_rank::passage::Focus;
use memkit_store::{Session, Store};

use crate::render::{self, Block, Piece};
use crate::{Answer, Outcome, Pick, Reason, recovery};

const BUDGET: usize = 9000;
const DIARY_ENTRIES: usize = 3;
/// Kept back for naming what doesn't fit at all.
const NAMING: usize = 300;

pub struct Start<'a> {
    /// `startup`, `resume`, `fork`, `clear` or `compact`.
    pub source: &'a str,
    /// The folder that the client was launched in.
    pub launch: &'a Path,
    pub session: Option<&'a str>,
    pub transcript: Option<&'a Path>,
}

/// A part of the briefing, under a line that says what it is.
struct Topic {
    label: &'static str,
    entry: Entry,
    is_list: bool,
}

struct Gatherer<'a> {
    store: &'a Store<'a>,
    /// The real paths of what the client loads.
    loaded: Vec<PathBuf>,
    topics: Vec<Topic>,
    problems: Vec<Problem>,
}

/// With no `start`, the whole briefing, whatever a client would load.
pub fn answer(store: &Store, session: &mut Session, start: Option<&Start>) -> Answer {
    let (env, project) = (store.env, store.project);
    let mut gatherer = Gatherer {
        store,
        loaded: start.map(|start| loaded(store, start)).unwrap_or_default(),
        topics: Vec::new(),
        problems: Vec::new(),
    };
    let handoff = gatherer.reported(Handoff::read(project)).flatten();
    session.handoff = session
        .handoff
        .filter(|_| start.is_some_and(|start| start.source == "compact"))
        .or(handoff.as_ref().map(Handoff::digest));
    let handoff = handoff.filter(|handoff| !handoff.is_blank());
    gatherer.gather(handoff.as_ref());
    let profile = gatherer.reported(memkit_store::chain_line(env, project)).flatten();
    let Gatherer { mut topics, problems, .. } = gatherer;
    if !project.exists && topics.is_empty() {
        return Answer { problems, ..Answer::default() };
    }
    let age = handoff.and_then(|handoff| Some((handoff.written(project)?, handoff.source))).map(
        |(day, source)| {
            let age = match (env.today() - day).num_days() {
                ..=0 => "today".to_owned(),
                days => format!("{} ago", text::count(days as usize, "day")),
            };
            format!("The wake-up note ({source}) was written {age}, on {day}.")
        },
    );
    let notices = [
        Some(format!("Today is {}.", env.today().format("%A %Y-%m-%d"))),
        profile.map(|chain| format!("Active profile: {}", text::clip(&chain, 300))),
        age,
    ];

    let (now, context) = (session.prompts, session.contexts.entry(String::new()).or_default());
    let mut block = Block::new(BUDGET);
    notices
        .iter()
        .flatten()
        .filter(|line| context.briefed.insert(hash(line)))
        .for_each(|line| _ = block.line(line));
    topics.retain(|topic| {
        context.briefed.insert(hash(topic.entry.id.path.clone() + topic.entry.text()))
    });
    if let Some((label, entry)) = start
        .filter(|start| project.exists && context.briefed.insert(hash(start.source)))
        .and_then(|start| recovery::unrecorded(store, start))
    {
        topics.insert(0, Topic { label, entry, is_list: true });
    }
    let picks = write(&mut block, topics);
    picks
        .iter()
        .filter(|pick| pick.outcome == Outcome::Shown)
        .for_each(|pick| context.mark_shown(&pick.entry, now));
    Answer { context: block.finish(), picks, problems, ..Answer::default() }
}

fn loaded(store: &Store, start: &Start) -> Vec<PathBuf> {
    let mut loaded = imports::loaded(store.project, start.launch);
    if memkit_store::is_built_in_memory(store.env, store.project) {
        loaded.extend(store.project.index().as_deref().and_then(paths::real));
    }
    loaded
}

/// Writes the topics, sharing the room. Returns the diary entries, which count as shown.
fn write(block: &mut Block, topics: Vec<Topic>) -> Vec<Pick> {
    let pieces: Vec<Piece> = topics
        .iter()
        .map(|topic| {
            if topic.is_list {
                Piece::list(&topic.entry)
            } else {
                Piece::of(
                    &Pick::new(topic.entry.clone(), Reason::Briefing, false),
                    &Focus::default(),
                )
            }
        })
        .collect();
    let labels: usize = topics.iter().map(|topic| topic.label.len() + 1).sum();
    let shares = render::share(
        block.room().saturating_sub(labels + NAMING),
        &pieces.iter().map(Piece::size).collect::<Vec<_>>(),
    );
    let (mut label, mut left_out, mut picks) = ("", Vec::new(), Vec::new());
    for ((topic, piece), limit) in topics.into_iter().zip(pieces).zip(shares) {
        let Some(text) = piece.within(limit, &Focus::default()) else {
            left_out.push(topic.entry.id.to_string());
            continue;
        };
        if std::mem::replace(&mut label, topic.label) != topic.label {
            block.line(label);
        }
        // The rest of a cut entry may still be what a prompt asks for.
        if block.push(&text) && !topic.is_list && limit >= piece.size() {
            picks.push(Pick {
                outcome: Outcome::Shown,
                ..Pick::new(topic.entry, Reason::Briefing, false)
            });
        }
    }
    block.name("Left out for lack of room", &left_out);
    picks
}

impl Gatherer<'_> {
    fn gather(&mut self, handoff: Option<&Handoff>) {
        let (store, project) = (self.store, self.store.project);
        // The files that the client loads, or that are given whole, need no summary.
        let mut covered = Vec::new();
        match project.layout {
            Layout::Five => {
                if let Some(handoff) =
                    handoff.filter(|_| !self.is_loaded(&project.file(Part::Handoff)))
                {
                    self.add(
                        "The wake-up note:",
                        &handoff.source,
                        handoff.line,
                        Kind::Diary,
                        handoff.visible(),
                    );
                }
            }
            _ => {
                for file in project.reading_order() {
                    self.whole_file(&file);
                    covered.push(project.shown(&file));
                }
            }
        }
        covered.extend(
            [Part::Waiting, Part::Diary]
                .map(|part| project.file(part))
                .iter()
                .filter(|file| self.is_loaded(file))
                .map(|file| project.shown(file)),
        );

        let mut open = store.entries(Some(Kind::Waiting));
        open.retain(|item| item.status == Status::Open && !covered.contains(&item.id.path));
        for items in open.chunk_by_mut(|one, other| one.id.path == other.id.path) {
            let first_line = items[0].id.line();
            items.sort_by_key(|item| item.triggers.due.is_none_or(|due| due > store.env.today()));
            let line = |item: &Entry| {
                format!(
                    "- {}{}",
                    text::clip(&text::one_line(&item.body), 400),
                    render::details(item)
                        .iter()
                        .map(|detail| format!(" ({detail})"))
                        .collect::<String>()
                )
            };
            self.add(
                "Open items:",
                &items[0].id.path,
                first_line,
                Kind::Waiting,
                items.iter().map(line).collect::<Vec<_>>().join("\n"),
            );
        }
        let diary = store
            .newest_diary(DIARY_ENTRIES)
            .into_iter()
            .filter(|entry| !covered.contains(&entry.id.path));
        self.topics.extend(diary.map(|entry| Topic {
            label: "The latest diary entries:",
            entry,
            is_list: false,
        }));
        self.index(project, "The index of notes:");
        if !project.global {
            self.index(
                &Project::global(store.env, project.config.clone()),
                "The index of the user's global notes:",
            );
        }
    }

    fn whole_file(&mut self, file: &Path) {
        let project = self.store.project;
        let Some(content) =
            self.reported(project.read(file)).flatten().filter(|_| !self.is_loaded(file))
        else {
            return;
        };
        let (label, source) = ("The memory files, in reading order:", project.shown(file));
        let (all, seed) = (lines::scan(&content), SeedFile::new(&content));
        // Section by section, so that one long log doesn't push out the rest.
        let is_seed =
            matches!(project.layout, Layout::Seed(_)) && file == project.file(Part::Rules);
        let parts: Vec<(Section, &[lines::Line])> =
            if is_seed { seed.sections().collect() } else { vec![(Section::Own, &all)] };
        for (section, lines) in parts.into_iter().filter(|part| lines::has_text(part.1)) {
            let plays = |part: Part| !is_seed && file == project.file(part);
            let kind = match section {
                _ if plays(Part::Decisions) || section == Section::Decisions => Kind::Decision,
                _ if plays(Part::Waiting) || section == Section::Flags => Kind::Waiting,
                _ => Kind::Note,
            };
            // What is over stays out, as it does everywhere else.
            let over: Vec<_> = memkit_pack::list::over(lines, kind);
            let kept: Vec<lines::Line> = lines
                .iter()
                .filter(|line| !over.iter().any(|span| span.contains(&line.start)))
                .copied()
                .collect();
            self.add(label, &source, lines[0].number, kind, lines::visible(&kept));
        }
    }

    fn index(&mut self, pack: &Project, label: &'static str) {
        let Some(file) = pack.index().filter(|file| !self.is_loaded(file)) else { return };
        let (source, superseded) = (pack.shown(&file), self.store.superseded_sources());
        let content = self.reported(pack.read(&file)).flatten().unwrap_or_default();
        let content = index::remove(&source, &content, |note| {
            superseded.iter().any(|gone| gone == note) || self.store.is_archived(note)
        });
        let lines = lines::scan(&content);
        if lines::has_text(&lines) {
            self.add(label, &source, 1, Kind::Note, lines::visible(&lines));
        }
    }

    fn add(&mut self, label: &'static str, source: &str, line: usize, kind: Kind, body: String) {
        self.topics.push(Topic {
            label,
            entry: Entry {
                id: memkit_core::EntryId::new(source, memkit_core::Extent::line(line)),
                kind,
                body,
                ..Entry::default()
            },
            is_list: true,
        });
    }

    fn is_loaded(&self, file: &Path) -> bool {
        paths::real(file).is_some_and(|real| self.loaded.contains(&real))
    }

    fn reported<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }
}
