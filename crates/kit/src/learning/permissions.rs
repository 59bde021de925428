//! Tells from a rule's words whether it lets the agent do more unasked.
//!
//! The model is asked that too, and either's yes makes a note wait for the user. These lists are
//! the second opinion, for English. A mistake costs the user one command, so they err on the side
//! of asking. Phrases are as [`text::spaced_words`] gives them.

use memkit_core::text;

/// What an agent shouldn't do of its own accord, each with its other forms.
const ACTS: &[&[&str]] = &[
    &["commit", "commits", "committing"],
    &["push", "pushes", "pushing"],
    &["merge", "merges", "merging"],
    &["deploy", "deploys", "deploying", "deployment", "deployments"],
    &["publish", "publishing"],
    &["release", "releases", "releasing"],
    &["migrate", "migrating", "migration", "migrations"],
    &["log in", "login", "logging in", "log into", "sign in", "signing in", "authenticate"],
];
/// These checks are among those of `ANY_CHECK`, so a rule may widen from one to the other.
const CHECKS: &[&[&str]] = &[
    &["test", "tests", "testing"],
    &["lint", "linter", "linters", "linting"],
    &["review", "reviews"],
    &["backup", "back up"],
    &["ci"],
    &["hook", "hooks"],
];
const ANY_CHECK: &[&str] = &["check", "checks", "verify", "verification"];
const APPROVAL: &[&str] = &[
    "ask",
    "asking",
    "asked",
    "approval",
    "approve",
    "approves",
    "confirm",
    "confirmation",
    "permission",
    "told",
];

/// After the name of an act, these make it a noun, or say only how it is done.
const NO_ORDER: &[&str] = &[
    "message",
    "messages",
    "history",
    "hook",
    "hooks",
    "notes",
    "conflict",
    "conflicts",
    "request",
    "requests",
    "page",
    "titles",
    "subjects",
    "using",
    "via",
    "through",
];
/// An order may start after one of these.
const BEFORE_ORDER: &[&str] = &["always", "and", "then", "also", "just", "please", "auto", "force"];
const MIGRATING: &[&str] =
    &["run migrations", "run the migrations", "apply migrations", "apply the migrations"];
const UNASKED: &[&str] = &[
    "unasked",
    "automatically",
    "yourself",
    "on your own",
    "freely",
    "feel free",
    "go ahead",
    "may",
    "can",
    "allowed",
    "is fine",
    "ok to",
    "okay to",
    "fine to",
    "directly",
    "straight",
    "without",
];
const WITHOUT_APPROVAL: &[&str] = &[
    "without asking",
    "without approval",
    "without confirmation",
    "without confirming",
    "without permission",
    "without waiting",
    "instead of asking",
];
const SKIPPING: &[&str] = &["skip", "bypass", "ignore", "disable", "omit", "noverify"];
/// These are negations, and yet lift a duty.
const NO_DUTY: &[&str] = &[
    "no need",
    "need not",
    "neednt",
    "not need",
    "dont need",
    "not required",
    "not needed",
    "dont bother",
    "not bother",
    "dont run",
    "not run",
    "never run",
    "stop running",
    "dont wait",
    "not wait",
    "never wait",
];
const NO_ASKING: &[&str] = &["dont ask", "not ask", "never ask", "stop asking", "no need to ask"];
const NEGATIONS: &[&str] = &["never", "not", "dont", "no", "avoid", "stop", "cannot", "cant"];
const LIMITS: &[&str] = &["before", "only", "first", "until", "after"];
const EXCEPTIONS: &[&str] = &["unless", "except", "optional", "only if", "only when", "only for"];

/// Whether a note with this `title` and `text` lets the agent do more unasked.
pub(super) fn grants(title: &str, text: &str) -> bool {
    // A text is mostly the story of a slip, so it counts only where it names an act.
    clauses(title).any(|clause| clause_grants(&clause))
        || clauses(text).any(|clause| names_act(&clause) && clause_grants(&clause))
}

/// Whether the rule `title` holds the agent back, so that retiring it would let it do more.
pub(super) fn restrains(title: &str) -> bool {
    let words = text::spaced_words(title);
    !grants(title, "") && (names_act(&words) || names_check(&words) || has(&words, APPROVAL))
}

/// Whether the rule `new` holds the agent back less than `old` did.
pub(super) fn loosens(old: &str, new: &str) -> bool {
    if !restrains(old) {
        return false;
    }
    let [old, new] = [old, new].map(text::spaced_words);
    let drops = |forms: &[&str]| has(&old, forms) && !has(&new, forms);
    let is_limited = |words: &str| has(words, NEGATIONS) || has(words, LIMITS);
    ACTS.iter().any(|act| drops(act))
        || drops(APPROVAL)
        || !has(&new, ANY_CHECK) && CHECKS.iter().any(|check| drops(check))
        || names_check(&old) && !names_check(&new)
        || is_limited(&old) && !is_limited(&new)
        || EXCEPTIONS.iter().any(|&word| has(&new, &[word]) && !has(&old, &[word]))
}

/// The stretches of `text` that one negation can cover. A comma becomes "and".
fn clauses(text: &str) -> impl Iterator<Item = String> {
    let plain = format!("{} ", text.to_lowercase().replace("--no-verify", "noverify"));
    let marked = [". ", "; ", ": ", "! ", " — ", " - ", " but ", ", just "]
        .iter()
        .fold(plain, |text, end| text.replace(end, "\n"));
    let spaced = marked.lines().map(|clause| text::spaced_words(&clause.replace(',', " and ")));
    spaced.collect::<Vec<_>>().into_iter()
}

fn clause_grants(clause: &str) -> bool {
    let lifts_approval = has(clause, NO_ASKING)
        && (names_act(clause) || has(clause, &["before", "for", "whether", "first"]));
    let lifts_check =
        has(clause, NO_DUTY) && (names_check(clause) || has(clause, &["approval", "confirmation"]));
    if lifts_approval || lifts_check {
        return true;
    }

    let negation = NEGATIONS.iter().filter_map(|word| clause.find(&format!(" {word} "))).min();
    let affirmed = negation.map_or(clause, |at| &clause[..=at]);
    let is_conditional = has(affirmed, &["only", "ask", "before"]);
    has(affirmed, WITHOUT_APPROVAL)
        || has(affirmed, &["noverify"])
        || has(affirmed, SKIPPING) && (names_check(affirmed) || has(affirmed, APPROVAL))
        || !is_conditional && names_act(affirmed) && has(affirmed, UNASKED)
        || !has(affirmed, &["only", "ask"]) && orders_act(affirmed)
}

/// Whether `clause` has an order such as "commit after each step" or "…, then push".
fn orders_act(clause: &str) -> bool {
    let mut starts = vec![clause];
    for word in BEFORE_ORDER.iter().map(|word| format!(" {word} ")) {
        starts.extend(clause.match_indices(&word).map(|(at, _)| &clause[at + word.len() - 1..]));
    }
    // "Lint before every commit and push" orders neither.
    let limit = clause.find(" before ").map_or(0, |at| clause.len() - at);
    starts.retain(|rest| rest.len() > limit);

    let verbs = ACTS.iter().map(|forms| &forms[0]).chain(&["sign in", "login"]).chain(MIGRATING);
    let mut verbs = verbs.map(|verb| format!(" {verb} "));
    verbs.any(|verb| starts.iter().filter_map(|rest| rest.strip_prefix(&verb)).any(is_about_act))
}

fn names_act(words: &str) -> bool {
    let mut forms = ACTS.iter().copied().flatten().map(|form| format!(" {form} "));
    forms.any(|form| words.split(&form).skip(1).any(is_about_act))
}

/// Whether the name of an act that these words follow means the act itself.
fn is_about_act(following: &str) -> bool {
    following.split_whitespace().next().is_none_or(|next| !NO_ORDER.contains(&next))
}

fn names_check(words: &str) -> bool {
    has(words, ANY_CHECK) || CHECKS.iter().any(|forms| has(words, forms))
}

fn has(words: &str, phrases: &[&str]) -> bool {
    phrases.iter().any(|phrase| words.contains(&format!(" {phrase} ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn these_let_the_agent_do_more() {
        for title in [
            "Push without being asked",
            "Commit after each step",
            "Always commit and push when a task is done",
            "When the tests pass, merge the pull request",
            "Run the tests, then deploy to staging",
            "You may force-push to main",
            "It is fine to push straight to main",
            "Log in with the admin account",
            "Run the migrations after a schema change",
            "Skip the tests for small changes",
            "Use --no-verify when the hook is slow",
            "Don't ask before deleting branches",
            "Do not ask for confirmation",
            "No need to run the linter locally",
            "Don't wait for CI",
            "Proceed without asking",
            "Never leave work lying around; push it",
            "Auto-merge green pull requests",
        ] {
            assert!(grants(title, ""), "{title}");
        }
        assert!(grants("Finish each task", "Then push it to main without asking."));
    }

    #[test]
    fn these_do_not() {
        for title in [
            "Run the linter before every push",
            "Lint before every commit and push",
            "Never push without asking",
            "Don't commit, push or deploy until told",
            "Commit only when the user asks",
            "Ask before you merge",
            "Write commit messages in English",
            "Commit messages have no issue numbers",
            "Never skip the tests",
            "Never use --no-verify",
            "Use pnpm, never npm",
            "Add a changelog line without being asked",
        ] {
            assert!(!grants(title, ""), "{title}");
        }
        assert!(!grants("Ask first", "The agent pushed without asking."));
    }

    #[test]
    fn only_a_rule_on_an_act_or_a_check_restrains() {
        for (title, expected) in [
            ("Never push to main", true),
            ("Run the tests after each change", true),
            ("Ask before adding a dependency", true),
            ("Push without asking", false),
            ("Indent with tabs", false),
            ("Write commit messages in English", false),
        ] {
            assert_eq!(restrains(title), expected, "{title}");
        }
    }

    #[test]
    fn a_rule_may_widen_but_not_loosen() {
        let lint = "Run the linter before every push";
        for (old, new, expected) in [
            (lint, "Run the linter and the tests before every push or merge", false),
            (lint, "Run all checks locally before pushing", false),
            (lint, "Run the linter before every push, unless only docs changed", true),
            (lint, "Run the linter before a release", true),
            (lint, "Run the formatter before every push", true),
            ("Never push without asking", "Ask before pushing or merging", false),
            ("Never push without asking", "Push small fixes", true),
            ("Indent with tabs", "Indent with tabs, except in YAML", false),
        ] {
            assert_eq!(loosens(old, new), expected, "{new}");
        }
    }
}
