//! The commands and the paths that a text names. All of these are guesses.

use super::code;

/// A shorter word, such as `e.g`, is not taken for the name of a file.
const MIN_FILE_NAME: usize = 4;
/// A word of this many bytes or more is not taken for the name of a file.
pub const MAX_FILE_NAME_BYTES: usize = 200;
/// A shorter word than this that ends in `file` is no name like `Makefile`.
const MIN_BARE_FILE_NAME: usize = 7;
const MAX_EXTENSION: usize = 6;
/// Programs whose next word says what they do, and whose name is no everyday word.
const TOOLS: &str = "alembic ansible apt aws az bun cargo composer deno docker dotnet flutter \
    gcloud gh git gradle helm kubectl mvn npm npx pip pnpm podman poetry prisma rails rake \
    systemctl terraform uv yarn";
/// Programs whose name is also an everyday word, so that they count only in code.
const TOOLS_IN_CODE: &str = "brew bundle go just make mix swift task";
/// What follows a program's name in prose about it: "git is", "with npm and".
const NO_SUBCOMMANDS: &str = "a and as at but by can does for from has history in instead is it \
    not of on only or rewrites so the to was when will with";

/// A program with its subcommand, such as `git push`, for each command in `text`.
pub fn commands(text: &str) -> Vec<String> {
    let mut found: Vec<String> = commands_in_code(text);
    let words: Vec<&str> = text.split_whitespace().collect();
    for pair in words.windows(2) {
        let next = pair[1].trim_end_matches(['.', ',', ';', ':', ')']);
        if has(TOOLS, pair[0]) && is_plain(next) && !has(NO_SUBCOMMANDS, next) {
            let command = format!("{} {next}", pair[0]);
            // A longer form of the command may have been found in code.
            if !found.iter().any(|longer| longer.starts_with(&command)) {
                found.push(command);
            }
        }
    }
    deduplicated(found)
}

/// Like [`commands`], for those in backticks or in a fence alone.
pub fn commands_in_code(text: &str) -> Vec<String> {
    let parts = code::all(text).into_iter().flat_map(|code| code.text().split("&&"));
    deduplicated(parts.filter_map(command).collect())
}

/// `gh pr merge --squash` gives `gh pr merge`, and `./deploy.sh prod` gives `./deploy.sh`.
pub fn command(code: &str) -> Option<String> {
    let words: Vec<&str> = code.trim().trim_start_matches("$ ").split_whitespace().collect();
    let (&program, rest) = words.split_first()?;
    if program.ends_with(".sh") {
        return Some(program.to_owned());
    }

    let is_tool = has(TOOLS, program) || has(TOOLS_IN_CODE, program);
    let has_option = rest.iter().any(|word| word.strip_prefix('-').is_some_and(is_option_name));
    if !is_plain(program) || rest.is_empty() || !(is_tool || has_option) {
        return None;
    }
    // For these, the first subcommand only names a group.
    let is_group = matches!(program, "gh" | "aws" | "az") || matches!(rest[0], "run" | "compose");
    let subcommands = rest.iter().take(1 + usize::from(is_group)).take_while(|word| is_plain(word));
    let command: Vec<&str> = [program].into_iter().chain(subcommands.copied()).collect();
    (command.len() > 1 || !is_tool).then(|| command.join(" "))
}

/// A pattern for each path in `text`: `src/app.rs` as it is, and `src/billing/**` for
/// `src/billing/`. A bare name such as `schema.sql` counts only in backticks.
pub fn paths(text: &str) -> Vec<String> {
    let spans = code::all(text).into_iter().map(code::Code::text);
    let words = text.split_whitespace().map(|word| {
        word.trim_start_matches(['(', '"', '`'])
            .trim_end_matches(['.', ',', ';', ':', ')', '"', '`'])
    });
    let candidates = spans.chain(words.filter(|word| word.contains('/')));
    deduplicated(candidates.filter_map(path).collect())
}

fn path(word: &str) -> Option<String> {
    let word = word.trim_start_matches("./");
    let pattern = if word.ends_with('/') { format!("{word}**") } else { word.to_owned() };
    // A pattern counts if a file that it matches would.
    let example =
        pattern.strip_suffix("/**").map_or(pattern.clone(), |folder| format!("{folder}/a.b"));
    is_file(&example.replace('*', "a")).then_some(pattern)
}

/// Whether `word` is a file's relative path, surely enough to tell the user so: `src/cart.ts`, but
/// not `/etc/hosts.allow`, `../a.md`, `and/or`, `v1/2.0`, `user.fullName` or `src/*.ts`.
pub fn is_file(word: &str) -> bool {
    let extension = word.rsplit_once('.').map_or("", |(_, extension)| extension);
    word.chars().all(|ch| ch.is_alphanumeric() || "/._-".contains(ch))
        && !word.starts_with(['/', '-'])
        && !word.contains("..")
        && extension.len() <= MAX_EXTENSION
        && extension.starts_with(|ch: char| ch.is_ascii_alphabetic())
&& extension.chars().all(|ch| ch.is_ascii_alphanumeric())
// `model.R`, but not `user.Name`.
&& (extension == extension.to_lowercase() || extension == extension.to_uppercase())
}

/// The words of `text` that may be files, such as `app.rs`, `src/bin` and `Makefile`. This is wider
/// than [`is_file`], since a wrong guess is only ever compared with the path of a real file.
pub fn possible_files(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|ch: char| !ch.is_alphanumeric() && !"/._-@".contains(ch));
    words.map(|word| word.trim_end_matches('.').trim_start_matches("./")).filter(|word| {
        let has_extension =
            word.rsplit_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
        let is_bare_name = word.len() >= MIN_BARE_FILE_NAME && word.ends_with("file");
        (MIN_FILE_NAME..MAX_FILE_NAME_BYTES).contains(&word.len())
            && (has_extension || is_bare_name || word.contains('/'))
    })
}

fn is_plain(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase())
        && word.chars().all(|ch| matches!(ch, 'a'..='z' | '0'..='9' | '-' | '_' | ':'))
        && !word.ends_with(':')
}

fn is_option_name(name: &str) -> bool {
    name.trim_start_matches('-').starts_with(|first: char| first.is_ascii_alphabetic())
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn deduplicated(mut all: Vec<String>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    all.retain(|value| seen.insert(value.clone()));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commands_in_a_text() {
        for (text, expected) in [
            ("Never `git push --force`.", &["git push"][..]),
            ("Lint before git push, always.", &["git push"]),
            ("```\n$ make lint && gh pr merge 12\n```", &["make lint", "gh pr merge"]),
            ("`npm run build`, `rm -rf dist`", &["npm run build", "rm"]),
            ("Run `scripts/snapshot.sh` first", &["scripts/snapshot.sh"]),
            ("We go home, since git is slow and make sure of it.", &[]),
            ("`const x = 1`, `connection was refused`, `npm`", &[]),
        ] {
            assert_eq!(commands(text), expected, "{text}");
        }
    }

    #[test]
    fn the_paths_in_a_text() {
        for (text, expected) in [
            ("Edit ./src/app.rs, not `gen/`.", &["gen/**", "src/app.rs"][..]),
            ("See stats/model.R and docs/café.md", &["stats/model.R", "docs/café.md"]),
            ("`schema.sql` and `db/**`", &["schema.sql", "db/**"]),
            (
                "Yes and/or no, e.g. `v1.2`, `user.fullName`, https://a.example/b.html, /etc/hosts",
                &[],
            ),
        ] {
            assert_eq!(paths(text), expected, "{text}");
        }
    }
}
