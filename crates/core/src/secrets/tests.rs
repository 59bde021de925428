//! Each rule, and talk about secrets that must pass.

use super::mask;

/// `…` in `text` stands for 56 random letters and digits, so that this file holds nothing that a
/// scanner would take for a real key.
#[track_caller]
fn check(text: &str, expected: &str) {
    let masked = mask(&with_random(text)).into_owned();
    assert_eq!(masked, with_random(expected));
    assert_eq!(mask(&masked), masked, "masking again changes nothing");
}

#[track_caller]
fn check_passes(text: &str) {
    check(text, text);
}

fn with_random(text: &str) -> String {
    text.replace('…', &"a1B2c3D4".repeat(7))
}

#[test]
fn a_token_with_a_known_prefix() {
    check(&format!("key AKIA{}.", "A1B2".repeat(4)), "key [masked: AWS access key].");
    check("ghp_… github_pat_…", "[masked: GitHub token] [masked: GitHub token]");
    check("glpat-…", "[masked: GitLab token]");
    check("use sk-ant-api03-…", "use [masked: Anthropic API key]");
    check("sk-… sk-proj-…", "[masked: API key] [masked: API key]");
    check("whsec_…", "[masked: Stripe key]");
    check("xoxb-… xapp-…", "[masked: Slack token] [masked: Slack token]");
    check("AIza…", "[masked: Google API key]");
    check("npm_… hf_…", "[masked: registry token] [masked: registry token]");
    check("pypi-…", "[masked: registry token]");
    check("SG.….…", "[masked: SendGrid key]");
    check("eyJ….….…", "[masked: JSON web token]");
}

#[test]
fn only_the_secret_keys_of_stripe() {
    for key in ["sk_live_…", "rk_test_…"] {
        assert!(mask(&with_random(key)).ends_with("[masked: Stripe key]"), "{key}");
    }
    check_passes("pk_live_…");
}

#[test]
fn a_private_key_whole_quoted_or_cut_off() {
    let begin = concat!("-----BEGIN RSA ", "PRIVATE KEY-----");
    let end = "-----END RSA PRIVATE KEY-----";
    check(&format!("{begin}\n…\na1B2\n{end}\nDone"), "[masked: private key]\nDone");
    check(&format!(r"{begin}\n…\n{end}"), "[masked: private key]");
    check(&format!("> {begin}\n> …\n> {end}"), "> [masked: private key]");
    check(&format!("{begin}\n…"), "[masked: private key]");
    check_passes(&format!("It starts with {begin}."));
}

#[test]
fn a_secret_in_an_address_or_a_header() {
    check("hooks.slack.com/services/…", "hooks.slack.com/services/[masked: Slack webhook]");
    check("postgres://app:p@…@db/x", "postgres://app:[masked: password in a URL]@db/x");
    check("Authorization: Bearer …", "Authorization: Bearer [masked: bearer token]");
    check("Authorization: Basic …", "Authorization: Basic [masked: basic credentials]");
}

#[test]
fn a_value_that_is_given_to_a_name() {
    check("aws_secret_access_key = …", "aws_secret_access_key = [masked: password or key]");
    check(r#""client_secret": "…""#, r#""client_secret": "[masked: password or key]""#);
    check("**Token:** `…`", "**Token:** `[masked: password or key]`");
    check("GITHUB_TOKEN=ghp_…", "GITHUB_TOKEN=[masked: GitHub token]");
}

#[test]
fn a_password_may_be_shorter_than_a_key() {
    check("the Password is a1B2c3D4", "the Password is [masked: password or key]");
    check_passes("the token is a1B2c3D4");
}

#[test]
fn a_placeholder_passes() {
    check_passes("password: $DB_PASSWORD");
    check_passes("api_key = your-key-1234567890abcdef");
    check_passes("postgres://user:password@localhost/db");
    check_passes("postgres://user:****@localhost/db");
    check_passes("Bearer xxxxxxxxxxxxxxxxxxxxxxxx");
}

#[test]
fn talk_about_secrets_passes() {
    check_passes("the token is refreshed hourly");
    check_passes("tokens start with ghp_ or sk-");
    check_passes("https://example.com:8080/a@b");
    check_passes("task-0123456789abcdefghijklmnop");
    check_passes("secret: projects/42/secrets/db-v2");
    check_passes("password: ~/.config/db2.txt");
    check_passes("api_key = os.environ['KEY_2']");
    check_passes("commit 9c1d2aa77be31041f0c9e9c1d2aa77be31041f0c");
}

#[test]
fn ordinary_words_pass() {
    for text in [
        "docs/walkthroughs_for_new_contributors.md",
        "inboxapp-production-eu and xapp-production-eu-2",
        "sk-admin-dashboard-redesign-plan",
        "task_test_somethingVeryLongIndeed",
        "the bearer authentication-middleware",
        "password: 1Password.",
        "passwords: argon2id-hashed",
        "password: DB_PASSWORD_V2",
        "Secret: arn:aws:secretsmanager:eu-west-1:123456789012:secret:db",
        "SECRET_NAME=billingprod2026database",
        "postgres://postgres:postgres@localhost:5432/app",
        "amqp://guest:guest@rabbit/",
        "render_pass = shadow2map",
        "--password-file secrets2.txt",
        "curl -u admin:$PASSWORD",
        "mysql -u root -p shop2026 --port 3306",
    ] {
        check_passes(text);
    }
}

#[test]
fn a_secret_is_known_by_its_context() {
    for start in [
        "SECRET_KEY_BASE=",
        "DB_PASS=",
        "MYSQL_PWD=",
        "SMTP_PASS: ",
        "API_TOKEN_PROD=",
        "psql --password ",
        "deploy --api-key ",
        "curl -s https://a.example -u a:",
        "mysql -u root -p",
        "sshpass -p ",
        "Authorization: Token ",
        "\"Authorization\": \"",
        "postgres://postgres:",
    ] {
        let masked = mask(&with_random(&format!("{start}…@db"))).into_owned();
        assert!(masked.starts_with(&format!("{start}[masked: ")), "{masked}");
    }
    check(
        "postgres://admin:admin@db.shop.com",
        "postgres://admin:[masked: password in a URL]@db.shop.com",
    );
}

#[test]
fn a_password_beside_its_name() {
    for text in [
        "Password for staging: …",
        "pw: …",
        "| password | … |",
        "'password' => '…'",
        "<password>…</password>",
        "CREATE USER a WITH PASSWORD '…'",
        "IDENTIFIED BY '…'",
        "aws configure set aws_secret_access_key …",
        "machine h login a password …",
    ] {
        check(text, &text.replace('…', "[masked: password or key]"));
    }
    check("Cookie: a=b; session=…", "Cookie: a=b; session=[masked: session cookie]");
    check_passes(
        "The password resetFlowV2 is identified by RFC7616, see | password | varchar255 |",
    );
}

#[test]
fn a_name_and_its_value_may_be_set_in_any_way() {
    let hex = "0123456789abcdef".repeat(2);
    for (text, value) in [
        ("PGPASSWORD=§ psql", "correcthorsebattery"),
        ("export DB_PASS='§'", "correct-horse"),
        ("MYSQL_PWD=§", "84629173"),
        ("password: §", "correcthorsebattery"),
        ("password:   §", "hunter2hunter2"),
        ("password\t=\t§", "hunter2hunter2"),
        ("`DB_PASS`: §", "hunter2hunter2"),
        ("`API_KEY` = `§`", &hex),
        ("`STRIPE_SECRET` is §", &hex),
        ("| `API_KEY` | `§` |", &hex),
        ("the api key is §", &hex),
        ("The API key for staging is: §", &hex),
        ("our secret key was §", &hex),
        ("cache_api_key=§", &hex),
        ("sparrow_key=§", &hex),
    ] {
        check(&text.replace('§', value), &text.replace('§', "[masked: password or key]"));
    }
}

#[test]
fn what_only_looks_like_an_assignment_passes() {
    for text in [
        "Use Bearer authentication/authorization",
        "Bearer JWT/OAuth2-Authentication.",
        "the Bearer AuthenticationHandler",
        "cache_key=…",
        "Idempotency-Key: …",
        "nextPageToken=…",
        "POSTGRES_PASSWORD=postgres",
        "DB_PASSWORD=changeme",
        "PGPASSWORD=REPLACE_ME",
        "PASSWORD_HASHER=bcryptjs",
        "connect(password=settings.db)",
        "password:   required",
        "the password is case-insensitive",
        "`API_KEY`: see the vault",
        "| `API_KEY` | authentication |",
    ] {
        check_passes(text);
    }
}
