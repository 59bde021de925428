//! Fetches a model from the Hugging Face hub. This is the product's only use of the network.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use memkit_core::{Env, private_folder};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use ureq::tls::{RootCerts, TlsConfig};

use crate::model::Model;
use crate::{files, pinned};

const DEFAULT_HUB: &str = "https://huggingface.co";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
/// Enough for the largest model on a slow line.
const TOTAL_TIMEOUT: Duration = Duration::from_secs(3 * 60 * 60);
const BUFFER_BYTES: usize = 64 * 1024;

/// Downloads the model's files, unless they are present and intact. `progress` gets the bytes done
/// and the total.
pub fn download(env: &Env, name: &str, progress: &dyn Fn(u64, u64)) -> Result<()> {
    if files::is_local(name) {
        return Ok(());
    }
    ensure!(
        is_model_name(name),
        "`{name}` is neither a folder nor a model's name; give one like owner/model"
    );

    let folder = files::folder(env, name);
    private_folder(&folder).with_context(|| format!("can't create {}", folder.display()))?;

    let pinned = pinned::named(name);
    if pinned.is_none() && Model::load(&folder).is_ok() {
        return Ok(());
    }

    // A model that isn't pinned comes from `main`. Its files are moved into place only once all
    // have arrived and the model loads.
    let revision = pinned.map_or("main", |pinned| pinned.revision);
    let incoming = tempfile::tempdir_in(&folder)?;
    let client = http_client();
    for (index, file) in files::ALL.into_iter().enumerate() {
        let checksum = pinned.map(|pinned| pinned.checksums[index]);
        let is_intact = |wanted| {
            fs::read(folder.join(file))
                .is_ok_and(|bytes| format!("{:x}", Sha256::digest(bytes)) == wanted)
        };
        if checksum.is_some_and(is_intact) {
            continue;
        }
        let address = format!("{}/{name}/resolve/{revision}/{file}", hub());
        let target = if pinned.is_some() { &folder } else { incoming.path() }.join(file);
        fetch(&client, &address, &target, checksum, progress).with_context(|| {
            format!(
                "can't download {address} \
                 (check the name and HF_ENDPOINT, or give a folder with --model)"
            )
        })?;
    }
    if pinned.is_none() {
        Model::load(incoming.path())
            .with_context(|| format!("what came for `{name}` is no usable model"))?;
        for file in files::ALL {
            fs::rename(incoming.path().join(file), folder.join(file))?;
        }
    }
    Ok(())
}

/// `model` or `owner/model`. The name becomes part of a path and of an address, so `../x` and
/// `a?b` are refused.
fn is_model_name(name: &str) -> bool {
    name.split('/').count() <= 2 && name.split('/').all(is_name_part)
}

fn is_name_part(part: &str) -> bool {
    part.starts_with(|c: char| c.is_ascii_alphanumeric())
        && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}

/// The address of the hub or of the user's mirror, with no slash at its end.
fn hub() -> String {
    match std::env::var("HF_ENDPOINT") {
        Ok(mirror) if !mirror.is_empty() => mirror.trim_end_matches('/').to_owned(),
        _ => DEFAULT_HUB.to_owned(),
    }
}

/// A client that trusts the system's certificates, so that it works behind a company's proxy.
fn http_client() -> ureq::Agent {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    ureq::Agent::config_builder()
        .tls_config(tls)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_global(Some(TOTAL_TIMEOUT))
        .build()
        .new_agent()
}

/// Downloads `address` to `target`, which appears only once it is complete and matches `checksum`.
/// Without one, the checksum that the hub states for a large file is used, if there is any.
fn fetch(
    client: &ureq::Agent,
    address: &str,
    target: &Path,
    checksum: Option<&str>,
    progress: &dyn Fn(u64, u64),
) -> Result<()> {
    let response = client.get(address).call()?;
    let header = response.headers().get("x-linked-etag").and_then(|value| value.to_str().ok());
    let stated = header.map(|value| value.trim_matches('"')).filter(|value| value.len() == 64);
    let checksum = checksum.or(stated).map(str::to_owned);
    let body = response.into_body();
    let total = body.content_length();
    let mut reader = body.into_reader();

    let mut temporary = NamedTempFile::new_in(target.parent().unwrap_or(target))?;
    let mut digest = Sha256::new();
    let mut buffer = vec![0; BUFFER_BYTES];
    let mut done = 0;
    loop {
        let length = reader.read(&mut buffer)?;
        if length == 0 {
            break;
        }
        temporary.write_all(&buffer[..length])?;
        digest.update(&buffer[..length]);
        done += length as u64;
        progress(done, total.unwrap_or(done));
    }

    let found = format!("{:x}", digest.finalize());
    ensure!(
        checksum.is_none_or(|wanted| wanted == found),
        "it has the wrong checksum, so it was not kept"
    );
    temporary.persist(target)?;
    Ok(())
}
