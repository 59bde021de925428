//! The embedding model, on the real weights. Only these tests use the network.

use insta::assert_snapshot;
use memkit_meaning::Model;

use crate::support::sandbox::Sandbox;
use crate::support::scene::Scene;
use crate::support::transcript::Transcript;

/// The start of the vector of [`SENTENCE`], as the sentence-transformers library gives it.
const REFERENCE: [f32; 6] = [0.01565, -0.052992, 0.007509, -0.050605, 0.115039, -0.056673];
const SENTENCE: &str = "Take a snapshot before running a migration on production.";

/// One test from `on` to `off`, so that the model is downloaded once.
#[test]
fn search_finds_other_words_while_the_model_is_on() {
    let sandbox = Sandbox::new();
    sandbox.write("memory/a.md", "The puppy must be walked before breakfast.");
    sandbox.write("memory/b.md", "Invoices are rounded per line.");
    Transcript::on("2026-05-01")
        .exchange("My automobile won't start.", "Check the battery.")
        .save(&sandbox, "car");
    Transcript::on("2026-05-02")
        .exchange("How long does a sponge bake?", "Half an hour.")
        .save(&sandbox, "cake");
    assert_eq!(best_hits(&sandbox), [""; 0]);

    turn_on(&sandbox);
    assert_vector_is_the_reference(&sandbox);
    assert_eq!(best_hits(&sandbox), ["memory/a.md", "session/car"]);
    assert_eq!(best_hits(&sandbox), ["memory/a.md", "session/car"], "from the cache");
    // The hook never uses the model.
    sandbox.ask("dog exercise").assert_silent();

    sandbox.ok("meaning off");
    assert_eq!(best_hits(&sandbox), [""; 0]);
}

#[test]
fn a_folder_without_a_model_is_refused() {
    assert_snapshot!(Scene::brief(Sandbox::new()).memkit("meaning on --model ."));
}

/// The best note and the best conversation, for words that none of them has.
fn best_hits(sandbox: &Sandbox) -> Vec<String> {
    let searches = ["search dog exercise", "search --sessions broken vehicle"];
    searches
        .iter()
        .filter_map(|search| sandbox.column(search, "source").into_iter().next())
        .collect()
}

fn turn_on(sandbox: &Sandbox) {
    let mut download = sandbox.memkit_command("meaning on");
    download.envs(std::env::vars().filter(|(name, _)| is_for_the_network(name)));
    assert!(download.status().unwrap().success());
}

fn is_for_the_network(variable: &str) -> bool {
    variable == "HF_ENDPOINT"
        || variable.starts_with("SSL_CERT")
        || variable.to_lowercase().ends_with("_proxy")
}

fn assert_vector_is_the_reference(sandbox: &Sandbox) {
    let folder = sandbox.own("cache/models/sentence-transformers--all-MiniLM-L6-v2");
    let vector = Model::load(&folder).unwrap().embed(SENTENCE).unwrap();
    for (ours, theirs) in vector.iter().zip(REFERENCE) {
        assert!((ours - theirs).abs() < 1e-5, "{:?}", &vector[..REFERENCE.len()]);
    }
}
