//! The text of a JSON or PDF file.

use serde::{Deserialize, Serialize};

use super::{Phase, Stage};
use crate::context::Context;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Document {}

pub struct DocumentStage;

impl Stage for DocumentStage {
    type Order = ();
    type Output = Document;

    fn phase(_cx: &Context) -> Phase {
        Phase::Open
    }

    fn order(_cx: &Context) -> Option<()> {
        None
    }
}
