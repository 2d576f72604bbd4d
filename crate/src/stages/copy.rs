//! A piece of copy, parsed.

use super::{Phase, Stage};
use crate::context::Context;
pub use crate::read::copy::CopyText;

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
