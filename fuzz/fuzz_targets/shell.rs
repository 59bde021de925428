//! The matcher of shell lines, which a guard rests on.
#![no_main]

use memkit_rules::shell::{Change, Commands, line_runs};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let line = String::from_utf8_lossy(bytes);
    let (pattern, rest) = line.split_once('\n').unwrap_or(("rm -rf", &line));
    line_runs(rest, pattern);

    // Nothing that follows a command can hide it.
    assert!(line_runs(&format!("git push\n{line}"), "git push"));
    let commands = Commands::parse(&format!("rm a\n{line}"));
    assert!(commands.changes().any(|change| *change == Change::File("a".into())));
});
