//! The embedding model, on the real weights. This is the one test that uses the network.

use crate::conversations::{exchange, transcript};
use crate::sandbox::*;

const REFERENCE: [f32; 6] = [0.01565, -0.052992, 0.007509, -0.050605, 0.115039, -0.056673];

#[test]
fn search_finds_other_words_and_the_hook_is_unchanged() {
    let sandbox = Sandbox::new();
    sandbox
        .write("memory/a.md", "The puppy must be walked before breakfast.")
        .write("memory/b.md", "Invoices are rounded per line.");
    transcript(
        &sandbox,
        &sandbox.root,
        "car",
        &exchange("2026-05-01", "My automobile won't start.", "Check the battery."),
    );
    transcript(
        &sandbox,
        &sandbox.root,
        "cake",
        &exchange("2026-05-02", "How long does a sponge bake?", "Half an hour."),
    );
    let best = || {
        [&["search", "dog exercise"][..], &["search", "--sessions", "broken vehicle"]]
            .map(|call| sandbox.column(call, "source").first().cloned().unwrap_or_default())
    };
    assert_eq!(best(), ["", ""]);

    let mut download = sandbox.command(MEMKIT);
    download.args(["meaning", "on"]).envs(std::env::vars().filter(|(name, _)| {
        name == "HF_ENDPOINT"
            || name.starts_with("SSL_CERT")
            || name.to_lowercase().ends_with("_proxy")
    }));
    assert!(download.status().unwrap().success());
    for _cached in [false, true] {
        assert_eq!(best(), ["memory/a.md", "session/car"]);
    }
    assert_eq!(sandbox.ask("dog exercise"), "");

    // The start of this sentence's vector, as the sentence-transformers library gives it.
    let model = memkit_meaning::Model::load(
        &sandbox.own("cache/models/sentence-transformers--all-MiniLM-L6-v2"),
    )
    .unwrap();
    let vector = model.embed("Take a snapshot before running a migration on production.").unwrap();
    assert!(
        vector.iter().zip(REFERENCE).all(|(ours, theirs)| (ours - theirs).abs() < 1e-5),
        "{:?}",
        &vector[..6]
    );

    sandbox.ok(&["meaning", "off"]);
    assert_eq!(best(), ["", ""]);
    sandbox.run(&["meaning", "on", "--model", "."]).fails(1, "config.json");
}
