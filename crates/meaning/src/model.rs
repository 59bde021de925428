//! A BERT sentence model on candle: text in, a vector of length 1 out.

use std::fs;
use std::path::Path;

use anyhow::{Context, Error, Result};
use candle_core::{Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config, DTYPE};
use tokenizers::{Tokenizer, TruncationParams};

use crate::files;

/// The longest text that the default model was trained on.
const MOST_TOKENS: usize = 256;
/// More than enough text for [`MOST_TOKENS`]. Tokenizing the rest would be wasted.
const MOST_BYTES: usize = MOST_TOKENS * 16;

pub struct Model {
    bert: BertModel,
    tokenizer: Tokenizer,
    /// The number of values in each vector.
    pub dimensions: usize,
}

impl Model {
    pub fn load(folder: &Path) -> Result<Self> {
        let config: Config = serde_json::from_slice(&read(folder, files::CONFIG)?)
            .with_context(|| format!("{} is not a BERT model", folder.display()))?;
        let tokenizer = load_tokenizer(folder, &config)?;

        let weights = read(folder, files::WEIGHTS)?;
        let weights = VarBuilder::from_buffered_safetensors(weights, DTYPE, &Device::Cpu)?;
        let bert = BertModel::load(weights, &config)?;
        Ok(Self { bert, tokenizer, dimensions: config.hidden_size })
    }

    /// The mean of the tokens' vectors, as the sentence-transformers library takes it.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let head = &text[..text.floor_char_boundary(MOST_BYTES)];
        let add_special_tokens = true;
        let encoding = self.tokenizer.encode(head, add_special_tokens).map_err(Error::msg)?;

        // The model takes a batch of texts, so the shapes are [1, tokens] and then
        // [1, tokens, dimensions].
        let tokens = Tensor::new(encoding.get_ids(), &Device::Cpu)?.unsqueeze(0)?;
        let token_types = tokens.zeros_like()?;
        let token_vectors = self.bert.forward(&tokens, &token_types, None)?;

        let mean: Vec<f32> = token_vectors.mean(1)?.squeeze(0)?.to_vec1()?;
        Ok(normalized(mean))
    }
}

/// A tokenizer that pads nothing, and cuts a text to what the model can take.
fn load_tokenizer(folder: &Path, config: &Config) -> Result<Tokenizer> {
    let bytes = read(folder, files::TOKENIZER)?;
    let mut tokenizer = Tokenizer::from_bytes(bytes).map_err(Error::msg)?;

    let max_length = MOST_TOKENS.min(config.max_position_embeddings);
    let truncation = TruncationParams { max_length, ..TruncationParams::default() };
    tokenizer.with_padding(None).with_truncation(Some(truncation)).map_err(Error::msg)?;
    Ok(tokenizer)
}

fn read(folder: &Path, file: &str) -> Result<Vec<u8>> {
    let path = folder.join(file);
    fs::read(&path).with_context(|| format!("can't read {}", path.display()))
}

/// `vector`, scaled to length 1.
fn normalized(vector: Vec<f32>) -> Vec<f32> {
    let squares: f32 = vector.iter().map(|value| value * value).sum();
    let length = squares.sqrt().max(f32::EPSILON);
    vector.into_iter().map(|value| value / length).collect()
}
