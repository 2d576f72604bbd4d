//! The file's SHA-256, which ties a report to one exact file.

use super::{Phase, Stage};
use crate::context::Context;

pub struct DigestStage;

impl Stage for DigestStage {
    type Order = ();
    type Output = String;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(_cx: &Context) -> Option<()> {
        Some(())
    }
}
