//! A piece of copy, parsed.

use super::{Phase, Stage};
use crate::Fault;
use crate::context::Context;
use crate::read::Source;
pub use crate::read::copy::CopyText;
use crate::read::copy::{self, BlockRole, MAX_BYTES};
use crate::read::format::Format;
use crate::report::Description;
use crate::text::decode::whole;

pub struct CopyStage;

impl Stage for CopyStage {
    type Order = Format;
    type Output = CopyText;

    fn phase(_cx: &Context) -> Phase {
        Phase::Open
    }

    fn order(cx: &Context) -> Option<Format> {
        cx.asset.format().filter(|format| format.is_copy())
    }

    fn describe(copy: &CopyText, description: &mut Description) {
        let shown = copy.blocks.iter().filter(|block| matches!(block.role, BlockRole::Body | BlockRole::Heading(_)));
        description.facts.words = Some(shown.map(|block| block.text.split_whitespace().count()).sum());
        description.facts.language.clone_from(&copy.language);
    }
}

pub fn run(source: &mut impl Source, format: Format) -> Result<CopyText, Fault> {
    copy::read(&whole(source, MAX_BYTES, "A piece of copy")?, format)
}
