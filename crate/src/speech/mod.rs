//! From what the speech models give to what the checks judge: words with times, and how they differ from a text.

pub mod align;
pub mod captions;
pub mod cue_timing;
mod numbers;
pub mod script;
pub mod sounds;
#[cfg(test)]
pub mod testing;
pub mod transcriber;
mod weigh;
pub mod words;
