//! The names that a project gives to its handoff, its diary and its waiting list.

use std::ffi::OsStr;
use std::path::Path;

use memkit_core::config::Key;
use memkit_core::{Env, disk, paths};

use crate::ignored::IgnoreFiles;
use crate::layout::Part;
use crate::pack::Pack;

/// Each key, the part that it names the file for, and what people commonly call that file.
pub const KEYS: [(Key, Part, &[&str]); 3] = [
    (Key::Handoff, Part::Handoff, &["handoff.md", "handover.md"]),
    (Key::Diary, Part::Diary, &["devlog.md", "journal.md", "worklog.md"]),
    (Key::Waiting, Part::Waiting, &["todo.md", "todos.md", "backlog.md"]),
];

/// Assigns the file `name` to the part that `key` stands for, or says why it can't.
pub fn choose(
    env: &Env,
    ignored: &IgnoreFiles,
    pack: &mut Pack,
    key: Key,
    name: &str,
) -> Result<(), &'static str> {
    let (_, part, usual) = KEYS.iter().find(|row| row.0 == key).ok_or("it names no file")?;
    if !pack.layout.has_common_names {
        return Err("the files of this layout have fixed names");
    }
    if !pack.is_seen_by_git() {
        return Err("a local memory writes to no file of the project");
    }
    let site = pack.site();
    let path = paths::normalize(&site.root.join(name.replace('\\', "/")));
    let real = site.fence.resolve(&path).ok().filter(|_| path.starts_with(&site.root));
    let real = real.ok_or("it is not inside the project")?;
    if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("md")) || real.is_dir() {
        return Err("it is no Markdown file");
    }
    if name.contains(['\n', '`']) {
        return Err("its name can't stand in the snippet");
    }
    if [&path, &real].iter().any(|file| is_agent_file(env, &site.root, file)) {
        return Err("agents take their instructions from there");
    }
    // A clone must not name a file that the user keeps from git. Many do ignore their `HANDOFF.md`.
    let file_name = real.file_name().unwrap_or_default();
    let is_usual = usual.iter().any(|usual| file_name.eq_ignore_ascii_case(usual));
    let is_with_notes = pack.notes.as_ref().is_some_and(|notes| real.starts_with(notes));
    if !is_usual && !is_with_notes && ignored.keep_from_git(&real) {
        return Err("git ignores it");
    }

    let others = pack.layout.files.iter().filter(|file| !file.parts.contains(part));
    let others = others.map(|file| pack.path_of(file)).chain(pack.index());
    let mut taken = others.filter_map(|other| paths::real(&other));
    if taken.any(|other| other.as_os_str().eq_ignore_ascii_case(&real))
        || path.starts_with(pack.archive())
    {
        return Err("the memory has another use for it");
    }
    let chosen = paths::shown(&site.root, &path);
    for file in pack.layout.files.iter_mut().filter(|file| file.parts.contains(part)) {
        file.chosen = Some(chosen.clone());
    }
    Ok(())
}

/// Whether `file` is an agent's instruction file or in its folder, or the target of a link there.
fn is_agent_file(env: &Env, root: &Path, file: &Path) -> bool {
    let is_agent_name =
        |name: &OsStr| env.agent_file_names.iter().any(|known| name.eq_ignore_ascii_case(known));
    let shared = file.iter().zip(root).take_while(|(one, other)| one == other).count();
    let mut instructions = disk::entries(root).filter(|entry| is_agent_name(&entry.file_name()));
    file.iter().skip(shared).any(is_agent_name)
        || instructions
            .any(|entry| paths::real(&entry.path()).is_some_and(|real| file.starts_with(real)))
}
