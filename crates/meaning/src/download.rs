//! Fetches a model from the Hugging Face hub. This is the product's only use of the network.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use memkit_core::{Env, private_folder};
use ureq::tls::{RootCerts, TlsConfig};

/// The weights come last, so that a folder with them is whole.
pub const FILES: [&str; 3] = ["config.json", "tokenizer.json", "model.safetensors"];

/// Where the model `name` is: the folder that it names, or ours for a model from the hub.
pub fn folder(env: &Env, name: &str) -> PathBuf {
    if Path::new(name).is_absolute() {
        name.into()
    } else {
        env.cache.join("models").join(name.replace('/', "--"))
    }
}

/// Gets those of the model's files that are missing. `progress` is told the bytes done and in all.
pub fn download(env: &Env, name: &str, progress: &dyn Fn(u64, u64)) -> Result<()> {
    if Path::new(name).is_absolute() {
        return Ok(());
    }
    let is_name = |part: &str| {
        part.starts_with(|sign: char| sign.is_ascii_alphanumeric())
            && part.chars().all(|sign| sign.is_ascii_alphanumeric() || "-_.".contains(sign))
    };
    ensure!(
        name.split('/').count() <= 2 && name.split('/').all(is_name),
        "`{name}` is neither a folder nor a model's name; give one like owner/model"
    );
    let (folder, hub) = (
        folder(env, name),
        std::env::var("HF_ENDPOINT")
            .ok()
            .filter(|hub| !hub.is_empty())
            .unwrap_or_else(|| "https://huggingface.co".into()),
    );
    let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
    let agent = ureq::Agent::config_builder()
        .tls_config(tls)
        .timeout_connect(Some(Duration::from_secs(30)))
        .timeout_recv_response(Some(Duration::from_secs(300)))
        .build()
        .new_agent();
    private_folder(&folder).with_context(|| format!("can't create {}", folder.display()))?;
    for file in FILES.into_iter().filter(|file| !folder.join(file).exists()) {
        let address = format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/'));
        fetch(&agent, &address, &folder, file, progress).with_context(|| {
            format!("can't download {address} (check the name and HF_ENDPOINT, or give a folder with --model)")
        })?;
    }
    Ok(())
}

fn fetch(
    agent: &ureq::Agent,
    address: &str,
    folder: &Path,
    file: &str,
    progress: &dyn Fn(u64, u64),
) -> Result<()> {
    let body = agent.get(address).call()?.into_body();
    let (total, mut reader) = (body.content_length(), body.into_reader());
    let (mut temporary, mut buffer, mut done) =
        (tempfile::NamedTempFile::new_in(folder)?, vec![0; 1 << 16], 0);
    while let length @ 1.. = reader.read(&mut buffer)? {
        temporary.write_all(&buffer[..length])?;
        done += length as u64;
        progress(done, total.unwrap_or(done));
    }
    temporary.persist(folder.join(file))?;
    Ok(())
}
