//! A track's codec, and what its configuration says of the stream.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename = "ChromaSampling")]
pub enum Chroma {
    Grey,
    Yuv420,
    Yuv422,
    Yuv444,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename = "TrackCodec")]
pub struct Codec {
    /// As people call it: "H.264", "AAC".
    pub name: String,
    /// "High", "LC", "422 HQ".
    pub profile: Option<String>,
    pub chroma: Option<Chroma>,
    pub bit_depth: Option<u8>,
    pub interlaced: bool,
    /// The SHA-256 of the codec string and the decoder's configuration record.
    pub configuration: String,
}

impl Codec {
    /// `id` is the demuxer's name for the codec, or else the container's. `parameters` is its RFC 6381 string.
    pub fn new(id: &str, parameters: Option<&str>, record: &[u8]) -> Self {
        let configuration = crate::digest::of_bytes(&[parameters.unwrap_or(id).as_bytes(), record].concat());
        let name = if id == "avc" { "H.264".to_owned() } else { id.to_uppercase() };
        Self { name, configuration, ..Self::default() }
    }
}
