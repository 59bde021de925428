//! Turns `common-words.tsv` into a table by stem, so that no prompt has to stem 3,000 words first.

use std::collections::BTreeMap;
use std::path::Path;

use rapidhash::v3::rapidhash_v3;
use rust_stemmers::{Algorithm, Stemmer};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=common-words.tsv");
    let stemmer = Stemmer::create(Algorithm::English);

    // The most common words come first, and where two share a stem, that one counts.
    let mut rows = BTreeMap::new();
    for line in std::fs::read_to_string("common-words.tsv")?.lines() {
        let [body, head, spellings] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
        for spelling in spellings.split(' ') {
            let digest = rapidhash_v3(stemmer.stem(spelling).as_bytes());
            rows.entry(digest).or_insert(format!("row({digest}, {body}, {head})"));
        }
    }

    let table = format!("[{}]", Vec::from_iter(rows.into_values()).join(",\n"));
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("common_words.rs"), table)?)
}
