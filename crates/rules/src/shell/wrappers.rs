//! Programs that run another command, and where among their arguments that command starts.

use std::collections::BTreeSet;

use super::options::{is_listed, is_option, may_take_value};
use super::split::is_assignment;

/// The inner command is looked for within this many of a wrapper's arguments.
const MAX_OWN_WORDS: usize = 200;

pub(super) struct Wrapper {
    /// The program and its subcommands, with a `_` for each operand such as a host or a container.
    words: &'static str,
    /// The options that take a value. Other long options may too, unless they are known not to.
    value_options: &'static str,
    pub runs: Runs,
}

/// What a wrapper does with the words behind its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Runs {
    Command,
    /// Joins the words into a line, and gives that to a shell.
    Line,
    /// Runs the first word as a file, if it has an extension: `python deploy.py`.
    Script,
}

const fn command(words: &'static str, value_options: &'static str) -> Wrapper {
    Wrapper { words, value_options, runs: Runs::Command }
}

const fn line(words: &'static str, value_options: &'static str) -> Wrapper {
    Wrapper { words, value_options, runs: Runs::Line }
}

const fn script(words: &'static str) -> Wrapper {
    Wrapper { words, value_options: "", runs: Runs::Script }
}

const IN_CONTAINER: &str = "-e -u -w -v -p -f -l -m -h -H";

const ALL: &[Wrapper] = &[
    command("sudo", "-u -g -C -D"),
    command("doas", "-u"),
    command("env", "-u -C"),
    command("time", "-o -f"),
    command("nohup", ""),
    command("setsid", ""),
    command("nice", "-n"),
    command("ionice", "-c -n"),
    command("stdbuf", "-i -o -e"),
    command("caffeinate", "-t -w"),
    command("command", ""),
    command("builtin", ""),
    command("exec", "-a"),
    command("timeout _", "-s -k"),
    command("flock _", "-w"),
    command("xargs", "-I -n -P -L -d -a -s -E"),
    command("parallel", "-j"),
    command("xvfb-run", "-s -n"),
    command("source", ""),
    command(".", ""),
    command("start-process", ""),
    command("gtimeout _", "-s -k"),
    command("busybox", ""),
    command("chronic", ""),
    command("unbuffer", ""),
    command("winpty", ""),
    command("strace", "-e -o -p -s"),
    command("gosu _", ""),
    command("sshpass", "-p -f"),
    command("rtk", ""),
    command("rtk proxy", ""),
    command("rtk err", ""),
    command("rtk test", ""),
    command("rtk summary", ""),
    // The runners of each language's packages.
    command("npx", "-p"),
    command("pnpx", ""),
    command("bunx", "-p"),
    command("npm exec", "-p -w"),
    command("pnpm", "-C -F"),
    command("pnpm exec", "-C -F"),
    command("pnpm dlx", "-C"),
    command("yarn", ""),
    command("yarn exec", ""),
    command("yarn dlx", "-p"),
    command("bun x", ""),
    command("corepack", ""),
    command("cross-env", ""),
    command("dotenv", "-e -f"),
    command("uvx", "-p -w"),
    command("uv run", "-p -w --with --python --env-file"),
    command("uv tool run", "-p -w"),
    command("poetry run", "-C"),
    command("pipenv run", ""),
    command("pipx run", ""),
    command("pdm run", ""),
    command("hatch run", ""),
    command("conda run", "-n -p"),
    command("bundle exec", ""),
    command("mise exec", ""),
    command("mise x", ""),
    command("asdf exec", ""),
    command("rbenv exec", ""),
    command("pyenv exec", ""),
    command("fnm exec", ""),
    command("volta run", ""),
    command("rustup run _", ""),
    command("pixi run", "-e"),
    command("rye run", ""),
    command("mamba run", "-n -p"),
    command("micromamba run", "-n -p"),
    command("devbox run", ""),
    command("direnv exec _", ""),
    // Containers, remote hosts, and other programs that take a shell line or a script.
    command("docker exec _", IN_CONTAINER),
    command("docker run _", IN_CONTAINER),
    command("docker container exec _", IN_CONTAINER),
    command("docker compose exec _", IN_CONTAINER),
    command("docker compose run _", IN_CONTAINER),
    command("podman exec _", IN_CONTAINER),
    command("podman run _", IN_CONTAINER),
    command("kubectl exec _", "-n -c"),
    command("wsl", "-d -u"),
    line("ssh _", "-p -i -l -o -F -J -L -R -D -E -b -c -m -S -W"),
    line("watch", "-n"),
    line("git submodule foreach", ""),
    line("eval", ""),
    line("invoke-expression", ""),
    line("iex", ""),
    script("python"),
    script("node"),
    script("ruby"),
    script("perl"),
    script("php"),
    script("tsx"),
    script("bun"),
    script("pwsh"),
    script("powershell"),
];

/// The wrappers that `program` can be.
pub(super) fn named(program: &str) -> impl Iterator<Item = &'static Wrapper> {
    ALL.iter().filter(move |wrapper| wrapper.words.split(' ').next() == Some(program))
}

impl Wrapper {
    /// Whether the inner command runs on another machine or in a container.
    pub(super) fn is_remote(&self) -> bool {
        self.words.split(' ').next().is_some_and(|it| is_listed("ssh docker podman kubectl", it))
    }

    /// Whether `word` is a subcommand of the wrapper itself: `pnpm rm` doesn't run `rm`.
    fn has_subcommand(&self, word: &str) -> bool {
        is_listed("pnpm yarn", self.words) && is_listed("rm install unlink ln patch", word)
    }

    /// Whether the next word is `option`'s value: true of `-u` and `-Eu`, but not of `-uci`.
    fn takes_value(&self, option: &str) -> bool {
        let is_valued = |letter: char| is_listed(self.value_options, &format!("-{letter}"));
        let mut rest = option[1..].chars().skip_while(|&letter| !is_valued(letter));
        is_listed(self.value_options, option)
            || !option.starts_with("--") && rest.next().is_some() && rest.next().is_none()
    }

    /// Each place among `arguments` at which the inner command may start. There are several where
    /// an option may or may not take a value.
    pub(super) fn starts(&self, arguments: &[String]) -> Vec<usize> {
        let expected: Vec<&str> = self.words.split(' ').skip(1).collect();
        let mut starts = Vec::new();
        // The next argument, and how many of the expected words have been seen.
        let mut pending = BTreeSet::from([(0, 0)]);
        while let Some((at, seen)) = pending.pop_first().filter(|&(at, _)| at < MAX_OWN_WORDS) {
            match (arguments.get(at), expected.get(seen)) {
                (Some(word), _) if is_option(word) => {
                    let is_valued = self.takes_value(word);
                    if is_valued || word.starts_with("--") && may_take_value(word) {
                        pending.insert((at + 2, seen));
                    }
                    if !is_valued {
                        pending.insert((at + 1, seen));
                    }
                }
                (Some(word), Some(&wanted)) if wanted == "_" || wanted == word => {
                    pending.insert((at + 1, seen + 1));
                }
                (Some(word), None) if self.runs == Runs::Command && is_assignment(word) => {
                    pending.insert((at + 1, seen));
                }
                (Some(word), None) if self.has_subcommand(word) => {}
                (_, None) if at <= arguments.len() => starts.push(at),
                _ => {}
            }
        }
        starts
    }
}
