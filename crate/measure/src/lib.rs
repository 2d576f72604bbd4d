//! Streaming measurements of frames and audio samples. Results are plain data; nothing here judges.

pub mod backdrop;
pub mod colours;
pub mod fault;
mod fft;
pub mod flash;
pub mod frame;
pub mod image;
pub mod ocr;
pub mod picture;
pub mod region;
pub mod series;
pub mod sound;
pub mod span;
pub mod statistics;
pub mod voice;
pub mod zones;

pub use fault::{Fault, FaultKind};
pub use region::Region;
pub use span::Span;
