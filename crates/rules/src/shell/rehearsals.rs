//! Commands that only say what they would do.
//!
//! A rehearsal passes a guard, so only programs that are known to honour the option are listed.
//! A script may ignore `--dry-run`, and `npm run deploy --dry-run` does deploy.

use super::options::{Arguments, is_command, is_listed};

/// A command, the options that make it a rehearsal, and its options that take a value.
const REHEARSALS: &[(&str, &str, &str)] = &[
    ("git push|clean|add|rm|mv|prune", "--dry-run -n", "-C -c -e -o"),
    ("git commit|fetch", "--dry-run", "-C -c -m -F --message"),
    ("npm|pnpm|bun publish|unpublish|pack|install|i|ci|uninstall|update|prune", "--dry-run", ""),
    ("cargo publish|update|clean|add|remove", "--dry-run -n", "-p -F -j -Z"),
    ("pip install", "--dry-run", ""),
    ("uv|poetry publish|sync|lock|pip|install|add|remove|update", "--dry-run", ""),
    ("composer install|update|require|remove", "--dry-run", ""),
    ("kubectl apply|create|delete|replace|patch|scale|drain|run|set|rollout", "--dry-run", ""),
    ("helm install|upgrade|uninstall|delete|rollback", "--dry-run", ""),
    ("docker compose up|down|rm|build|pull|push", "--dry-run", ""),
    ("docker-compose up|down|rm|build|pull|push", "--dry-run", ""),
    ("aws", "--dryrun --dry-run", ""),
    ("make|gmake", "--dry-run --just-print -n", "-C -f -I -o -W"),
    ("just|rake", "--dry-run -n", "-C -f -d"),
    ("gradle|gradlew", "--dry-run -m", "-D -P -x -p -b"),
    ("rsync", "--dry-run -n", "-e -f"),
    ("ansible-playbook", "--check -C --syntax-check", "-e -i -l -t -u"),
    ("apt|apt-get", "--dry-run --simulate -s", "-o -t"),
    ("patch|rclone|certbot|wrangler|semantic-release|release-it", "--dry-run", ""),
    ("remove-item|move-item|copy-item|set-content", "-WhatIf", ""),
];

pub(super) fn is_rehearsal(program: &str, arguments: &[String]) -> bool {
    let row = REHEARSALS.iter().find(|(name, ..)| is_command(name, program, arguments));
    let Some((_, options, value_options)) = row else { return false };
    let parsed = Arguments::parse(arguments, value_options);
    let is_turned_off = parsed.has("--no-dry-run")
        || parsed.values(options).any(|value| is_listed("false none 0", value))
        || arguments.array_windows().any(|[one, next]| one == "--dry-run" && next == "false");
    parsed.has(options) && !is_turned_off
}
