//! A piece of copy, parsed.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::context::Context;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct CopyText {}

pub struct CopyStage;

impl Stage for CopyStage {
    type Order = ();
    type Output = CopyText;

    fn phase(_cx: &Context) -> Phase {
        Phase::Open
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }
}
