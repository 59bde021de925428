//! A BERT sentence model on candle: text in, a vector of length 1 out.

use std::fs;
use std::path::Path;

use anyhow::{Context, Error, Result};
use candle_core::{Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config, DTYPE};
use tokenizers::{Tokenizer, TruncationParams};

use crate::download::FILES;

/// What the default model was trained on.
const MOST_TOKENS: usize = 256;

pub struct Model {
    bert: BertModel,
    tokenizer: Tokenizer,
    pub dimensions: usize,
}

impl Model {
    pub fn load(folder: &Path) -> Result<Self> {
        let read = |file: &str| {
            fs::read(folder.join(file))
                .with_context(|| format!("can't read {}", folder.join(file).display()))
        };
        let config: Config = serde_json::from_slice(&read(FILES[0])?)
            .with_context(|| format!("{} is not a BERT model", folder.display()))?;
        let mut tokenizer = Tokenizer::from_bytes(read(FILES[1])?).map_err(Error::msg)?;
        tokenizer
            .with_padding(None)
            .with_truncation(Some(TruncationParams {
                max_length: MOST_TOKENS.min(config.max_position_embeddings),
                ..Default::default()
            }))
            .map_err(Error::msg)?;
        let weights = VarBuilder::from_buffered_safetensors(read(FILES[2])?, DTYPE, &Device::Cpu)?;
        Ok(Self {
            bert: BertModel::load(weights, &config)?,
            tokenizer,
            dimensions: config.hidden_size,
        })
    }

    /// The mean of the tokens' vectors, as the sentence-transformers library takes it.
    pub fn embed(&self, text: &str) -> Result<Vec<f32>> {
        let encoding = self
            .tokenizer
            .encode(&text[..text.floor_char_boundary(MOST_TOKENS * 16)], true)
            .map_err(Error::msg)?;
        let tokens = Tensor::new(encoding.get_ids(), &Device::Cpu)?.unsqueeze(0)?;
        let mean: Vec<f32> = self
            .bert
            .forward(&tokens, &tokens.zeros_like()?, None)?
            .mean(1)?
            .squeeze(0)?
            .to_vec1()?;
        let length = mean.iter().map(|value| value * value).sum::<f32>().sqrt().max(f32::EPSILON);
        Ok(mean.into_iter().map(|value| value / length).collect())
    }
}
