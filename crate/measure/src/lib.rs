//! Streaming measurements of frames and audio samples. Results are plain data; nothing here judges.

pub mod backdrop;
pub mod colours;
mod fft;
pub mod flash;
pub mod frame;
pub mod image;
pub mod lips;
pub mod logo;
mod network;
pub mod ocr;
pub mod picture;
pub mod series;
pub mod sound;
pub mod voice;
pub mod zones;
