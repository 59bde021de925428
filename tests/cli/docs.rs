//! The manual's examples and the help are true.

use crate::output::{assert_has, assert_lacks};
use crate::sandbox::{Sandbox, source};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[test]
fn the_help_of_every_command_has_an_example_and_no_colour_in_a_pipe() {
    let sandbox = Sandbox::empty();
    for command in sandbox.command_names() {
        let help = sandbox.ok(&format!("{command} --help"));
        assert_has(&help, "Example");
        assert_lacks(&help, "\u{1b}");
    }
}

#[test]
fn every_command_has_a_place_in_the_manual() {
    let sandbox = Sandbox::empty();
    let manual = sandbox.read(source("docs/commands.md"));
    let commands = sandbox.command_names();

    assert!(commands.len() >= 25);
    for command in commands {
        assert_has(&manual, &format!("| `{command}"));
    }
}

#[test]
fn completions_know_the_options() {
    assert_has(&Sandbox::empty().ok("completions zsh"), "--replaces");
}

#[test]
fn the_program_and_the_plugin_have_one_version() {
    let sandbox = Sandbox::empty();
    assert_eq!(sandbox.ok("--version"), format!("memkit {VERSION}\n"));
    assert_eq!(sandbox.read_json(source("plugin/.claude-plugin/plugin.json"))["version"], VERSION);
}

#[cfg(unix)]
mod examples {
    use std::fs;
    use std::path::{Path, PathBuf};

    use crate::output::Output;
    use crate::sandbox::{Sandbox, source};

    /// A command of a `console` block, and the output that the page shows for it.
    struct Example {
        command: String,
        shown: String,
    }

    /// Each page has a repository of its own, in which its examples run in order.
    #[test]
    fn the_examples_run_as_shown() {
        let mut count = 0;
        for page in pages() {
            let sandbox = Sandbox::empty();
            for example in examples(&page) {
                check(&sandbox, &page, &example);
                count += 1;
            }
        }
        assert!(count >= 20, "only {count} examples were found");
    }

    fn pages() -> Vec<PathBuf> {
        let docs = source("docs").read_dir().unwrap();
        let files = docs.map(|page| page.unwrap().path()).chain([source("README.md")]);
        files.filter(|file| file.extension().unwrap() == "md").collect()
    }

    fn examples(page: &Path) -> Vec<Example> {
        let text = format!("\n{}", fs::read_to_string(page).unwrap());
        let mut examples = Vec::new();
        for rest in text.split("\n```console").skip(1) {
            let block = rest.split("\n```\n").next().unwrap();
            for example in block.split("\n$ ").skip(1) {
                let (command, shown) = example.split_at(command_length(example));
                examples.push(Example { command: command.to_owned(), shown: shown.to_owned() });
            }
        }
        examples
    }

    /// A command ends with its here-document, or else with its line.
    fn command_length(example: &str) -> usize {
        match example.find("\nEOF") {
            Some(at) => at + "\nEOF".len(),
            None => example.find('\n').unwrap_or(example.len()),
        }
    }

    /// Every line that is shown must be in the real output, in order. `…` stands for any text.
    fn check(sandbox: &Sandbox, page: &Path, example: &Example) {
        let mut shell = sandbox.command("sh");
        shell.args(["-c", &example.command]);
        let output = Output::of(shell, "").ok();

        let mut rest = output.as_str();
        for part in example.shown.split(['\n', '…']).map(str::trim) {
            let Some((_, after)) = rest.split_once(part) else {
                panic!("{}: `{part}` is not in:\n{output}", page.display());
            };
            rest = after;
        }
    }
}
