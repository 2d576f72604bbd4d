//! The published copy, fetched again and hashed.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::context::Context;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Published {}

pub struct PublishedStage;

impl Stage for PublishedStage {
    type Order = ();
    type Output = Published;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }
}
