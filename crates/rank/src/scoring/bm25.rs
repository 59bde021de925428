//! Plain BM25, the usual score for texts that have no fields.

/// The inverse document frequency of a term that is in `documents` out of `size` documents.
pub(crate) fn idf(size: f32, documents: usize) -> f32 {
    let holding = documents as f32;
    (1.0 + (size - holding + 0.5).max(0.5) / (holding + 0.5)).ln()
}

#[derive(Clone, Copy)]
pub(crate) struct Bm25Params {
    /// The count at which a term gives half of its weight, in a text of average length.
    pub k1: f32,
    /// How much a long text is discounted, from 0 to 1.
    pub b: f32,
}

/// The scores of numbered texts, added up one term at a time: [`count`](Self::count) each of the
/// term's occurrences, then [`finish_term`](Self::finish_term).
pub(crate) struct Bm25 {
    params: Bm25Params,
    /// The number of words in each text.
    lengths: Vec<u32>,
    average_length: f32,
    /// How often the current term stands in each text.
    counts: Vec<u32>,
    /// The texts whose count is not 0.
    holders: Vec<usize>,
    scores: Vec<f32>,
}

impl Bm25 {
    pub(crate) fn new(lengths: Vec<u32>, params: Bm25Params) -> Self {
        let total: u64 = lengths.iter().copied().map(u64::from).sum();
        Self {
            params,
            average_length: (total as f32 / lengths.len().max(1) as f32).max(1.0),
            counts: vec![0; lengths.len()],
            holders: Vec::new(),
            scores: vec![0.0; lengths.len()],
            lengths,
        }
    }

    /// Counts one occurrence of the current term.
    pub(crate) fn count(&mut self, text: usize) {
        if self.counts[text] == 0 {
            self.holders.push(text);
        }
        self.counts[text] += 1;
    }

    /// The texts that hold the current term.
    pub(crate) fn holders(&self) -> &[usize] {
        &self.holders
    }

    /// Adds the current term to the scores, and makes ready for the next.
    pub(crate) fn finish_term(&mut self, weight: f32) {
        let Bm25Params { k1, b } = self.params;
        let weight = weight * idf(self.lengths.len() as f32, self.holders.len());
        for text in self.holders.drain(..) {
            let count = std::mem::take(&mut self.counts[text]) as f32;
            let discount = 1.0 - b + b * self.lengths[text] as f32 / self.average_length;
            self.scores[text] += weight * count / (count + k1 * discount);
        }
    }

    /// Each score as a share of the best.
    pub(crate) fn normalized(self) -> Vec<f32> {
        let best = self.scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
        self.scores.into_iter().map(|score| score / best).collect()
    }
}
