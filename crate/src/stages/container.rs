//! What a video or audio file declares about its tracks.

use super::{Phase, Stage};
use crate::context::Context;

pub struct ContainerStage;

impl Stage for ContainerStage {
    type Order = ();
    type Output = crate::read::container::Container;

    fn phase(_cx: &Context) -> Phase {
        Phase::Open
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }
}
