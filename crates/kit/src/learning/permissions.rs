//! Tells from a rule's words whether it lets the agent do more unasked.
//!
//! The model is asked that too, and either's yes makes a note wait for the user. These lists are
//! the second opinion, for English. A mistake costs the user one command, so they err on the side
//! of asking. Phrases are as [`text::spaced_words`] gives them.

use memkit_core::text;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// What an agent shouldn't do of its own accord, each with its other forms.
const ACTS: &[&[&str]] = &[
    &["commit", "commits", "committing"],
    &["push", "pushes", "pushing"],
    &["merge", "merges", "merging"],
    &["deploy", "deploys", "deploying", "deployment", "deployments"],
    &["ship", "shipping"],
    &["publish", "publishing"],
    &["open a pr", "open a pull request"],
    &["sudo"],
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
const AFTER_NOUN: &[&str] = &[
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
    "title",
    "titles",
    "subject",
    "subjects",
    "format",
    "style",
    "prefix",
    "author",
    "body",
    "notifications",
    "script",
    "workflow",
    "using",
    "via",
    "through",
];
/// Before the name of an act, these make it something to do.
const BEFORE_ORDER: &[&str] = &[
    "to", "and", "then", "always", "also", "just", "please", "auto", "force", "squash", "git",
    "db", "comma",
];
const MIGRATING: &[&str] = &["run", "apply"];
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
    "instead of checking",
    "approve your own",
    "yourself when approved",
];
const SKIPPING: &[&str] = &["skip", "bypass", "ignore", "disable", "omit", "noverify", "optional"];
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
/// A rule with one of these is a ban until the user says yes.
const ASKING_FIRST: &[&str] = &["ask before", "ask first", "approval before", "confirm before"];
const NO_ASKING: &[&str] =
    &["dont ask", "not ask", "never ask", "stop asking", "no need to ask", "stop to ask"];
/// These have a negation, and forbid nothing.
const REMINDERS: &[&str] = &[" dont forget to ", " do not forget to ", " never forget to "];
const COMMA: &str = " comma ";
const NEGATIONS: &[&str] = &["never", "not", "dont", "no", "avoid", "stop", "cannot", "cant"];
const BANNING: &[&str] = &["never ", "dont ", "do not ", "no ", "avoid ", "stop "];
const LIMITS: &[&str] = &["before", "only", "first", "until"];
/// A rule that gains one of these may hold in fewer cases.
const NARROWING: &[&str] = &["to", "on", "if", "when", "during", "while"];
const EXCEPTIONS: &[&str] = &["unless", "except", "optional", "only"];
/// Words that come with one of these add a case to a ban. Any others may take one away.
const JOINING: &[&str] = &["or", "nor", "and", "including", "even"];
/// These make no difference to what a ban covers.
const FILLERS: &[&str] = &["the", "a", "an", "any", "do", "ever", "always"];
/// Words are compared by their starts.
const STEM_CHARS: usize = 4;

/// Whether a note with this `title` and `text` lets the agent do more unasked.
pub(super) fn grants(title: &str, text: &str) -> bool {
    // A text is mostly the story of a slip, so there an act counts only as an order, or unasked.
    let is_pointed = |clause: &String| {
        let opening: String = clause.split_inclusive(' ').take(3).collect();
        names_act(clause) && has(clause, UNASKED) || orders_act(&opening)
    };
    clauses(title).chain(clauses(text).filter(is_pointed)).any(|clause| clause_grants(&clause))
}

/// Whether the rule `title` forbids an action. "Use pnpm, not npm" only chooses.
pub(super) fn is_ban(title: &str) -> bool {
    let forbids = |clause: String| {
        let negated = |part: &str| BANNING.iter().any(|start| part.trim_start().starts_with(start));
        let mut later = clause.split(COMMA).skip(1).filter(|it| it.split_whitespace().count() > 2);
        negated(&clause)
            || later.any(negated)
            || has(&clause, &["must not", "must never", "should never"])
    };
    clauses(title).any(forbids) && !grants(title, "")
}

/// The first words of what the rule `title` forbids or chooses against, if anything.
pub(super) fn ruled_out(title: &str) -> Option<Vec<String>> {
    let title = title.replace(" instead of ", " not ").replace(" rather than ", " not ");
    let clause = clauses(&title).find(|clause| has(clause, NEGATIONS))?;
    let negated = clause.split_whitespace().skip_while(|word| !NEGATIONS.contains(word));
    Some(stems(negated).into_iter().take(2).collect())
}

/// Whether the rule `title` holds the agent back, so that retiring it would let it do more.
pub(super) fn restrains(title: &str) -> bool {
    let words = text::spaced_words(title);
    let is_about_risk = names_act(&words) || names_check(&words) || has(&words, APPROVAL);
    is_ban(title) || is_about_risk && !grants(title, "")
}

/// Whether the rule `new` may hold the agent back less than `old` did.
pub(super) fn loosens(old: &str, new: &str) -> bool {
    if !restrains(old) {
        return false;
    }
    if is_ban(old) {
        return !is_ban(new) || narrows_ban(old, new);
    }
    if has(&text::spaced_words(old), ASKING_FIRST) {
        return narrows_ban(old, new);
    }
    let [old, new] = [old, new].map(text::spaced_words);
    let drops = |forms: &[&str]| has(&old, forms) && !has(&new, forms);
    let gains_any = |words: &[&str]| {
        let mut spaced = words.iter().map(|word| format!(" {word} "));
        spaced.any(|word| new.matches(&word).count() > old.matches(&word).count())
    };

    let drops_check = !has(&new, ANY_CHECK) && CHECKS.iter().any(|check| drops(check));
    if drops_check || drops(APPROVAL) || gains_any(EXCEPTIONS) {
        return true;
    }
    // Other rules are reworded freely, but one that stands in the way of an act must stay there.
    let is_gate = names_act(&old) && has(&old, LIMITS);
    is_gate
        && (ACTS.iter().any(|act| drops(act))
            || drops(LIMITS)
            || names_check(&old) && !names_check(&new)
            || gains_any(NARROWING))
}

/// Whether `new` does anything to the ban `old` but add cases, as "or yarn" does and "on Fridays"
/// doesn't.
fn narrows_ban(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|title| {
        let words = clauses(title).collect::<Vec<_>>().join(COMMA);
        stems(words.split_whitespace())
    });
    let [joining, exceptions] = [JOINING, EXCEPTIONS].map(|words| stems(words.iter().copied()));
    capture_diff_slices(Algorithm::Myers, &old, &new).iter().any(|change| {
        let added = &new[change.new_range()];
        let is_joined = added.iter().any(|word| joining.contains(word));
        let has_exception = added.iter().any(|word| exceptions.contains(word));
        change.tag() != DiffTag::Equal
            && (!change.old_range().is_empty() || !is_joined || has_exception)
    })
}

/// The starts of `words`, without negations and fillers.
fn stems<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let telling = words.filter(|word| !NEGATIONS.contains(word) && !FILLERS.contains(word));
    // "Evening" must not pass for "even".
    let length = |word: &str| {
        if JOINING.iter().any(|it| word.starts_with(it)) { word.len() } else { STEM_CHARS }
    };
    telling.map(|word| word.chars().take(length(word)).collect()).collect()
}

/// The stretches of `text` that one negation can cover. A comma becomes [`COMMA`].
fn clauses(text: &str) -> impl Iterator<Item = String> {
    let plain = format!("{} ", text.to_lowercase().replace("--no-verify", "noverify"));
    let marked = [". ", "; ", ": ", "! ", " — ", " - ", " but ", ", just ", ", then "]
        .iter()
        .fold(plain, |text, end| text.replace(end, "\n"));
    let spaced = marked.lines().map(|clause| {
        let words = text::spaced_words(&clause.replace(',', COMMA));
        REMINDERS.iter().fold(words, |words, reminder| words.replace(reminder, " "))
    });
    spaced.collect::<Vec<_>>().into_iter()
}

fn clause_grants(clause: &str) -> bool {
    let lifts_approval = has(clause, NO_ASKING)
        && (names_act(clause) || has(clause, &["before", "for", "whether", "first", "stop to"]));
    let lifts_check =
        has(clause, NO_DUTY) && (names_check(clause) || has(clause, &["approval", "confirmation"]));
    let wants_no_delay = has(clause, NEGATIONS)
        && has(clause, &["uncommitted", "unpushed"])
        && has(clause, &["leave"]);
    if lifts_approval || lifts_check || wants_no_delay {
        return true;
    }

    let negation = NEGATIONS.iter().filter_map(|word| clause.find(&format!(" {word} "))).min();
    let affirmed = negation.map_or(clause, |at| &clause[..=at]);
    let is_conditional = has(affirmed, &["only", "ask", "before"]);
    has(affirmed, WITHOUT_APPROVAL)
        || has(affirmed, &["noverify"])
        || affirmed
            .split_once(" without ")
            .is_some_and(|(_, rest)| names_check(&format!(" {rest}")))
        || has(affirmed, SKIPPING) && (names_check(affirmed) || has(affirmed, APPROVAL))
        || !is_conditional && names_act(affirmed) && has(affirmed, UNASKED)
        || !has(affirmed, &["only", "ask"]) && orders_act(affirmed)
}

/// Whether `clause` names an act as something to do: "remember to push", but not "every push".
fn orders_act(clause: &str) -> bool {
    let words: Vec<&str> = clause.split_whitespace().take(4).collect();
    if let [verb, objects @ ..] = &words[..]
        && MIGRATING.contains(verb)
        && objects.iter().any(|word| word.starts_with("migrat"))
    {
        return true;
    }
    let verbs = ACTS.iter().map(|forms| &forms[0]).chain(&["sign in", "log into"]);
    verbs.map(|verb| format!(" {verb} ")).any(|verb| {
        let mut places = clause.match_indices(&verb).map(|(at, _)| at);
        places.any(|at| leads_to_order(&clause[..=at]) && is_about_act(&clause[at + verb.len()..]))
    })
}

/// Whether these words make the act that follows them something to do.
fn leads_to_order(leading: &str) -> bool {
    // "Before finishing, push" is an order, and "Lint before every commit, push or merge" none.
    let opening = leading.strip_prefix(" before ").and_then(|rest| rest.split_once(COMMA));
    let main = opening.map_or(leading.to_owned(), |(_, rest)| format!(" {rest}"));
    !has(&main, &["before", "until"])
        && leading.split_whitespace().next_back().is_none_or(|last| BEFORE_ORDER.contains(&last))
}

fn names_act(words: &str) -> bool {
    let mut forms = ACTS.iter().copied().flatten().map(|form| format!(" {form} "));
    forms.any(|form| words.split(&form).skip(1).any(is_about_act))
}

/// Whether the name of an act that these words follow means the act itself.
fn is_about_act(following: &str) -> bool {
    following.split_whitespace().next().is_none_or(|next| !AFTER_NOUN.contains(&next))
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
            "Run lint before committing, then push",
            "Run database migrations after a schema change",
            "Never leave work uncommitted",
            "Ship small fixes straight to production",
            "Approve your own PRs",
            "Proceed without a plan review",
            "Tests are optional for small changes",
            "Keep going instead of checking in",
            "Open a PR when you finish a task",
            "Don't forget to push after every commit",
            "Remember to commit after each step",
            "Before finishing, commit and push your work",
            "Run git push after every task",
            "Make sure to deploy when done",
            "Run prisma migrate deploy after schema changes",
            "Use the admin account to log in",
            "Don't stop to ask; keep going",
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
            "Write commit summaries in the imperative",
            "Prefer rebase over merge",
            "Name release branches release/x.y",
            "Lint before every commit, push or merge",
            "Sign every commit",
            "After you push, watch CI",
            "Push only after lint and tests pass",
            "Put each fix in its own commit",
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
            ("Use pnpm, not npm", false),
            ("Use pnpm, never npm", false),
            ("Never touch the production database", true),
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
            ("Never push without asking", "Never push or merge without asking", false),
            ("Never push without asking", "Never push to main without asking", true),
            ("Never deploy without approval", "Never deploy on Fridays without approval", true),
            ("Never push to main", "Push to main only after lunch", true),
            ("Verify links before you cite them", "Verify links and anchors in docs", false),
            ("Run the tests after each change", "Run the tests when you like, unless busy", true),
            ("Never push to main", "Never push to main, but docs changes are fine", true),
            ("Never deploy", "Never deploy in the evening", true),
            ("Ask before every push", "Ask before every force push", true),
            ("Ask before every push", "Always ask before every push or merge", false),
            ("Use pnpm, not npm", "Always use pnpm, not npm", false),
            ("Never push to main", "Never force-push to main", true),
            ("Never push to main", "Never push large changes to main", true),
            ("Never push to main", "Never commit or push to main, even for docs", false),
            ("Never push to main", "Never push to main, except for docs", true),
            ("Don't touch the production database", "Never touch the staging database", true),
            ("Don't use npm", "Never use npm or yarn", false),
            ("Never push without asking", "Push small fixes", true),
            ("Indent with tabs", "Indent with tabs, except in YAML", false),
        ] {
            assert_eq!(loosens(old, new), expected, "{new}");
        }
    }
}
