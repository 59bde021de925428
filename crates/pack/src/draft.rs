//! The one routine through which every user's file is written: locked, atomic, and keeping each
//! file's encoding, line ends, permissions and symlink.

use memkit_core::disk;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use memkit_core::paths::{self, Fence};
use memkit_core::{limits, text};
use tempfile::NamedTempFile;

use crate::Project;

const TEMPORARY: (&str, &str) = (".memkit-", ".tmp");
/// How often an edit starts over because somebody else changed one of its files.
const ATTEMPTS: usize = 10;
const LOCK_WAIT: Duration = Duration::from_secs(60);

/// Edits that are held in memory until all of them are known.
pub struct Draft<'a> {
    root: &'a Path,
    fence: &'a Fence,
    files: Vec<Drafted>,
    /// Indexes into `files`, in the order of their first change, which is the order of writing.
    order: Vec<usize>,
}

struct Drafted {
    change: Change,
    real: PathBuf,
    original: Option<Vec<u8>>,
}

/// One file before and after. `None` means that it isn't there.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub name: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Runs `edit` and returns what it would change. Nothing is written.
pub fn preview<T>(
    project: &Project,
    edit: impl Fn(&mut Draft) -> Result<T>,
) -> Result<(T, Vec<Change>)> {
    let mut draft = Draft::new(project);
    Ok((edit(&mut draft)?, draft.changes()))
}

/// Runs `edit` under the project's lock and writes its changes. Editors take no lock, so if a file
/// changes meanwhile, `edit` runs again on the new text.
pub fn apply<T>(
    project: &Project,
    edit: impl Fn(&mut Draft) -> Result<T>,
) -> Result<(T, Vec<Change>)> {
    let _lock = lock(&project.root)?;
    for _ in 0..ATTEMPTS {
        let mut draft = Draft::new(project);
        let value = edit(&mut draft)?;
        if draft.commit()? {
            return Ok((value, draft.changes()));
        }
    }
    bail!(
        "another program keeps changing the files in {}; nothing was written, so try again",
        project.root.display()
    )
}

/// The system drops this lock when the process ends, however it ends.
fn lock(root: &Path) -> Result<File> {
    let failed = || format!("can't lock {}", root.display());
    if !root.exists() {
        memkit_core::private_folder(root).with_context(failed)?;
    }
    // Locking the folder itself leaves no file behind. Windows can lock only files.
    let handle = match cfg!(unix) {
        true => File::open(root),
        false => File::create(
            std::env::temp_dir()
                .join(format!("memkit-{:x}.lock", memkit_core::hash(paths::slashed(root)))),
        ),
    };
    let (handle, started) = (handle.with_context(failed)?, Instant::now());
    loop {
        match handle.try_lock() {
            Ok(()) => return Ok(handle),
            Err(fs::TryLockError::WouldBlock) if started.elapsed() < LOCK_WAIT => {
                std::thread::sleep(Duration::from_millis(3))
            }
            Err(error) => bail!("{}: {error}; wait for the other memkit command to end", failed()),
        }
    }
}

impl<'a> Draft<'a> {
    fn new(project: &'a Project) -> Self {
        Self { root: &project.root, fence: &project.fence, files: Vec::new(), order: Vec::new() }
    }

    /// The file's text as drafted so far, or `None` if it isn't there.
    pub fn read(&mut self, path: &Path) -> Result<Option<String>> {
        let index = self.open(path)?;
        Ok(self.files[index].change.after.clone())
    }

    pub fn write(&mut self, path: &Path, content: String) -> Result<()> {
        self.set(path, Some(content))
    }

    /// Changes a file's text, which is `blank` if there is no such file yet.
    pub fn update(
        &mut self,
        path: &Path,
        blank: &str,
        change: impl FnOnce(&str) -> String,
    ) -> Result<()> {
        let content = self.read(path)?;
        self.write(path, change(content.as_deref().unwrap_or(blank)))
    }

    pub fn remove(&mut self, path: &Path) -> Result<()> {
        self.set(path, None)
    }

    /// Has `path` written before every other file. What is moved there may then be left in both
    /// places by a crash, but never in neither.
    pub fn write_first(&mut self, path: &Path) -> Result<()> {
        let index = self.open(path)?;
        self.order.retain(|&other| other != index);
        self.order.insert(0, index);
        Ok(())
    }

    /// Whether the file is there or drafted, in any letter case.
    pub fn is_taken(&self, path: &Path) -> bool {
        let lower =
            |path: &Path| path.file_name().map(|name| name.to_string_lossy().to_lowercase());
        let listed = path
            .parent()
            .and_then(|folder| fs::read_dir(folder).ok())
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let folder = path.parent().and_then(paths::real);
        let drafted = self
            .files
            .iter()
            .filter(|file| file.change.after.is_some() && file.real.parent() == folder.as_deref())
            .map(|file| file.real.clone());
        listed.chain(drafted).any(|other| lower(&other) == lower(path))
    }

    fn set(&mut self, path: &Path, content: Option<String>) -> Result<()> {
        let index = self.open(path)?;
        let file = &mut self.files[index];
        if content.is_none() && path.is_symlink() {
            // The link goes, and what it points at stays.
            file.real = path.to_owned();
        }
        file.change.after = content;
        if !self.order.contains(&index) {
            self.order.push(index);
        }
        Ok(())
    }

    fn open(&mut self, path: &Path) -> Result<usize> {
        let name = paths::shown(self.root, path);
        let real = match self.fence.resolve(path) {
            Ok(real) => real,
            Err(cause) => bail!("{name} is not written: {cause}; {}", paths::OutOfBounds::REMEDY),
        };
        if let Some(index) = self.files.iter().position(|file| file.real == real) {
            return Ok(index);
        }
        let original = on_disk(&real).map_err(|error| disk::read_problem(&name, &error))?;
        let before = original.as_ref().map(|bytes| disk::decode_whole(bytes, &name)).transpose()?;
        self.files.push(Drafted {
            change: Change { name, after: before.clone(), before },
            real,
            original,
        });
        Ok(self.files.len() - 1)
    }

    fn changed(&self) -> impl Iterator<Item = &Drafted> {
        self.order
            .iter()
            .map(|&index| &self.files[index])
            .filter(|file| file.change.before != file.change.after)
    }

    fn changes(&self) -> Vec<Change> {
        self.changed().map(|file| file.change.clone()).collect()
    }

    /// Writes everything, or returns `false` if a file is no longer as it was read. All new files
    /// are on disk before the first takes its place, so a full disk changes nothing.
    fn commit(&self) -> Result<bool> {
        let failed = |file: &Drafted| format!("can't write {}", file.change.name);
        let mut folders: Vec<&Path> =
            self.changed().filter_map(|file| file.real.parent()).collect();
        folders.sort_unstable();
        folders.dedup();
        folders.iter().for_each(|folder| sweep(folder));
        let stage = |file: &Drafted| {
            file.stage()
                .map(|staged| staged.map(NamedTempFile::into_temp_path))
                .with_context(|| format!("{}, so nothing was changed", failed(file)))
        };
        let staged = self.changed().map(stage).collect::<Result<Vec<_>>>()?;
        if self.files.iter().any(|file| on_disk(&file.real).ok().as_ref() != Some(&file.original)) {
            return Ok(false);
        }
        for (file, staged) in self.changed().zip(staged) {
            match staged {
                Some(temporary) => temporary.persist(&file.real).map_err(io::Error::from),
                None => fs::remove_file(&file.real),
            }
            .with_context(|| failed(file))?;
            // Only Unix can sync a folder. It keeps the order of the changes through a power cut.
            drop(
                file.real
                    .parent()
                    .map(|folder| File::open(folder).and_then(|folder| folder.sync_all())),
            );
        }
        Ok(true)
    }
}

impl Drafted {
    fn stage(&self) -> io::Result<Option<NamedTempFile>> {
        let (Some(content), Some(folder)) = (&self.change.after, self.real.parent()) else {
            return Ok(None);
        };
        let bytes = self.original.as_ref().map_or_else(
            || content.clone().into_bytes(),
            |original| encode_like(original, content),
        );
        if bytes.len() as u64 > limits::LIST_BYTES {
            return Err(io::Error::other(
                "it would pass the limit of 64 MiB; run `memkit tidy`, or move part of it to another file",
            ));
        }
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        let old = fs::metadata(&self.real).ok();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if old.is_some() {
            0o600
        } else {
            0o666
        }));
        let mut temporary = builder.prefix(TEMPORARY.0).suffix(TEMPORARY.1).tempfile_in(folder)?;
        temporary.as_file_mut().write_all(&bytes)?;
        if let Some(old) = old {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away, and only root needs to.
                drop(fchown(temporary.as_file(), Some(old.uid()), Some(old.gid())));
            }
            temporary.as_file().set_permissions(old.permissions())?;
        }
        temporary.as_file().sync_all()?;
        Ok(Some(temporary))
    }
}

fn on_disk(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match disk::read_bytes(path, limits::LIST_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

/// Removes what a killed writer left. The caller holds the lock, so no live one has a file here.
fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry
            .file_name()
            .to_str()
            .is_some_and(|name| name.starts_with(TEMPORARY.0) && name.ends_with(TEMPORARY.1))
        {
            drop(fs::remove_file(entry.path()));
        }
    }
}

/// `content` in the encoding of `original`. Each line that was there keeps its line end, and a new
/// one takes the commonest.
fn encode_like(original: &[u8], content: &str) -> Vec<u8> {
    let (encoding, mark) =
        encoding_rs::Encoding::for_bom(original).unwrap_or((encoding_rs::UTF_8, 0));
    let (old, _) = encoding.decode_without_bom_handling(&original[mark..]);
    let mut restored = String::new();
    if old.contains('\r') {
        let plain = text::unix_lines(&old);
        let (before, after): (Vec<&str>, Vec<&str>) =
            (plain.split_inclusive('\n').collect(), content.split_inclusive('\n').collect());
        let mut rest = &*old;
        let next_end = |line: &&str| {
            rest = &rest[line.trim_end_matches('\n').len()..];
            let end =
                ["\r\n", "\r", "\n"].into_iter().find(|end| rest.starts_with(end)).unwrap_or("");
            rest = &rest[end.len()..];
            end
        };
        let ends: Vec<&str> = before.iter().map(next_end).collect();
        let usual = ["\r", "\n", "\r\n"]
            .into_iter()
            .max_by_key(|usual| ends.iter().filter(|end| *end == usual).count())
            .unwrap_or("\n");
        let mut new_ends = vec![usual; after.len()];
        for step in similar::capture_diff_slices(similar::Algorithm::Myers, &before, &after) {
            if let similar::DiffOp::Equal { old_index, new_index, len } = step {
                new_ends[new_index..new_index + len]
                    .copy_from_slice(&ends[old_index..old_index + len]);
            }
        }
        restored.extend(after.iter().zip(new_ends).map(|(line, end)| line.replace('\n', end)));
    } else {
        restored += content;
    }
    let units = restored.encode_utf16();
    let body: Vec<u8> = match encoding.name() {
        "UTF-16LE" => units.flat_map(u16::to_le_bytes).collect(),
        "UTF-16BE" => units.flat_map(u16::to_be_bytes).collect(),
        _ => restored.into_bytes(),
    };
    [&original[..mark], &body].concat()
}
