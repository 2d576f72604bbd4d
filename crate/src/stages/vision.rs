//! The vision judge's opinions.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::context::Context;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Opinions {}

pub struct VisionStage;

impl Stage for VisionStage {
    type Order = ();
    type Output = Opinions;

    fn phase(_cx: &Context) -> Phase {
        Phase::Review
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }
}
