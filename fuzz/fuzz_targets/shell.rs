//! The matcher of shell lines, which a guard rests on.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let line = String::from_utf8_lossy(bytes);
    let (pattern, rest) = line.split_once('\n').unwrap_or(("rm -rf", &line));
    memkit_rules::shell::line_runs(rest, pattern);

    // Nothing that follows a command can hide it.
    assert!(memkit_rules::shell::line_runs(&format!("git push\n{line}"), "git push"));
});
