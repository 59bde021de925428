//! Our snippet in the agent's instruction file, between markers.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};
use memkit_core::paths;
use memkit_pack::layout::AtStart;
use memkit_pack::syntax::imports;
use memkit_pack::syntax::lines::{self, Class, Line};
use memkit_pack::transaction::Transaction;
use memkit_pack::{Level, Pack, Part};
use serde_json::{Value, json};
use similar::{Algorithm, DiffTag};

use crate::kit::Kit;
use crate::setup::placement::Placement;
use crate::templates;

const BEGIN: &str = "<!-- memkit:begin";
const END: &str = "<!-- memkit:end";
const READ_ALSO: &str = "Before you start, read this project's instructions in";
const GLOBAL_SNIPPET: &str = "global/snippet.md";

/// How the agent comes to read the index of notes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IndexLoading {
    ByImport,
    /// The agent has been pointed at the notes folder, and loads the index itself. Or the index is
    /// too long, and the briefing stands in for it.
    Otherwise,
}

/// An instruction file in two parts.
struct Instructions<'a> {
    /// The snippet that it has, or nothing.
    ours: &'a str,
    theirs: String,
}

/// The agent's fallback, such as `AGENTS.md`, where its own file imports that.
#[derive(Default)]
struct Fallback {
    /// The fallback's name, if it is our snippet that imports it.
    import: Option<&'static str>,
    /// Whether it has the snippet for another agent, so that the text needn't be repeated.
    has_snippet: bool,
}

/// `pack` is as it will be once `init` has written. `hidden` names a file of the user's that an
/// agent no longer reads once there is `file`.
pub(crate) fn install(
    kit: &Kit,
    transaction: &mut Transaction,
    file: &Path,
    pack: &Pack,
    index: IndexLoading,
    hidden: Option<&str>,
) -> Result<()> {
    let content = transaction.text(file)?;
    let span = find(kit, file, &content)?;
    let ours = &content[span.clone().unwrap_or_default()];
    let added = users_lines(kit, pack, ours)?;
    let theirs = lines::replace(&content, span.clone().unwrap_or_default(), &added);
    let old = Instructions { ours, theirs };

    let fallback = Fallback::of(kit, transaction, file, &old);
    let mut snippet = format!("{BEGIN} -->\n");
    if !fallback.has_snippet {
        snippet += &format!("{}\n", text(kit, pack)?);
    }

    for line in import_lines(kit, pack, &old, fallback.import, index) {
        snippet += &format!("{line}\n");
    }
    if let Some(hidden) = hidden
        && old.theirs.trim().is_empty()
    {
        snippet += &format!("{READ_ALSO} `{hidden}`.\n");
    }
    snippet += &format!("{END} -->");
    if !added.is_empty() {
        snippet += &format!("\n\n{added}");
        let file = kit.shown(file);
        (kit.warn)(&format!("your own lines in the snippet of {file} now stand below it"));
    }

    // Whether the file ended in a line end can be told from the result, so `remove` is exact.
    let written = match span {
        Some(span) => lines::replace(&content, span, &snippet),
        None if content.is_empty() => snippet + "\n",
        None if content.ends_with('\n') => format!("{content}\n{snippet}\n"),
        None => format!("{content}\n\n{snippet}"),
    };
    transaction.write(file, written)
}

pub(crate) fn remove(kit: &Kit, transaction: &mut Transaction, file: &Path) -> Result<()> {
    let content = transaction.text(file)?;
    let Some(span) = find(kit, file, &content)? else { return Ok(()) };

    let added = users_lines(kit, kit.project.pack_or_default(), &content[span.clone()])?;
    if !added.is_empty() {
        return transaction.write(file, lines::replace(&content, span, &added));
    }

    // The line ends that `install` added go too.
    let (before, after) = (&content[..span.start], &content[span.end..]);
    let rest = match after.strip_prefix('\n') {
        Some(after) if before.ends_with("\n\n") => [&before[..before.len() - 1], after].concat(),
        Some(after) => [before, after].concat(),
        None => [before.strip_suffix("\n\n").unwrap_or(before), after].concat(),
    };
    if rest.is_empty() && !file.is_symlink() {
        transaction.remove(file)
    } else {
        transaction.write(file, rest)
    }
}

/// The bytes of the line of our snippet in `content` that imports the index.
pub(crate) fn index_import(content: &str) -> Option<Range<usize>> {
    let start = content.find(BEGIN)?;
    let end = start + content[start..].find(END)?;
    let mut lines = lines::scan(content).into_iter();
    let line = lines.find(|line| (start..end).contains(&line.start) && imports_index(line.text))?;
    Some(line.start..line.end)
}

fn imports_index(line: &str) -> bool {
    line.starts_with('@') && line.ends_with("/MEMORY.md")
}

/// What stands between the markers in `content`, for counting its tokens.
pub(crate) fn snippet_in(content: &str) -> Option<&str> {
    let (_, from_begin) = content.split_once(BEGIN)?;
    let (snippet, _) = from_begin.split_once(END)?;
    Some(snippet)
}

/// The bytes of the snippet, both markers included.
fn find(kit: &Kit, file: &Path, content: &str) -> Result<Option<Range<usize>>> {
    let lines = lines::scan(content);
    let marked = |mark: &str| -> Vec<&Line> {
        let unfenced = lines.iter().filter(|line| line.class != Class::Fenced);
        unfenced.filter(|line| line.text.trim_start().starts_with(mark)).collect()
    };
    match (&marked(BEGIN)[..], &marked(END)[..]) {
        ([], []) => Ok(None),
        ([begin], [end]) if begin.start < end.start => {
            Ok(Some(begin.start..end.start + end.text.len()))
        }
        _ => bail!(
            "{}: the memkit:begin and memkit:end markers are not one pair, so the file was left as \
            it is; remove the stray one",
            kit.shown(file)
        ),
    }
}

/// The lines of `snippet` that no release of ours has written.
fn users_lines(kit: &Kit, pack: &Pack, snippet: &str) -> Result<String> {
    let inside: Vec<&str> = snippet.lines().skip(1).map(str::trim_end).collect();
    let Some((_end, inside)) = inside.split_last() else { return Ok(String::new()) };
    let compared: Vec<String> = inside.iter().map(|line| without_names(line)).collect();

    let filled = |lines: &[&str]| lines.iter().filter(|line| !line.is_empty()).count();
    let mut fewest = inside.to_vec();
    // The pack may just have become a team's, whose items are a folder.
    let mut values = values(kit, pack);
    values["waiting"] = "any.md".into();
    let mut ours: Vec<String> = templates::released_snippets().map(str::to_owned).collect();
    for name in templates::snippets() {
        ours.push(kit.render(&name, values.clone())?);
    }
    for text in ours {
        let known: Vec<String> = text.lines().map(without_names).collect();
        let steps = similar::capture_diff_slices(Algorithm::Myers, &known, &compared);
        let new = steps.iter().filter(|step| step.tag() != DiffTag::Equal);
        let added: Vec<&str> = new.flat_map(|step| &inside[step.new_range()]).copied().collect();
        if filled(&added) < filled(&fewest) {
            fewest = added;
        }
    }
    fewest.retain(|line| !is_our_import(kit, pack, line) && !line.starts_with(READ_ALSO));
    Ok(fewest.join("\n").trim_matches('\n').to_owned())
}

/// Drops file names from `line`, since the snippet may predate a renaming of the pack's files.
fn without_names(line: &str) -> String {
    let is_name = |code: &str| code.to_lowercase().ends_with(".md") || code.ends_with('/');
    let parts = line.split('`').enumerate();
    parts.filter(|(at, part)| at % 2 == 0 || !is_name(part)).map(|(_, part)| part).collect()
}

fn is_our_import(kit: &Kit, pack: &Pack, line: &str) -> bool {
    let mut paths: Vec<String> = pack.reading_order().iter().map(|file| kit.shown(file)).collect();
    paths.extend(memkit_agent::DEFAULT.instructions().fallback.map(str::to_owned));
    imports_index(line) || paths.iter().any(|path| imports::word(path) == line)
}

fn text(kit: &Kit, pack: &Pack) -> Result<String> {
    if kit.project.level() == Level::Global {
        return kit.template(GLOBAL_SNIPPET);
    }
    if pack.mode.is_team() {
        return kit.render(templates::TEAM_SNIPPET, values(kit, pack));
    }
    kit.render(&templates::of_layout(&pack.layout, "snippet.md"), values(kit, pack))
}

fn values(kit: &Kit, pack: &Pack) -> Value {
    let name = |part| kit.shown(&pack.path(part));
    json!({
        "notes": pack.notes.as_deref().map(|notes| kit.shown(notes)),
        "handoff": name(Part::Handoff),
        "diary": name(Part::Diary),
        "waiting": name(Part::Waiting),
    })
}

/// An agent without imports may share its file with one that has them, whose lines then stay.
fn import_lines(
    kit: &Kit,
    pack: &Pack,
    old: &Instructions,
    fallback: Option<&str>,
    index: IndexLoading,
) -> Vec<String> {
    if !kit.wiring().uses_imports {
        let lines = old.ours.lines().filter(|line| is_our_import(kit, pack, line));
        return lines.map(str::to_owned).collect();
    }
    let paths = imported_paths(kit, pack, old, index);
    fallback.into_iter().chain(paths.iter().map(String::as_str)).map(imports::word).collect()
}

/// What the snippet imports of the pack: only what the user's own text doesn't.
fn imported_paths(kit: &Kit, pack: &Pack, old: &Instructions, index: IndexLoading) -> Vec<String> {
    let mut paths = Vec::new();
    // The agent would ask about imports from outside the project. The briefing stands in for them.
    if !pack.is_seen_by_git() {
        return paths;
    }
    let theirs = imports::named(&old.theirs);
    if pack.layout.at_start == AtStart::Imported {
        let files = pack.reading_order().into_iter().map(|file| kit.shown(&file));
        paths.extend(files.filter(|file| !theirs.contains(file)));
    }

    if let Some(notes) = &pack.notes
        && index == IndexLoading::ByImport
        && pack.keeps_index()
        && kit.project.level() == Level::Project
    {
        let index = format!("{}/MEMORY.md", kit.shown(notes));
        if !theirs.iter().any(|path| is_index(path, &index)) && !has_dropped_index(old.ours) {
            paths.push(index);
        }
    }
    paths
}

impl Fallback {
    /// Empty unless `file` imports the fallback, or is about to.
    ///
    /// The agent reads its fallback only while `file` isn't there. If that is there for our
    /// snippet's sake alone, the snippet imports the fallback, then and ever after.
    fn of(kit: &Kit, transaction: &mut Transaction, file: &Path, old: &Instructions) -> Self {
        let instructions = kit.agent.instructions();
        let (Some(root), Some(name), true) =
            (kit.project.tree(), instructions.fallback, kit.wiring().uses_imports)
        else {
            return Self::default();
        };
        let path = root.join(name);
        let text = transaction.read(&path).unwrap_or(Some(String::new()));
        let is_apart = paths::real(&path) != paths::real(file);
        let has_snippet = is_apart && text.as_deref().and_then(snippet_in).is_some();

        let mut own_files = instructions.names.iter().map(|name| root.join(name));
        let would_hide = text.is_some_and(|text| !is_only_snippet(&text))
            && (Placement::of(kit) != Placement::Hidden
                || own_files.all(|other| other == file || !other.exists()))
            && old.theirs.trim().is_empty()
            && is_apart
            && !file.is_symlink();
        if would_hide || old.ours.lines().any(|line| line == imports::word(name)) {
            return Self { import: Some(name), has_snippet };
        }
        let is_named = |import: &String| import.trim_start_matches("./") == name;
        let is_imported = imports::named(&old.theirs).iter().any(is_named);
        Self { import: None, has_snippet: has_snippet && is_imported }
    }
}

/// Whether `init` made the file, and nobody has added to it.
pub(crate) fn is_only_snippet(content: &str) -> bool {
    let content = content.trim();
    content.starts_with(BEGIN) && content.ends_with(&format!("{END} -->"))
}

/// Whether the import `path`, such as `./Memory/MEMORY.md`, is taken to mean `index`.
fn is_index(path: &str, index: &str) -> bool {
    let path = path.trim_start_matches("./").to_lowercase();
    path.ends_with("memory.md") && index.to_lowercase().ends_with(&path)
}

/// A teammate's snippet that speaks of the index and doesn't import it stays so. The briefing
/// carries the index then.
fn has_dropped_index(snippet: &str) -> bool {
    let is_import = |line: &str| line.starts_with('@') && line.ends_with("MEMORY.md");
    snippet.contains("/MEMORY.md") && !snippet.lines().any(is_import)
}
