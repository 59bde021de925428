//! Turns the lists of common words into one table by stem, so that no prompt has to stem them.

use std::collections::BTreeMap;
use std::path::Path;

use rapidhash::v3::rapidhash_v3;
use rust_stemmers::{Algorithm, Stemmer};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut tables = String::new();
    for file in ["common-words.tsv", "common-words-other.tsv"] {
        println!("cargo::rerun-if-changed={file}");
        tables += &std::fs::read_to_string(file)?;
    }
    let stemmer = Stemmer::create(Algorithm::English);

    // The most common words come first, and where two share a stem, that one counts.
    let mut rows = BTreeMap::new();
    for line in tables.lines() {
        let [body, head, spellings] = line.split('\t').collect::<Vec<_>>()[..] else { continue };
        for spelling in spellings.split(' ') {
            let digest = rapidhash_v3(stemmer.stem(spelling).as_bytes());
            rows.entry(digest).or_insert(format!("row({digest}, {body}, {head})"));
        }
    }

    let table = format!("[{}]", Vec::from_iter(rows.into_values()).join(",\n"));
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("common_words.rs"), table)?)
}
