//! Gathers the topics of a briefing.

use std::path::{Path, PathBuf};

use memkit_core::{Entry, Kind, Problem, Status, paths, text};
use memkit_pack::handoff::Handoff;
use memkit_pack::seed::{Section, SeedFile};
use memkit_pack::{Layout, Part, Project, index, lines};
use memkit_store::Store;

use crate::render::{self, Topic};

const DIARY_ENTRIES: usize = 3;

pub(crate) struct Gathered {
    pub handoff: Option<Handoff>,
    pub topics: Vec<Topic>,
    pub problems: Vec<Problem>,
}

struct Gatherer<'a> {
    store: &'a Store<'a>,
    loaded: &'a [PathBuf],
    topics: Vec<Topic>,
    problems: Vec<Problem>,
}

pub(crate) fn gather(store: &Store, loaded: &[PathBuf]) -> Gathered {
    let mut gatherer = Gatherer { store, loaded, topics: Vec::new(), problems: Vec::new() };
    let handoff = gatherer.reported(Handoff::read(store.project)).flatten();
    gatherer.gather(handoff.as_ref().filter(|handoff| !handoff.is_blank()));
    Gathered { handoff, topics: gatherer.topics, problems: gatherer.problems }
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
        self.topics.extend(diary.map(|entry| Topic::entry("The latest diary entries:", entry)));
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
        let parts: Vec<(Section, &[lines::Line])> = if is_seed {
            seed.sections().map(|one| (one.section, one.lines)).collect()
        } else {
            vec![(Section::Own, &all)]
        };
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
        let (source, superseded) = (pack.shown(&file), self.store.superseded_paths());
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
        self.topics.push(Topic::lines(
            label,
            Entry {
                id: memkit_core::EntryId::new(source, memkit_core::Extent::line(line)),
                kind,
                body,
                ..Entry::default()
            },
        ));
    }

    fn is_loaded(&self, file: &Path) -> bool {
        paths::real(file).is_some_and(|real| self.loaded.contains(&real))
    }

    fn reported<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.problems.push(problem)).ok()
    }
}
