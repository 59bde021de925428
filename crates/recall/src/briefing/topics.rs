//! Gathers the topics of a briefing from the pack's files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use memkit_core::{
    Entry, EntryId, Extent, Kind, Problem, SourceId, Status, limits, paths, secrets, text,
};
use memkit_pack::format::seed::{Section, SeedFile};
use memkit_pack::format::{self, Format, index, list};
use memkit_pack::handoff::Handoff;
use memkit_pack::layout::{AtStart, PackFile};
use memkit_pack::syntax::lines::{self, Line};
use memkit_pack::{Pack, Part};
use memkit_store::Store;

use super::handoff_age;
use crate::render::{self, Topic};

const DIARY_ENTRIES: usize = 3;
/// No briefing has room for more of an index than this, so the rest is only counted.
const INDEX_CHARACTERS: usize = 12_000;
const ITEM_UNITS: usize = 400;

const HANDOFF: &str = "The handoff:";
const WHOLE_FILES: &str = "The memory files, in reading order:";
const OPEN_ITEMS: &str = "Open items:";
const DIARY: &str = "The latest diary entries:";
const INDEX: &str = "The index of notes:";
const BRANCH_INDEX: &str = "Notes that were saved on other branches, and hold here too:";
const PRIVATE_INDEX: &str = "The index of the user's private notes:";
const GLOBAL_INDEX: &str = "The index of the user's global notes:";

#[derive(Default)]
pub(crate) struct Gathered {
    /// The handoff, whether or not it is among the topics.
    pub handoff: Option<Handoff>,
    pub topics: Vec<Topic>,
    pub problems: Vec<Problem>,
    /// A line on the expired notes that the agent has loaded by itself.
    pub expired: Option<String>,
}

struct Gatherer<'a> {
    store: &'a Store<'a>,
    /// The real paths of what the agent has loaded.
    loaded: &'a [PathBuf],
    /// The files that the agent has in full, from us or by itself, spelled as in entry ids.
    covered: Vec<String>,
    gathered: Gathered,
}

/// `loaded` are the real paths of the files that the agent has read by itself.
pub(crate) fn gather(store: &Store, loaded: &[PathBuf]) -> Gathered {
    let mut gatherer =
        Gatherer { store, loaded, covered: Vec::new(), gathered: Gathered::default() };
    let pack = store.project.pack_or_default();

    gatherer.add_start_files(pack);
    let others = handoff_age::of_other_branches(store, gatherer.gathered.handoff.as_ref());
    gatherer.gathered.topics.extend(others);
    gatherer.add_open_items();
    gatherer.add_diary();
    if !pack.keeps_index() {
        gatherer.add_notes_of_team(pack);
    }
    gatherer.add_index(pack, SourceId::Project, INDEX);
    gatherer.add_notes_of_branches();
    if let Some(private) = pack.private_in_use() {
        gatherer.add_index(private, SourceId::Private, PRIVATE_INDEX);
    }
    if let Some(global) = store.project.global_pack(store.env) {
        gatherer.add_index(&global, SourceId::Global, GLOBAL_INDEX);
    }
    gatherer.gathered
}

impl Gatherer<'_> {
    fn add_start_files(&mut self, pack: &Pack) {
        let handoff = self.record_problem(Handoff::read(pack)).map(Handoff::within_limit);
        match pack.layout.at_start {
            AtStart::Briefed => {
                if let Some(handoff) = &handoff
                    && !handoff.is_blank()
                    && !self.is_loaded(&handoff.path)
                {
                    self.add(HANDOFF, &handoff.shown, handoff.line, Kind::Diary, handoff.visible());
                }
            }
            AtStart::Imported => {
                for file in pack.layout.files.iter().filter(|file| file.is_read_at_start) {
                    self.add_whole_file(pack, file);
                }
            }
        }
        self.gathered.handoff = handoff;

        for slot in [Part::Waiting, Part::Diary].map(|part| pack.slot_in_layout(part)) {
            if self.is_loaded(slot.path()) {
                self.covered.push(pack.site().shown(slot.path()));
            }
        }
    }

    fn add_whole_file(&mut self, pack: &Pack, file: &PackFile) {
        let path = pack.path_of(file);
        let shown = pack.site().shown(&path);
        self.covered.push(shown.clone());
        let Some(content) = self.record_problem(pack.site().read(&path)) else { return };
        if self.is_loaded(&path) {
            return;
        }

        let content =
            secrets::mask_file(&content[..content.floor_char_boundary(limits::PROMPT_END_BYTES)]);
        match file.format {
            // Section by section, so that one long log doesn't push out the rest.
            Some(Format::Seed) => {
                for part in SeedFile::new(&content).sections() {
                    self.add_current(&shown, part.lines, kind_in(part.section));
                }
            }
            Some(Format::List(kind)) => self.add_current(&shown, &lines::scan(&content), kind),
            _ => self.add_current(&shown, &lines::scan(&content), Kind::Note),
        }
    }

    /// Adds `lines` without their finished and superseded items, which could mislead.
    fn add_current(&mut self, path: &str, lines: &[Line], kind: Kind) {
        if !lines::has_text(lines) {
            return;
        }
        let mut obsolete: HashSet<usize> =
            list::obsolete_lines(lines, kind).into_iter().flatten().collect();
        // Only the store knows the obsolete items that a merge has brought back from the archive.
        for entry in self.store.entries(Some(kind)) {
            if let Extent::Lines { first, last } = entry.id.extent
                && (entry.is_obsolete() || entry.is_expired(self.store.env.today()))
                && entry.id.path == path
            {
                obsolete.extend(first..=last);
            }
        }
        let mut kept = lines.to_vec();
        kept.retain(|line| !obsolete.contains(&line.number));
        self.add(WHOLE_FILES, path, lines[0].number, kind, lines::visible(&kept));
    }

    /// Adds a topic for each file with open items, the due ones first. A team's one-item files
    /// count as one file.
    fn add_open_items(&mut self) {
        let today = self.store.env.today();
        let mut open = self.store.entries(Some(Kind::Waiting));
        open.retain(|item| item.status == Status::Open && !self.covered.contains(&item.id.path));

        let pack = self.store.project.pack_or_default();
        if let Some(folder) = pack.item_folder().map(|folder| pack.site().shown(&folder) + "/") {
            for item in open.iter_mut().filter(|item| item.id.path.starts_with(&folder)) {
                item.id = EntryId::new(&folder, Extent::File);
            }
        }
        for items in open.chunk_by_mut(|a, b| a.id.path == b.id.path) {
            let first = items[0].id.clone();
            items.sort_by_key(|item| item.when.due.is_none_or(|due| due > today));
            let lines = items.iter().map(item_line).collect::<Vec<_>>().join("\n");
            let topic = self.add(OPEN_ITEMS, &first.path, first.line(), Kind::Waiting, lines);
            if first.source == SourceId::Branch {
                topic.entry.id.source = first.source;
            }
        }
    }

    fn add_diary(&mut self) {
        for entry in self.store.newest_diary(DIARY_ENTRIES) {
            if !self.covered.contains(&entry.id.path) {
                self.gathered.topics.push(Topic::entry(DIARY, entry));
            }
        }
    }

    /// Adds a pack's index, without the lines of told rules, and of notes that are not in force.
    fn add_index(&mut self, pack: &Pack, source: SourceId, label: &'static str) {
        let Some(file) = pack.index().filter(|file| !self.is_loaded(file)) else { return };
        let Some(content) = self.record_problem(pack.site().read(&file)) else { return };

        let shown = pack.site().shown(&file);
        if index::exceeds_tokens(&content, self.store.project.config.index_tokens) {
            let rest = "`memkit search WORDS` finds the rest, and the file lists them all.";
            let lines = top_index_lines(self.store, source, &shown, &content);
            self.add_index_lines(label, &shown, lines, rest);
            return;
        }
        let (content, unread) = content.split_at(end_of_line_at(&content, INDEX_CHARACTERS));
        let obsolete = [self.store.superseded_paths(), self.store.expired_paths()].concat();
        let own_pack = self.store.project.pack_or_default();
        let mut content = content.to_owned();
        // An index may also have facts of its own.
        if obsolete.contains(&shown) {
            let mut facts = format::parse(Format::Index, &shown, &content).items;
            facts.retain(|fact| fact.entry.is_expired(self.store.env.today()));
            content = lines::remove(&content, facts.into_iter().map(|fact| fact.span));
        }
        let stays_out = self.store.stays_out_of_index(source);
        let content = index::remove(&shown, &content, |note| {
            stays_out(note)
                || obsolete.iter().any(|gone| gone == note)
                || own_pack.has_archived(note)
        });

        let content = secrets::mask_file(&content);
        let lines = lines::scan(&content);
        if lines::has_text(&lines) {
            let more_lines = unread.lines().count();
            self.add(label, &shown, 1, Kind::Note, lines::visible(&lines)).more_lines = more_lines;
        }
    }

    /// A team has no index, so the briefing lists the notes.
    fn add_notes_of_team(&mut self, pack: &Pack) {
        let Some(index) = pack.index_in_notes() else { return };
        let (shown, by_hand) = (pack.site().shown(&index), pack.site().text_or_empty(&index));
        let lines = top_index_lines(self.store, SourceId::Project, &shown, &by_hand);
        let folder = pack.site().shown(pack.slot_for_notes().path()) + "/";
        self.add_index_lines(INDEX, &folder, lines, "`memkit search WORDS` finds the rest.");
    }

    /// This branch's index lacks the notes that hold through a copy.
    fn add_notes_of_branches(&mut self) {
        let Some((folder, _)) = self.store.project.branch_copy_folder() else { return };
        let folder = self.store.project.site().shown(&folder) + "/";
        let lines = top_index_lines(self.store, SourceId::Branch, "", "");
        self.add_index_lines(BRANCH_INDEX, &folder, lines, "`memkit search WORDS` finds the rest.");
    }

    /// `rest` says where to find the notes that have no line.
    fn add_index_lines(&mut self, label: &'static str, path: &str, top: IndexLines, rest: &str) {
        let IndexLines { count, mut lines, is_whole } = top;
        if !is_whole {
            let notes = text::count(count, "note");
            lines.insert(0, format!("Of {notes}, only the foremost are here. {rest}"));
        }
        if !lines.is_empty() {
            self.add(label, path, 1, Kind::Note, lines.join("\n"));
        }
    }

    fn add(
        &mut self,
        label: &'static str,
        path: &str,
        line: usize,
        kind: Kind,
        body: String,
    ) -> &mut Topic {
        let mut id = EntryId::new(path, Extent::line(line));
        if self.store.project.pack_or_default().is_private(Path::new(path)) {
            id.source = SourceId::Private;
        }
        let entry = Entry { id, kind, body, ..Entry::default() };
        self.gathered.topics.push_mut(Topic::lines(label, entry))
    }

    fn is_loaded(&self, file: &Path) -> bool {
        paths::real(file).is_some_and(|real| self.loaded.contains(&real))
    }

    /// Unwraps the result of a read, and keeps an error as a problem.
    fn record_problem<T>(&mut self, read: Result<Option<T>, Problem>) -> Option<T> {
        read.unwrap_or_else(|problem| {
            self.gathered.problems.push(problem);
            None
        })
    }
}

/// The index lines for some of `count` notes.
struct IndexLines {
    count: usize,
    lines: Vec<String>,
    is_whole: bool,
}

/// As many lines for the notes of `source` as the budget for its `index` has room for.
fn top_index_lines(store: &Store, source: SourceId, index: &str, content: &str) -> IndexLines {
    const HINT_UNITS: usize = 90;
    const FRAME_TOKENS: usize = 70;
    let (count, notes) = store.most_useful_notes(source);
    let folder = index.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
    let mut room = store.project.config.index_tokens.saturating_sub(FRAME_TOKENS);
    let mut lines = Vec::new();
    let of_notes = notes.map(|note| {
        let file = note.id.path.strip_prefix(&folder).unwrap_or(&note.id.path);
        index::line(&note.title, file, &text::truncate(&note.summary, HINT_UNITS))
    });
    // An index may also have facts of its own.
    let start = secrets::mask_file(&content[..end_of_line_at(content, INDEX_CHARACTERS)]);
    let mut facts = format::parse(Format::Index, index, &start).items;
    facts.retain(|item| item.linked_note.is_none() && !item.entry.is_expired(store.env.today()));
    for line in
        of_notes.chain(facts.iter().map(|fact| format!("- {}", text::one_line(&fact.entry.body))))
    {
        let Some(left) = room.checked_sub(text::tokens(&line) + 1) else {
            return IndexLines { count, lines, is_whole: false };
        };
        room = left;
        lines.push(line);
    }
    IndexLines { count, lines, is_whole: true }
}

/// The end of the line that has the character with this number, or else of `text`.
fn end_of_line_at(text: &str, character: usize) -> usize {
    let Some((at, _)) = text.char_indices().nth(character) else { return text.len() };
    text[at..].find('\n').map_or(text.len(), |length| at + length + 1)
}

fn kind_in(section: Section) -> Kind {
    match section {
        Section::Decisions => Kind::Decision,
        Section::Flags => Kind::Waiting,
        _ => Kind::Note,
    }
}

/// An open item as one line: `- Order the trays (due: 2027-01-15) (owner: Sam)`.
fn item_line(item: &Entry) -> String {
    let mut line = format!("- {}", text::truncate(&text::one_line(&item.body), ITEM_UNITS));
    for detail in render::details(item) {
        line += &format!(" ({detail})");
    }
    line
}
