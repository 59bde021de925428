use super::{Change, Commands, line_runs};

#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Match,
    NoMatch,
}

fn check(pattern: &str, expected: Expect, lines: &[&str]) {
    for line in lines {
        let found = line_runs(line, pattern);
        assert_eq!(found, expected == Expect::Match, "`{pattern}` in `{line}`");
    }
}

#[test]
fn finds_what_would_run() {
    check(
        "git push",
        Expect::Match,
        &[
            "git push",
            "cd x && FOO=1 git push -f",
            "git -C x push",
            "/usr/bin/git 'push'",
            "(git push)",
            "echo $(git push)",
            "if true; then git push; fi",
            "sudo -u ci timeout 5 git push",
            "bash -lc 'git push'",
            "make |\ngit \\\n push 2>&1",
            "git --git-dir=x push",
            "git >log push",
            "echo \"`git push`\"",
        ],
    );
    check("rm -rf", Expect::Match, &["rm -fr x", "rm -r -f x", "find . | xargs rm -rf"]);
    check("git push --force", Expect::Match, &["git push origin main --force"]);
    check("deploy.sh", Expect::Match, &["./scripts/deploy.sh prod", "bash scripts/deploy.sh"]);
    check("alembic upgrade", Expect::Match, &["uv run alembic -c a.ini upgrade head"]);
}

#[test]
fn ignores_what_is_only_mentioned() {
    check(
        "git push",
        Expect::NoMatch,
        &[
            "echo \"git push\"",
            "echo git push",
            "git pushd",
            "git commit -m 'then git push'",
            "git commit -m push",
            "git stash push",
            "git -C push status",
            "# git push",
            "cat <<'EOF'\ngit push\nEOF",
            "git --no-pager log push",
            "git commit -m \"$(cat <<'EOF'\ngit push\nEOF\n)\"",
        ],
    );
    check("git push --force", Expect::NoMatch, &["git push", "git push --force-with-lease"]);
}

#[test]
fn looks_behind_wrappers() {
    check(
        "git push",
        Expect::Match,
        &[
            "env A=1 git push",
            "nice -n 5 git push",
            "command git push",
            "eval git push",
            "git.exe push",
            "sh -c \"bash -c 'git push'\"",
        ],
    );
    check(
        "pytest",
        Expect::Match,
        &["python3 -m pytest", "uv run --with x pytest", "poetry run pytest"],
    );
    check("git", Expect::NoMatch, &["command -v git", "uv add git", "python git"]);
}

#[test]
fn stars_and_values() {
    check("kubectl delete prod-*", Expect::Match, &["kubectl -n x delete prod-db"]);
    check("cat /etc/*", Expect::Match, &["cat /etc/ssh/config"]);
    check("deploy --env", Expect::Match, &["deploy --env=prod", "deploy x --env prod"]);
    check("npm run *", Expect::Match, &["npm run", "npm run build"]);
    check("rm -rf", Expect::NoMatch, &["rm -r x", "rm --force x"]);
}

#[test]
fn sees_through_the_ordinary_ways_of_running_a_command() {
    check(
        "git push",
        Expect::Match,
        &[
            "npm test | grep -v ok | tail -5\ngit push 2>&1",
            r"find . -name .git -execdir git push \; -print",
            "bash <<EOF\ncd x\ngit push\nEOF",
            "bash -euo pipefail <<-'EOF'\n\tgit push\n\tEOF",
            "cat <<EOF\n$(git push)\nEOF",
            "cat <<'EOF' >notes\nit's\nEOF\ngit push",
            "sh <<< 'git push'",
            "echo 'git push' | bash",
            "ssh -p 22 prod 'cd app && git push'",
            "ssh prod git push",
            "ssh prod <<EOF\ngit push\nEOF",
            "ssh prod bash -s <<EOF\ngit push\nEOF",
            "docker exec -it -u ci app git push",
            "docker compose -f a.yml exec web sh -c 'git push'",
            "kubectl -n prod exec web -- git push",
            "watch -n 5 git push",
            "pwsh -NoProfile -Command git push",
            "for a in 1 2; do git push; done",
            "case $a in b) git push;; esac",
            "echo $((1 << 2))\ngit push",
            "x=$(git push) && { echo \"$x\"; }",
            "diff <(git push) b",
            "git commit -m --help && git push",
        ],
    );
    check(
        "prisma migrate",
        Expect::Match,
        &[
            "pnpm exec prisma migrate",
            "npx -y prisma@latest migrate",
            "yarn prisma migrate dev",
            "pnpm --filter api exec prisma migrate",
        ],
    );
    check("alembic upgrade", Expect::Match, &["uv run --env-file .env alembic upgrade head"]);
    check("make deploy", Expect::Match, &["make ENV=prod deploy", "make -j4 build deploy"]);
    check("python manage.py migrate", Expect::Match, &["python3.12 manage.py migrate"]);
    check("deploy.sh", Expect::Match, &["source deploy.sh", ". ./deploy.sh", "bash -x deploy.sh"]);
    check("cargo publish", Expect::Match, &["cargo +nightly publish"]);
}

#[test]
fn stops_nothing_else() {
    check(
        "git push",
        Expect::NoMatch,
        &[
            "git push --help",
            "git push -h",
            "git help push",
            "echo 'git push' | tee log",
            "python <<EOF\ngit push\nEOF",
            "cat <<'EOF'\n$(git push)\nEOF",
            "ssh prod echo git push",
            "docker exec app echo git push",
            "steps=(git push)",
            "find . -name 'git push'",
        ],
    );
    check("npm install", Expect::NoMatch, &["npm --silent run install", "npm -s run install"]);
    check("deploy.sh", Expect::NoMatch, &["bash -n deploy.sh", "cat deploy.sh"]);
    check("make deploy", Expect::NoMatch, &["make -n deploy", "make -C deploy test"]);
}

#[test]
fn follows_the_corners_of_the_shell() {
    check(
        "git push",
        Expect::Match,
        &[
            "git -C `pwd` push",
            "sudo -Eu deploy git push",
            "docker run -itv a:b img git push",
            "echo $(( (1+2) << 3 ))\ngit push",
            "out=($(git push))",
            r"echo $'a\\'; git push",
            "cat <<EOF\n  EOF\nit's\nEOF\ngit push",
            "time { git push; }",
            "f(){ git push; }; f",
            "((cd a) && git push)",
            "git submodule foreach git push",
            "doppler run -- git push",
            "nix develop -c git push",
        ],
    );
    check("git push", Expect::NoMatch, &["steps=(\n git push\n)", "git push -help"]);
    check(
        "deploy.sh",
        Expect::Match,
        &["bash deploy.sh -c a", "sh deploy.sh -s", "sh < deploy.sh"],
    );
    check("pytest", Expect::Match, &["xvfb-run pytest", "coverage run -m pytest"]);
    check("pytest", Expect::NoMatch, &["pytest --version", "uv run --with pytest python a.py"]);
    check("docker compose down", Expect::Match, &["docker-compose down"]);
}

#[test]
fn a_line_too_long_to_follow_matches_by_its_words() {
    let wrapped = format!("sudo {}{}", "--a sudo ".repeat(99), "x ".repeat(5000));
    let long = "a; ".repeat(60_000);
    for huge in [wrapped, long] {
        assert!(line_runs(&format!("{huge}; git push; {huge}"), "git push"));
        assert!(!line_runs(&huge, "git push"));
    }
}

#[test]
fn another_spelling_is_the_same_command() {
    for (pattern, lines) in [
        (
            "git push --force",
            &["git push -f", "git push -uf o a", "git push o +main", "rtk git push -f"][..],
        ),
        ("git push -f", &["git push --force", "rtk proxy git -C x push o +a:b"]),
        ("git push origin main", &["git push origin HEAD:main", "git push origin +main"]),
        ("git push -f origin main", &["git push --force origin main", "git push origin +main"]),
        ("git push * main", &["git push origin main"]),
        ("git push --delete", &["git push origin :old"]),
        ("git commit --no-verify", &["git commit -nm x"]),
        ("git branch -D", &["git branch --delete --force a", "git branch -df a"]),
        ("rm -rf", &["rm -Rf x", "rm --recursive --force x", "rm --force -r x"]),
        ("rm --recursive", &["rm -fR x"]),
        ("npm install -g", &["npm i --global x", "npm -g add x"]),
        ("npm i", &["npm install"]),
        ("mvn deploy", &["mvn clean deploy", "./mvnw -pl api -DskipTests clean deploy"]),
        ("./gradlew publish", &["gradle clean :app:publish"]),
        (
            "kubectl delete -n prod",
            &["kubectl delete pod a --namespace=prod", "kubectl -n prod delete a"],
        ),
        ("psql -c DROP*", &["psql shop -c 'DROP TABLE a'"]),
        ("pip install", &["python -m pip install x", "uv run pip install x"]),
        ("git push:*", &["git push", "git push origin"]),
        ("Bash(git push *)", &["git push origin"]),
        ("npm run test:*", &["npm run test", "npm run test:unit"]),
    ] {
        check(pattern, Expect::Match, lines);
    }
}

#[test]
fn a_like_spelling_is_another_command() {
    for (pattern, lines) in [
        ("git push -f", &["git push --force-with-lease", "git push --follow-tags o a:b"][..]),
        ("git branch -D", &["git branch -d a"]),
        ("pip install", &["uv pip install x"]),
        ("mvn", &["./mvnw test"]),
        ("mvn deploy", &["mvn -pl deploy test"]),
        ("gradle test", &["gradle build -x test"]),
        ("kubectl delete -n prod", &["kubectl delete pod a -n dev"]),
        ("rm", &["pnpm rm left-pad"]),
        ("git commit #", &["git commit -m x"]),
    ] {
        check(pattern, Expect::NoMatch, lines);
    }
}

#[test]
fn a_rehearsal_passes_only_where_it_is_one() {
    for (pattern, rehearsal, real) in [
        ("npm publish", "npm publish --dry-run", "npm publish --dry-run=false"),
        ("npm publish", "rtk npm --dry-run publish", "npm publish --dry-run && npm publish"),
        ("git push", "git push -nf", "git push --dry-run --no-dry-run"),
        ("git commit", "git commit --dry-run", "git commit -n -m --dry-run"),
        ("git clean", "git clean -fdn", "git clean -fd -enode"),
        ("kubectl apply", "kubectl apply --dry-run=client", "kubectl apply --dry-run=none"),
        ("make all", "make -n all", "make -Cbin all"),
        ("npm", "npm pack --dry-run", "npm run deploy --dry-run"),
    ] {
        check(pattern, Expect::NoMatch, &[rehearsal]);
        check(pattern, Expect::Match, &[real]);
    }
    check("make -n", Expect::Match, &["make -n all"]);
    check("deploy.sh", Expect::Match, &["./deploy.sh --dry-run"]);
}

/// The changes of `line`: a file as its path, a tree as `-PATH`, and a copy as `FROM>TO`.
fn changes(line: &str) -> String {
    let shown = |change: &Change| match change {
        Change::File(path) | Change::Contents { of: path, .. } => path.display().to_string(),
        Change::Tree(path) => format!("-{}", path.display()),
        Change::Copy { from, to } => format!("{}>{}", from.display(), to.display()),
    };
    Commands::parse(line).changes().map(shown).collect::<Vec<_>>().join(" ").replace('\\', "/")
}

#[test]
fn finds_the_files_that_a_line_changes() {
    for (line, expected) in [
        ("echo x >a 2>>b &>c >|d 2>&1 >/dev/null <e", "a b c d"),
        ("cat <<EOF >a\nrm b\nEOF", "a"),
        ("x | sudo tee -a a b", "a b"),
        ("sed -i s/x/y/ a; sed -Ei.bak -e s/x/y/ b; sed -i '' s/x/y/ c; sed s/x/y/ d", "a b c"),
        ("perl -pi -e s/x/y/ a; perl -Ilib b.pl c", "a"),
        ("rm -f a; rm -rf -- b", "a -b"),
        ("mv a b; cp -t c d", "-a a>b d>c"),
        ("git -C x rm a; git rm --cached b; git rm -n c; git mv d e", "x/a -d d>e"),
        ("git checkout main -- a; git restore b; git restore --staged c; git checkout d", "a b"),
        ("tar xzf a -C b; tar xCf c d; tar czf e -C f .; tar xOf g; unzip -l h", "b c"),
        ("git checkout .; git checkout main a; git checkout -b b main", ". a"),
        ("dd if=a of=b; curl -sSo c x", "b c"),
        ("cd x && rm a; cd -; rm b", "b x/a"),
        ("(cd x; rm a); (rm b); bash -c 'cd y; rm c'; rm d", "b d x/a y/c"),
        ("cd $SOMEWHERE; rm a /b", "/b"),
        (r#"rm "$(mktemp -d)/a" $HOME/b "$(pwd)/c""#, "./c ~/b"),
        ("for f in a b; do rm $f; done; d=x; rm ${d}/c", "a b x/c"),
        ("find x -name '*.rs' -delete", "x/**/{*.rs}"),
        ("find x -mtime 1 -exec rm {} +", "x/{}"),
        ("grep -rl old x | xargs sed -i s/old/new/", "x/{}"),
        ("ssh prod 'rm a >b' >c; docker exec app rm d; rsync e prod:f", "c"),
        ("echo 'rm a > b'; [[ a > b ]]; echo $((a > b)); cat a", ""),
    ] {
        assert_eq!(changes(line), expected, "{line}");
    }
}
