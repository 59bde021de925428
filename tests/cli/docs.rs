//! The manual's examples and the help are true.

use crate::support::output::{assert_has, assert_lacks};
use crate::support::sandbox::{Sandbox, source};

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
fn the_help_names_every_command_and_bare_memkit_prints_it() {
    let sandbox = Sandbox::empty();
    let completions = sandbox.ok("completions fish");
    let offered = completions.lines().filter(|line| line.contains("needs_command\" -f -a"));
    let mut offered = Vec::from_iter(offered.filter_map(|line| line.split('"').nth(3)));
    offered.retain(|name| *name != "help");

    assert_eq!(sandbox.command_names(), offered);
    assert_eq!(sandbox.run("").err, sandbox.ok("--help"));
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
    use std::os::unix::fs::symlink;
    use std::path::{Path, PathBuf};

    use regex_lite::Regex;

    use crate::support::output::Output;
    use crate::support::sandbox::{HOOK, MEMKIT, Sandbox, source};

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
            let (sandbox, examples) = (new_users_machine(), examples(&page));
            let mut commands = examples.iter().map(|example| example.command.as_str());
            let first = commands.find(|command| command.starts_with("memkit "));
            if first.is_some_and(|first| !first.starts_with("memkit init")) {
                output_of(&sandbox, "memkit init");
            }
            for Example { command, shown } in &examples {
                let output = output_of(&sandbox, command);
                assert!(fits(shown, &output), "{}: `{command}` prints:\n{output}", page.display());
                count += 1;
            }
        }
        assert!(count >= 50, "only {count} examples were found");
    }

    #[test]
    fn the_readme_starts_with_what_the_agent_really_gets() {
        let sandbox = Sandbox::new();
        let readme = sandbox.read(source("README.md"));
        let part = |start, end| readme.split_once(start).unwrap().1.split_once(end).unwrap().0;
        sandbox.write("memory/migrations.md", part("```markdown\n", "```"));
        assert_eq!(sandbox.ask(part("\n> ", "\n")).context(), part("```xml\n", "\n```"));
    }

    #[test]
    fn every_link_leads_to_a_page_and_a_heading() {
        let link = Regex::new(r"\]\(([^)#:]*)(#[^)]*)?\)").unwrap();
        let (code, sign) = (Regex::new("(?s)```.*?```|`[^`\n]*`"), Regex::new(r"[^\w -]"));
        let (code, sign) = (code.unwrap(), sign.unwrap());
        let anchor = |heading: &str| {
            format!("#{}", sign.replace_all(heading, "").trim().replace(' ', "-").to_lowercase())
        };
        for page in pages() {
            let text = fs::read_to_string(&page).unwrap();
            for found in link.captures_iter(&code.replace_all(&text, "")) {
                let target =
                    if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
                let content =
                    fs::read(target).map(|all| String::from_utf8_lossy(&all).into_owned());
                let leads_there = content.is_ok_and(|content| {
                    let mut headings = content.lines().filter(|line| line.starts_with('#'));
                    found
                        .get(2)
                        .is_none_or(|wanted| headings.any(|one| anchor(one) == wanted.as_str()))
                });
                assert!(leads_there, "{}: {}", page.display(), &found[0]);
            }
        }
    }

    fn pages() -> Vec<PathBuf> {
        let docs = source("docs").read_dir().unwrap();
        let files =
            docs.map(|page| page.unwrap().path()).chain(["README.md", "CHANGELOG.md"].map(source));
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

    fn new_users_machine() -> Sandbox {
        let sandbox = Sandbox::committed();
        fs::create_dir(sandbox.home.join("bin")).unwrap();
        for (name, program) in [("memkit", MEMKIT), ("memkit-recall", HOOK)] {
            symlink(program, sandbox.home.join("bin").join(name)).unwrap();
        }
        sandbox
    }

    /// Both streams, with the paths that the manual's reader has.
    fn output_of(sandbox: &Sandbox, command: &str) -> String {
        let mut shell = sandbox.command("sh");
        shell.env_remove("MEMKIT_HOME");
        shell.args(["-c", &format!("exec 2>&1; PATH=$HOME/bin:$PATH; {command}")]);
        Output::of(shell, "")
            .out
            .replace(sandbox.root.to_str().unwrap(), "/home/you/shop")
            .replace(sandbox.home.to_str().unwrap(), "/home/you")
    }

    /// `…` stands for a part of a word that differs from run to run, such as a random tag.
    fn fits(shown: &str, output: &str) -> bool {
        let trimmed =
            |text: &str| Vec::from_iter(text.trim().lines().map(str::trim_end)).join("\n");
        let pattern = regex_lite::escape(&trimmed(shown)).replace('…', r"\S+");
        Regex::new(&format!("^{pattern}$")).unwrap().is_match(&trimmed(output))
    }
}
