//! A piece of copy, parsed.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use vera_checks::check::Context;
use vera_model::Fault;
use vera_read::Source;
use vera_read::copy::{self, CopyText, MAX_BYTES};
use vera_read::format::Format;
use vera_read::text::whole;

use super::{Phase, Stage};

#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct CopyParams {
    pub format: Format,
    /// Selectors of the blocks that the plan requires.
    pub required: Vec<String>,
}

pub struct CopyStage;

impl Stage for CopyStage {
    type Params = CopyParams;

    fn phase(_cx: &Context) -> Phase {
        Phase::Open
    }

    fn params(cx: &Context) -> Option<CopyParams> {
        Some(CopyParams { format: cx.asset.format()?, required: cx.plan.email_blocks.clone() })
    }
}

pub fn run(source: &mut impl Source, params: &CopyParams) -> Result<CopyText, Fault> {
    let copy = copy::read(&whole(source, MAX_BYTES, "A piece of copy")?, params.format)?;
    let unfilled = copy::unfilled_blocks(copy.html.as_deref().unwrap_or_default(), &params.required);
    Ok(CopyText { unfilled, ..copy })
}
