//! The programs that change files, and which of their arguments those files are.

use std::borrow::Cow;
use std::path::PathBuf;

use super::options::{Arguments, is_command};

/// What a shell line does to a path. The path may have wildcards, and start with `~`. If it is
/// relative, it starts from the folder that the line is run in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change<P = PathBuf> {
    /// Writes or removes this file.
    File(P),
    /// Removes this file or folder, with all that is in it.
    Tree(P),
    /// Rewrites this file, or the files in this folder: those with the `extensions`, if any.
    Contents { of: P, extensions: &'static [&'static str] },
    /// Writes `from`, with all that is in it, to `to`, or into it if that is a folder.
    Copy { from: P, to: P },
}

struct Writer {
    /// As [`is_command`] takes it.
    name: &'static str,
    /// The options of which one must be given, if any.
    needs: &'static str,
    value_options: &'static str,
    targets: Targets,
}

/// Which arguments name what is changed.
#[derive(Clone, Copy)]
enum Targets {
    Files,
    Trees,
    /// Files, and folders in which the files with these extensions are rewritten, or all.
    Contents(&'static [&'static str]),
    First,
    /// The operands behind the first, which is a mode or a script unless an option gives that.
    AfterScript,
    /// The operands behind `--`, or else behind a revision, as `Contents`.
    AfterRevision,
    /// The last operand, which the others are copied to.
    Copied,
    /// Like `Copied`, and the others are removed.
    Moved,
    /// The values of these options.
    ValuesOf(&'static str),
    /// The folder that these options name, or else the current one.
    UnpackedTo(&'static str),
    /// What follows this in an operand.
    Behind(&'static str),
    Nothing,
}

const fn writer(
    name: &'static str,
    needs: &'static str,
    value_options: &'static str,
    targets: Targets,
) -> Writer {
    Writer { name, needs, value_options, targets }
}

const SCRIPT_OPTIONS: &str = "-e -f --expression --file";
const DESTINATION_OPTIONS: &str = "-t --target-directory -Destination";
const TAR: &str = "-C -f --directory";
const ALL_CONTENTS: Targets = Targets::Contents(&[]);
const WEB_CONTENTS: Targets = Targets::Contents(&[
    ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue", ".css", ".scss", ".html", ".json",
    ".yaml", ".yml", ".md",
]);
const PYTHON_CONTENTS: Targets = Targets::Contents(&[".py", ".pyi"]);
const GIT: &str = "-C -c -s -e --source";
const POWERSHELL: &str = "-Value -Encoding -ItemType -InputObject -ErrorAction";

/// The first row that fits a command counts.
const WRITERS: &[Writer] = &[
    writer("rm", "-r -R --recursive", "", Targets::Trees),
    writer("rm|rmdir|unlink|shred|tee|sponge", "", "", Targets::Files),
    writer("trash|trash-put|rimraf|remove-item|del|rd", "", POWERSHELL, Targets::Trees),
    writer("touch|truncate", "", "-s -r -d -t --size --reference", Targets::Files),
    writer("chmod|chown", "", "", Targets::AfterScript),
    writer("mv|move-item", "", DESTINATION_OPTIONS, Targets::Moved),
    writer("cp|ln|copy-item", "", DESTINATION_OPTIONS, Targets::Copied),
    writer("install", "", "-t -m -o -g", Targets::Copied),
    writer("rsync", "", "-e --exclude --include", Targets::Copied),
    writer("sed|gsed", "-i --in-place", SCRIPT_OPTIONS, Targets::AfterScript),
    writer("perl|ruby", "-i", "-e -I -M", Targets::AfterScript),
    writer("awk|gawk", "-i", "-i -f -v -F", Targets::AfterScript),
    writer("yq", "-i --inplace", "", Targets::AfterScript),
    writer("patch", "", "-p -i -d", Targets::First),
    writer("set-content|add-content|clear-content", "", POWERSHELL, Targets::First),
    writer("out-file|new-item|rename-item|tee-object", "", POWERSHELL, Targets::First),
    writer("dd", "", "", Targets::Behind("of=")),
    writer("curl|sort", "", "-o --output -H -d -X", Targets::ValuesOf("-o --output")),
    writer("wget", "", "-O -P", Targets::ValuesOf("-O -P --output-document")),
    writer("tar", "-O --to-stdout", TAR, Targets::Nothing),
    writer("tar", "-x --extract --get", TAR, Targets::UnpackedTo("-C --directory")),
    writer("unzip", "-l -p -t -v -c -Z", "-d", Targets::Nothing),
    writer("unzip", "", "-d", Targets::UnpackedTo("-d")),
    writer("prettier", "-w --write", "--config --ignore-path", WEB_CONTENTS),
    writer("gofmt|goimports", "-w", "", Targets::Contents(&[".go"])),
    writer("shfmt", "-w --write", "", Targets::Contents(&[".sh", ".bash"])),
    writer("black|isort|ruff", "--check --check-only --diff", "", Targets::Nothing),
    writer("black|isort", "", "--config", PYTHON_CONTENTS),
    writer("ruff format", "", "--config", PYTHON_CONTENTS),
    writer("ruff check", "--fix", "--config", PYTHON_CONTENTS),
    writer("eslint", "--fix", "-c --config", Targets::Contents(&[".js", ".jsx", ".ts", ".tsx"])),
    writer("clang-format", "-i", "", Targets::Files),
    writer("git rm", "--cached", GIT, Targets::Nothing),
    writer("git rm", "-r", GIT, Targets::Trees),
    writer("git mv", "", GIT, Targets::Moved),
    writer("git restore", "-W --worktree", GIT, ALL_CONTENTS),
    writer("git restore", "-S --staged", GIT, Targets::Nothing),
    writer("git clean", "-x -X", GIT, ALL_CONTENTS),
    writer("git rm|clean", "", GIT, Targets::Files),
    writer("git restore", "", GIT, ALL_CONTENTS),
    writer("git checkout", "", "-C -c -b -B --orphan", Targets::AfterRevision),
];

/// What `program` changes, in the words of its `arguments`.
pub(super) fn made_by<'a>(program: &str, arguments: &'a [String]) -> Vec<Change<&'a str>> {
    for writer in WRITERS.iter().filter(|writer| is_command(writer.name, program, arguments)) {
        let parsed = Arguments::parse(arguments, writer.value_options);
        if writer.needs.is_empty() || parsed.has(writer.needs) {
            return writer.changes(arguments, &parsed);
        }
    }
    Vec::new()
}

/// `arguments` with tar's old style spelled out: `xzf a.tar` is `-x -z -f a.tar`.
pub(super) fn with_dashes<'a>(program: &str, arguments: &'a [String]) -> Cow<'a, [String]> {
    let Some((letters, rest)) = arguments.split_first() else { return arguments.into() };
    if program != "tar" || letters.starts_with('-') {
        return arguments.into();
    }
    let mut rest = rest.iter().cloned();
    let mut words = Vec::new();
    for letter in letters.chars() {
        words.push(format!("-{letter}"));
        if matches!(letter, 'C' | 'f') {
            words.extend(rest.next());
        }
    }
    words.into_iter().chain(rest).collect()
}

impl Writer {
    fn changes<'a>(&self, words: &'a [String], parsed: &Arguments<'a>) -> Vec<Change<&'a str>> {
        let subcommands = self.name.matches(' ').count();
        // The empty operand is that of `sed -i ''`.
        let operands =
            parsed.operands.iter().copied().skip(subcommands).filter(|it| !it.is_empty());
        match self.targets {
            Targets::Files => operands.map(Change::File).collect(),
            Targets::Trees => operands.map(Change::Tree).collect(),
            Targets::First => operands.take(1).map(Change::File).collect(),
            Targets::AfterScript => {
                // `chmod -x FILE` has its mode for an option.
                let has_script = parsed.has(SCRIPT_OPTIONS) || operands.clone().count() == 1;
                operands.skip(usize::from(!has_script)).map(Change::File).collect()
            }
            Targets::Contents(extensions) => {
                operands.map(|of| Change::Contents { of, extensions }).collect()
            }
            Targets::AfterRevision => {
                let paths: Vec<&str> = match words.iter().position(|word| word == "--") {
                    Some(at) => words[at + 1..].iter().map(String::as_str).collect(),
                    // No revision starts with a dot.
                    None => operands
                        .enumerate()
                        .filter(|(at, word)| *at > 0 || word.starts_with('.'))
                        .map(|(_, word)| word)
                        .collect(),
                };
                paths.into_iter().map(|of| Change::Contents { of, extensions: &[] }).collect()
            }
            Targets::UnpackedTo(options) => {
                vec![Change::File(parsed.values(options).last().unwrap_or("."))]
            }
            Targets::Copied => copies(operands.collect(), parsed),
            Targets::Moved => {
                let with_removal = |copy| match copy {
                    Change::Copy { from, .. } => vec![Change::Tree(from), copy],
                    _ => vec![copy],
                };
                copies(operands.collect(), parsed).into_iter().flat_map(with_removal).collect()
            }
            Targets::ValuesOf(options) => parsed.values(options).map(Change::File).collect(),
            Targets::Behind(key) => {
                operands.filter_map(|word| word.strip_prefix(key)).map(Change::File).collect()
            }
            Targets::Nothing => Vec::new(),
        }
    }
}

fn copies<'a>(mut operands: Vec<&'a str>, parsed: &Arguments<'a>) -> Vec<Change<&'a str>> {
    let named = parsed.values(DESTINATION_OPTIONS).next();
    let Some(to) = named.or_else(|| operands.pop()) else { return Vec::new() };
    operands.into_iter().map(|from| Change::Copy { from, to }).collect()
}
