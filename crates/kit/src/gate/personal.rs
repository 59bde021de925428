//! Keeps what is personal out of the files that git or another person sees. What such a file has
//! already is no leak, so it may stay, or move to another.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use memkit_core::{Env, Hint, disk, fail, paths, private, text};
use memkit_pack::format::note;
use memkit_pack::transaction::{Draft, Transaction};
use memkit_pack::{Level, Project};
use memkit_store::client;

/// How the hook's program ends, where a settings file has its whole path.
const HOOK_BY_PATH: &str = "/memkit-recall";

/// The files of a transaction that others see.
struct Shared<'a> {
    env: &'a Env,
    project: &'a Project,
    transaction: &'a Transaction<'a>,
    /// The folders whose files are the user's alone, even inside the project.
    personal_folders: Vec<PathBuf>,
}

pub(super) fn check_none_shared(
    env: &Env,
    project: &Project,
    transaction: &Transaction,
) -> Result<()> {
    if project.level() == Level::Global {
        return Ok(());
    }
    let mut folders = client::searched_memory(env, project);
    folders.extend([env.data.clone(), env.config.clone()]);
    let personal_folders = folders.iter().filter_map(|folder| paths::real(folder)).collect();
    let shared = Shared { env, project, transaction, personal_folders };

    shared.check_flags()?;
    shared.check_is_checked_out()?;
    for draft in shared.drafts().filter(|draft| draft.is_changed()) {
        let Some(text) = &draft.after else { continue };

        shared.check_origins(draft)?;
        shared.check_private_parts(draft, text)?;
        shared.check_links(text)?;
        shared.check_machine_paths(draft, text)?;
    }
    Ok(())
}

impl Shared<'_> {
    fn drafts(&self) -> impl Iterator<Item = &Draft> {
        self.transaction.drafts().filter(|draft| self.has(&draft.real))
    }

    fn has(&self, file: &Path) -> bool {
        let checkout = self.project.checkout.as_ref();
        let is_in_project = file.starts_with(&self.project.root)
            || checkout.is_some_and(|checkout| checkout.top_of(file).is_some());
        let is_personal =
            |folder: &PathBuf| file.starts_with(folder) && !self.project.root.starts_with(folder);
        is_in_project && !self.personal_folders.iter().any(is_personal)
    }

    /// Whether no shared file had `words` before, in any letter case.
    fn is_new(&self, words: &str) -> bool {
        let mut texts = self.drafts().filter_map(|draft| draft.before.as_deref());
        !texts.any(|had| had.to_lowercase().contains(&words.to_lowercase()))
    }

    /// A file that a sparse checkout leaves out looks missing, and would be replaced.
    fn check_is_checked_out(&self) -> Result<()> {
        let creates_a_file =
            self.drafts().any(|draft| draft.before.is_none() && draft.after.is_some());
        match creates_a_file.then(|| self.project.sparse_checkout_problem()).flatten() {
            Some(problem) => bail!("nothing was written, since {problem}"),
            None => Ok(()),
        }
    }

    fn check_origins(&self, draft: &Draft) -> Result<()> {
        let mut origins = self.transaction.origins_of(draft);
        match origins.find(|origin| !self.has(&origin.real)) {
            Some(origin) if !self.transaction.is_publishing() => fail!(
                "{} is personal, and this would put its text into {}, so nothing was written; {} \
                shares an entry",
                origin.name,
                draft.name,
                Hint::Share(origin.name.clone())
            ),
            _ => Ok(()),
        }
    }

    fn check_flags(&self) -> Result<()> {
        let flags =
            |text: &Option<String>| private::flagged_lines(text.as_deref().unwrap_or("")).len();
        let changed = || self.drafts().filter(|draft| draft.is_changed());
        let before: usize = changed().map(|draft| flags(&draft.before)).sum();
        let after: usize = changed().map(|draft| flags(&draft.after)).sum();
        match changed().find(|draft| flags(&draft.after) > flags(&draft.before)) {
            Some(draft) if after > before => fail!(
                "the text for {} says `private: true`, and git would see it, so nothing was \
                written; add {}, or take that line out",
                draft.name,
                Hint::Option("private")
            ),
            _ => Ok(()),
        }
    }

    fn check_private_parts(&self, draft: &Draft, text: &str) -> Result<()> {
        let parts = private_parts(text);
        if parts.is_empty() {
            return Ok(());
        }
        let before = self.drafts().filter_map(|draft| draft.before.as_deref());
        let had: Vec<String> = before.flat_map(private_parts).collect();
        if parts.iter().any(|part| !had.contains(part)) {
            fail!(
                "the text for {} has a <private> part, and git would see it, so nothing was \
                written; add {}, or leave that part out",
                draft.name,
                Hint::Option("private")
            );
        }
        Ok(())
    }

    fn check_links(&self, text: &str) -> Result<()> {
        let pack = self.project.pack_or_default();
        let Some(private) = pack.private_in_use() else { return Ok(()) };
        let text = text.to_lowercase();
        for file in disk::entries(private.slot_for_notes().path()) {
            let name = file.file_name().to_string_lossy().into_owned();
            let links = [
                format!("[[{}]]", note::stem(&name)),
                format!("({name})"),
                format!("memory/{name}"),
            ];
            let is_shared_too = || {
                pack.slot_for_notes().path().join(&name).exists()
                    || self.drafts().any(|draft| draft.path.ends_with(&name))
            };
            if links.iter().any(|link| text.contains(link) && self.is_new(link)) && !is_shared_too()
            {
                bail!(
                    "the text links to the private note {name}, whose name git would then see, so \
                    nothing was written; take the link out, or share that note first"
                );
            }
        }
        Ok(())
    }

    fn check_machine_paths(&self, draft: &Draft, text: &str) -> Result<()> {
        // A home such as `/root` or `/app` names nobody, and is the same on other machines.
        let home = Some(&self.env.home).filter(|home| home.components().count() > 2);
        let mut starts = Vec::from_iter(
            home.into_iter().chain([&self.env.data]).map(|folder| paths::slashed(folder) + "/"),
        );
        let is_settings = draft.path.extension().is_some_and(|ending| ending != "md");
        if is_settings {
            starts.extend([paths::slashed(&self.project.root) + "/", HOOK_BY_PATH.to_owned()]);
        }
        let is_in_path = |c: char| c.is_alphanumeric() || "/-_.".contains(c);
        let found = starts.iter().flat_map(|start| text.match_indices(start.as_str()));
        let mut new_paths = found.filter(|&(at, start)| {
            let rest = text[at + start.len()..]
                .split(|c| !is_in_path(c))
                .next()
                .unwrap_or("")
                .trim_end_matches('.');
            self.is_new(&text[at..at + start.len() + rest.len()])
        });
        let Some((at, _)) = new_paths.next().filter(|_| self.is_seen_by_git(&draft.real)) else {
            return Ok(());
        };
        let remedy = if is_settings {
            "take the file out of git with `git rm --cached`"
        } else {
            "write `~` for your home folder, or start the path from the project's root"
        };
        bail!(
            "{}:{} would have a whole path of this machine, and git would see it, so nothing was \
            written; {remedy}",
            draft.name,
            text::line_at(text, at)
        )
    }

    /// Whether git tracks `file`, or would offer to once the transaction is written.
    fn is_seen_by_git(&self, file: &Path) -> bool {
        let Some(checkout) = &self.project.checkout else { return false };
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let will_ignore = |draft: &Draft| {
            (draft.path.ends_with(".gitignore") || draft.path == checkout.exclude())
                && draft
                    .after
                    .iter()
                    .flat_map(|rules| rules.lines())
                    .any(|rule| rule.ends_with(&*name))
        };
        if self.transaction.drafts().any(will_ignore) {
            return checkout.tracks(file);
        }
        !self.project.ignore_files(self.env).keep_from_git(file)
    }
}

/// The `<private>` parts of `text`, each on one line. A stray tag that somebody wrote by hand
/// counts for its own paragraph or item, and not for all that is added later.
fn private_parts(text: &str) -> Vec<String> {
    let parts = |text| private::parts(text).into_iter().map(move |part| &text[part]);
    let paragraphs = text.split("\n\n").flat_map(|paragraph| paragraph.split("\n- "));
    let closed = parts(text).filter(|part| part.starts_with('<') && part.ends_with("e>"));
    closed.chain(paragraphs.flat_map(parts).map(telling_words)).map(text::one_line).collect()
}

/// What tells a private `part` from others. One with a single tag runs on through whatever else
/// its line has or gains, such as a date, so only the words beside the tag count.
fn telling_words(part: &str) -> &str {
    let mut gaps = part.match_indices(char::is_whitespace).map(|(at, _)| at);
    match (part.starts_with('<'), part.ends_with('>')) {
        (true, false) => &part[..gaps.nth(1).unwrap_or(part.len())],
        (false, true) => &part[gaps.nth_back(1).unwrap_or(0)..],
        _ => part,
    }
}
