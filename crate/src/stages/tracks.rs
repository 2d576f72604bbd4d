//! Digests of each track's packets, which tell a re-check what is unchanged.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::context::Context;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TrackDigests {}

pub struct TracksStage;

impl Stage for TracksStage {
    type Order = ();
    type Output = TrackDigests;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }
}
