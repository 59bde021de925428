//! The reader of checks, their patterns and their matcher.
//!
//! An input's first line is a check or a pattern, and each further line a step.
#![no_main]

use std::rc::Rc;

use memkit_core::{Check, SearchedText, TextPattern};
use memkit_pack::format::{self, Format};
use memkit_rules::{CallResult, CheckLedger, Checks, Edit, FilePath, Passage, Response, Step};

const ORDERED: &str = "{at: [{run: '*', has: PATTERN}, {edit: '**', lacks: PATTERN}, {reply: true}], \
    after: {prompt: true}, unless: {run: a}}";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = String::from_utf8_lossy(bytes);
    let (first, steps) = input.split_once('\n').unwrap_or((&input, ""));
    search(first, steps);

    let mut checks = read(first);
    checks.extend(read(&ORDERED.replace("PATTERN", &format!("'{}'", first.replace('\'', "''")))));
    for check in checks.iter().filter(|check| check.fault().is_none()) {
        assert_eq!(&Check::from_json(&check.to_json()), check);
    }
    play(&Checks::new(&checks), steps);
});

fn read(check: &str) -> Vec<Check> {
    let note = format!("---\nchecks:\n  - {check}\n---\nText\n");
    let items = format::parse(Format::Note, "memory/a.md", &note).items;
    items.into_iter().flat_map(|item| item.entry.when.checks).collect()
}

/// A pattern that isn't compiled yet passes over no text that it would match.
fn search(source: &str, text: &str) {
    let (pattern, text) = (TextPattern::new(source), SearchedText::new(text));
    let before = pattern.find(&text);
    // A text this long is searched whatever it holds, so this compiles the pattern.
    pattern.find(&SearchedText::new("\n".repeat(65 << 10)));
    assert_eq!(pattern.find(&text), before);
}

fn play(checks: &Checks, steps: &str) {
    let (mut ledger, mut turn, mut held_turn) = (CheckLedger::default(), 0, None);
    for line in steps.lines().take(50) {
        let kind = line.len() % 4;
        turn += u32::from(kind == 0);
        let step = match kind {
            0 => Step::of_prompt(line, turn),
            1 => Step::of_reply(line, turn),
            _ => call(line, turn),
        };
        let observed = checks.observe(&step);
        let findings = ledger.judge(&observed);
        let is_stop = findings.iter().any(|found| matches!(found.response, Response::Stop(_)));
        if is_stop && kind == 1 {
            assert_ne!(held_turn.replace(turn), Some(turn), "a turn was held back twice");
        }
        let passage = if is_stop { Passage::Refused } else { Passage::LetThrough };
        ledger.record(&observed, &findings, passage);
        if line.contains('!') {
            ledger.record_result(step.id, step.digest, CallResult::Failed);
        }
    }
}

/// A call that runs `line`, and writes it to the file that its first word names.
fn call(line: &str, turn: u32) -> Step<'_> {
    let name = line.split(' ').next().unwrap_or(line);
    let mut step = Step::new(name, turn);
    step.digest = memkit_core::hash(line);
    step.add_shell_line(line);
    let (relative, absolute) = (vec![name.to_owned()], format!("/{name}"));
    let mut edit = Edit::new(FilePath { real: name.into(), relative, absolute, home: "/".into() });
    edit.text = Some(Rc::new(SearchedText::new(line)));
    step.edits.push(edit);
    step
}
