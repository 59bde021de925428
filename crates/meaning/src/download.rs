//! Fetches a model from the Hugging Face hub. This is the product's only use of the network.

use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use memkit_core::{Env, private_folder};
use tempfile::NamedTempFile;
use ureq::tls::{RootCerts, TlsConfig};

use crate::files;

const DEFAULT_HUB: &str = "https://huggingface.co";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);
const RESPONSE_TIMEOUT: Duration = Duration::from_secs(300);
const BUFFER_BYTES: usize = 64 * 1024;

/// Gets those of the model's files that are missing. `progress` is told the bytes done and in all.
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

    let hub = hub();
    let client = http_client();
    for file in files::ALL {
        if folder.join(file).exists() {
            continue;
        }
        let address = format!("{hub}/{name}/resolve/main/{file}");
        fetch(&client, &address, &folder, file, progress).with_context(|| {
            format!(
                "can't download {address} \
                 (check the name and HF_ENDPOINT, or give a folder with --model)"
            )
        })?;
    }
    Ok(())
}

/// `model` or `owner/model`. The name becomes part of a path and of an address, so `../x` and
/// `a?b` are refused.
fn is_model_name(name: &str) -> bool {
    name.split('/').count() <= 2 && name.split('/').all(is_name_part)
}

fn is_name_part(part: &str) -> bool {
    part.starts_with(|sign: char| sign.is_ascii_alphanumeric())
        && part.chars().all(|sign| sign.is_ascii_alphanumeric() || "-_.".contains(sign))
}

/// The address of the hub or of the user's mirror, with no slash at its end.
fn hub() -> String {
    match std::env::var("HF_ENDPOINT") {
        Ok(mirror) if !mirror.is_empty() => mirror.trim_end_matches('/').to_owned(),
        _ => DEFAULT_HUB.to_owned(),
    }
}

/// It trusts the system's certificates, so that it works behind a company's proxy.
fn http_client() -> ureq::Agent {
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    ureq::Agent::config_builder()
        .tls_config(tls)
        .timeout_connect(Some(CONNECT_TIMEOUT))
        .timeout_recv_response(Some(RESPONSE_TIMEOUT))
        .build()
        .new_agent()
}

/// Saves `address` as `file` in `folder`. The file gets its name only once it is whole.
fn fetch(
    client: &ureq::Agent,
    address: &str,
    folder: &Path,
    file: &str,
    progress: &dyn Fn(u64, u64),
) -> Result<()> {
    let body = client.get(address).call()?.into_body();
    let total = body.content_length();
    let mut reader = body.into_reader();

    let mut temporary = NamedTempFile::new_in(folder)?;
    let mut buffer = vec![0; BUFFER_BYTES];
    let mut done = 0;
    loop {
        let length = reader.read(&mut buffer)?;
        if length == 0 {
            break;
        }
        temporary.write_all(&buffer[..length])?;
        done += length as u64;
        progress(done, total.unwrap_or(done));
    }

    temporary.persist(folder.join(file))?;
    Ok(())
}
