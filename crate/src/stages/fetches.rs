//! The answers of the addresses that an article or a rubric names.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::context::Context;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Fetches {}

pub struct FetchesStage;

impl Stage for FetchesStage {
    type Order = ();
    type Output = Fetches;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }
}
