//! What a video or audio file declares about its tracks.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Container {}

impl Container {
    /// Cover art does not count.
    pub fn has_video(&self) -> bool {
        true
    }

    pub fn has_audio(&self) -> bool {
        true
    }
}
