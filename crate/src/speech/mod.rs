//! From what the speech models give to what the checks judge: words with times, and how they differ from a text.

pub mod align;
mod amounts;
pub mod captions;
pub mod cue_timing;
#[cfg(test)]
mod long_take;
pub mod numbers;
pub mod script;
pub mod scripted;
pub mod sounds;
#[cfg(test)]
pub mod testing;
pub mod transcriber;
mod units;
mod weigh;
pub mod words;
