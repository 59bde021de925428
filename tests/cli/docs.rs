//! The manual's examples and the help are true.

use crate::sandbox::*;

/// Runs each `console` block of each page, in a repository of the page's own. Every line of the
/// output that is shown must be in the real one, in order; `…` stands for any text.
#[cfg(unix)]
#[test]
fn the_examples_run_as_shown() {
    let mut commands = 0;
    for page in source("docs")
        .read_dir()
        .unwrap()
        .map(|page| page.unwrap().path())
        .chain([source("README.md")])
    {
        let sandbox = Sandbox::empty();
        let text = format!("\n{}", sandbox.read(&page));
        for block in
            text.split("\n```console").skip(1).map(|rest| rest.split("\n```\n").next().unwrap())
        {
            for example in block.split("\n$ ").skip(1) {
                let end = example
                    .find("\nEOF")
                    .map(|at| at + 4)
                    .or(example.find('\n'))
                    .unwrap_or(example.len());
                let mut shell = sandbox.command("sh");
                shell.args(["-c", &example[..end]]);
                let output = run(shell, b"").ok();
                let mut rest = output.as_str();
                for part in example[end..].split(['\n', '…']).map(str::trim) {
                    rest = rest
                        .split_once(part)
                        .unwrap_or_else(|| {
                            panic!("{}: `{part}` is not in:\n{output}", page.display())
                        })
                        .1;
                }
                commands += 1;
            }
        }
    }
    assert!(commands >= 20);
}

#[test]
fn every_command_has_an_example_and_a_place_in_the_manual() {
    let sandbox = Sandbox::empty();
    let (help, manual) = (sandbox.ok(&["--help"]), sandbox.read(source("docs/commands.md")));
    let commands: Vec<&str> = help
        .lines()
        .filter_map(|line| line.strip_prefix("  ")?.split(' ').next())
        .filter(|word| word.starts_with(char::is_alphabetic))
        .collect();
    assert_eq!(commands.len(), 25);
    for command in commands {
        has(&sandbox.ok(&[command, "--help"]), &["Example"], &["\u{1b}"]);
        has(&manual, &[&format!("| `{command}")], &[]);
    }
    has(&sandbox.ok(&["completions", "zsh"]), &["--replaces"], &[]);
    has(&sandbox.ok(&["--version"]), &[env!("CARGO_PKG_VERSION")], &[]);
    has(&sandbox.read(source(".claude-plugin/plugin.json")), &[env!("CARGO_PKG_VERSION")], &[]);
}
