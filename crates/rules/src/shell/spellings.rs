//! Other ways to spell the same command. Each table is data: to add a spelling, add a row.

use super::options::{is_command, is_listed};

/// Commands that do the same, with a comma between them.
const SAME_COMMANDS: &[&str] = &[
    "npm install,npm i,npm add",
    "npm uninstall,npm remove,npm rm,npm un",
    "npm update,npm up,npm upgrade",
    "npm run,npm run-script",
    "npm test,npm t,npm run test",
    "npm start,npm run start",
    "pnpm install,pnpm i",
    "pnpm remove,pnpm rm,pnpm uninstall",
    "pnpm update,pnpm up,pnpm upgrade",
    "bun install,bun i",
    "bun remove,bun rm",
    "cargo build,cargo b",
    "cargo test,cargo t",
    "cargo run,cargo r",
    "cargo remove,cargo rm",
    "git add,git stage",
    "docker rm,docker container rm,docker container remove",
    "docker rmi,docker image rm,docker image remove",
    "docker push,docker image push",
    "docker build,docker image build,docker buildx build",
    "docker run,docker container run",
    "docker stop,docker container stop",
    "docker kill,docker container kill",
    "docker volume rm,docker volume remove",
    "docker compose,docker-compose",
    "helm uninstall,helm delete,helm del,helm un",
    "kubectl delete namespace,kubectl delete namespaces,kubectl delete ns",
    "kubectl delete pod,kubectl delete pods,kubectl delete po",
    "terraform destroy,terraform apply -destroy",
    "brew uninstall,brew remove,brew rm",
    "apt,apt-get",
    "mvn,mvnw",
    "gradle,gradlew",
];

/// For these, `pnpm lint` is `pnpm run lint`.
const RUN_IS_OPTIONAL: &str = "pnpm yarn bun";

/// For each command, its arguments that stand for long options. A `*` is the rest of an operand.
const LONG_OPTIONS: &[(&str, &[(&str, &str)])] = &[
    ("git push", &[("-f", "--force"), ("+*", "--force"), ("-u", "--set-upstream")]),
    ("git push", &[("-d", "--delete"), (":*", "--delete")]),
    ("git commit", &[("-n", "--no-verify"), ("-a", "--all"), ("-m", "--message")]),
    ("git add", &[("-A", "--all"), ("-f", "--force"), ("-u", "--update")]),
    ("git branch", &[("-D", "--delete --force"), ("-M", "--move --force"), ("-m", "--move")]),
    ("git branch|tag", &[("-d", "--delete"), ("-f", "--force")]),
    ("git clean|checkout|switch|rm|mv|worktree", &[("-f", "--force")]),
    ("git rebase", &[("-i", "--interactive")]),
    ("git pull", &[("-r", "--rebase")]),
    ("gh pr merge", &[("-s", "--squash"), ("-r", "--rebase"), ("-d", "--delete-branch")]),
    ("rm|cp", &[("-r", "--recursive"), ("-R", "--recursive")]),
    ("rm|cp|mv|ln", &[("-f", "--force")]),
    ("chmod|chown|chgrp", &[("-R", "--recursive")]),
    ("sed", &[("-i", "--in-place")]),
    ("curl", &[("-k", "--insecure"), ("-X", "--request"), ("-d", "--data")]),
    ("npm|pnpm|bun", &[("-g", "--global"), ("-f", "--force"), ("-D", "--save-dev")]),
    ("pip", &[("-U", "--upgrade"), ("-e", "--editable"), ("-r", "--requirement")]),
    ("cargo", &[("-r", "--release"), ("-p", "--package")]),
    ("docker compose down", &[("-v", "--volumes")]),
    ("docker|podman rm|rmi", &[("-f", "--force")]),
    ("docker|podman system|image|volume|container", &[("-f", "--force"), ("-a", "--all")]),
    ("kubectl|helm", &[("-n", "--namespace"), ("-A", "--all-namespaces")]),
    ("terraform|tofu", &[("-auto-approve", "--auto-approve"), ("-destroy", "--destroy")]),
    ("apt|apt-get", &[("-y", "--yes"), ("--assume-yes", "--yes")]),
];

/// Programs that run each of their operands as a goal, and their options that take a value.
const GOAL_RUNNERS: &[(&str, &str)] = &[
    ("make|gmake", "-C -f -I -o -W --directory --file"),
    ("mvn|mvnw", "-f -pl -P -rf -s -T --file --projects --activate-profiles"),
    ("gradle|gradlew", "-x -p -b --exclude-task --project-dir --tests"),
    ("rake", "-f -C"),
    ("just", "-f -d -s --justfile --show"),
    ("task", "-d -t --dir"),
    ("ant", "-f"),
    ("sbt", ""),
];

/// The other spellings of the pattern `words`. A program alone has none, since a guard on `mvn` or
/// on `docker-compose` is about the spelling.
pub(super) fn of_pattern<'a>(words: &[&'a str]) -> Vec<Vec<&'a str>> {
    let [program, _, ..] = words else { return Vec::new() };
    let mut others = Vec::new();
    if is_listed(RUN_IS_OPTIONAL, program) {
        match &words[1..] {
            ["run"] => {}
            // Bun has a test runner and a bundler of its own.
            ["run", "test" | "build", ..] | ["test" | "build", ..] if *program == "bun" => {}
            ["run", script @ ..] => others.push([&[*program], script].concat()),
            script => others.push([&[*program, "run"], script].concat()),
        }
    }
    for row in SAME_COMMANDS.iter().filter(|row| row.contains(program)) {
        let spellings = || row.split(',').map(|spelling| spelling.split(' ').collect::<Vec<_>>());
        let Some(own) = spellings().find(|spelling| words.starts_with(spelling)) else { continue };
        let rest = &words[own.len()..];
        others.extend(spellings().filter(|one| *one != own).map(|one| [&one, rest].concat()));
    }
    others
}

/// Whether some command of `program` can be spelled with another program.
pub(super) fn has_other_name(program: &str) -> bool {
    let programs = |row: &'static str| row.split(',').filter_map(|one| one.split(' ').next());
    let mut rows = SAME_COMMANDS.iter().filter(|row| row.contains(program));
    rows.any(|row| programs(row).any(|it| it == program) && programs(row).any(|it| it != program))
}

/// The arguments of this command that stand for long options, each with those options.
pub(super) fn long_options(
    program: &str,
    arguments: &[String],
) -> Vec<(&'static str, &'static str)> {
    let rows = LONG_OPTIONS.iter().filter(|(name, _)| is_command(name, program, arguments));
    rows.flat_map(|(_, spellings)| spellings.iter().copied()).collect()
}

/// If `program` takes several goals, its options that take a value.
pub(super) fn goal_runner(program: &str) -> Option<&'static str> {
    let row = GOAL_RUNNERS.iter().find(|(name, _)| is_command(name, program, &[]))?;
    Some(row.1)
}

/// What `operand` names, without its qualifiers: the branch of git's `+HEAD:main`, or the task of
/// gradle's `:app:publish`.
pub(super) fn unqualified<'a>(program: &str, operand: &'a str) -> &'a str {
    let last = operand.rsplit(':').next().unwrap_or(operand);
    match program {
        "git" => last.trim_start_matches('+').trim_start_matches("refs/heads/"),
        "gradle" | "gradlew" => last,
        _ => operand,
    }
}
