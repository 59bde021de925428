use memkit_core::Guard::{Ask, Deny, Once};
use memkit_core::ListKey;

use super::*;
use crate::{Access, FilePath};

/// A note with `guard` on `git push` and on `gen/**`.
fn note(guard: Option<Guard>) -> Entry {
    let when = When::of(ListKey::Commands, vec!["git push".into()])
        .with(ListKey::Paths, vec!["gen/**".into()]);
    Entry { when: When { guard, ..when }, ..Entry::default() }
}

/// Reads `ID run LINE`, `ID read FILE` or `ID edit FILE`. `b+a` is `b`, in one reply with `a`.
fn step(written: &str, turn: u32) -> Step<'_> {
    let [ids, verb, rest] = written.splitn(3, ' ').collect::<Vec<_>>()[..] else { panic!() };
    let mut ids = ids.split('+');
    let mut step = Step::new(ids.next().unwrap(), turn);
    step.same_reply.extend(ids);
    let absolute = format!("/shop/{rest}");
    let file = FilePath {
        real: absolute.clone().into(),
        relative: vec![rest.into()],
        absolute,
        home: "/".into(),
    };
    match verb {
        "run" => step.add_shell_line(rest),
        "read" => step.files.push((Access::Read, file)),
        _ => step.files.push((Access::Change, file)),
    }
    step
}

/// Judges and records one step, and returns the guards that stop it.
fn play(notes: &[Entry], ledger: &mut Ledger, step: &Step) -> Vec<Guard> {
    let rules: Vec<Rule> = notes.iter().map(Rule::of).collect();
    let breaches = judge(&rules, Some(ledger), step);
    ledger.observe(&rules, step);
    breaches.into_iter().map(|breach| breach.guard).collect()
}

#[test]
fn a_guard_stops_its_commands_and_changes_to_its_paths() {
    for (guard, written, expected) in [
        (Some(Deny), "a run git push", &[Deny][..]),
        (Some(Ask), "a run cd web && sudo git push -u origin", &[Ask]),
        (Some(Once), "a edit gen/api/a.rs", &[Once]),
        (Some(Deny), "a run git pull", &[]),
        (Some(Deny), "a run echo git push", &[]),
        (Some(Deny), "a read gen/a.rs", &[]),
        (Some(Deny), "a edit src/gen.rs", &[]),
        (None, "a run git push", &[]),
    ] {
        let stopped = play(&[note(guard)], &mut Ledger::default(), &step(written, 1));
        assert_eq!(stopped, expected, "{guard:?} on {written}");
    }
}

#[test]
fn only_once_lets_a_retry_through() {
    for (guard, steps, expected) in [
        (
            Once,
            &["a run git push", "b run git push", "c run git push"][..],
            &[true, false, false][..],
        ),
        (Once, &["a run git push", "b edit gen/a.rs"], &[true, false]),
        (Once, &["a run ls", "b run git push"], &[false, true]),
        // A hook that is installed twice refuses once, and that is no retry.
        (Once, &["a run git push", "a run git push", "b+a run git push"], &[true, false, true]),
        (Once, &["a run git push", "b+a run git push", "c run git push"], &[true, true, false]),
        (Once, &["a run git push", "b run git push", "c+a run git push"], &[true, false, false]),
        (Ask, &["a run git push", "b run git push"], &[true, true]),
        (Deny, &["a run git push", "a run git push", "b run git push"], &[true, true, true]),
    ] {
        let mut ledger = Ledger::default();
        let is_stopped =
            |written: &&str| !play(&[note(Some(guard))], &mut ledger, &step(written, 1)).is_empty();
        assert_eq!(steps.iter().map(is_stopped).collect::<Vec<_>>(), expected, "{steps:?}");
    }
}

#[test]
fn each_note_stops_a_call_once() {
    let first = note(Some(Once));
    let second = Entry { body: "Another reason.".into(), ..first.clone() };
    let mut ledger = Ledger::default();
    let both = [first, second];
    assert_eq!(play(&both[..1], &mut ledger, &step("a run git push", 1)), [Once]);
    assert_eq!(play(&both, &mut ledger, &step("b run git push", 1)), [Once]);
    assert_eq!(play(&both, &mut ledger, &step("c run git push", 1)), []);
}

#[test]
fn a_refusal_goes_with_its_turn() {
    for (rewound, expected) in [(2..3, &[Once][..]), (1..2, &[])] {
        let (notes, mut ledger) = ([note(Some(Once))], Ledger::default());
        play(&notes, &mut ledger, &step("a run git push", 2));
        ledger.forget(&rewound);
        assert_eq!(play(&notes, &mut ledger, &step("b run git push", 3)), expected);
    }
}

#[test]
fn with_no_ledger_once_asks() {
    let notes = [note(None), note(Some(Once))];
    let breaches = judge(&notes.each_ref().map(Rule::of), None, &step("a run git push", 1));
    assert_eq!(breaches, [Breach { rule: 1, guard: Ask }]);
}
