//! The text that is shown, with its place and times.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::context::Context;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct ScreenText {}

pub struct ScreenTextStage;

impl Stage for ScreenTextStage {
    type Order = ();
    type Output = ScreenText;

    fn phase(_cx: &Context) -> Phase {
        Phase::Deep
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }
}

/// The words, for the checks that read text from anywhere.
pub fn passages(_output: &ScreenText) -> Vec<crate::text::Passage> {
    Vec::new()
}
