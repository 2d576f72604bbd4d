//! The vision judge's opinions.

use serde::Serialize;
use tsify::Tsify;

use super::{Phase, Stage};
use crate::checks::review::vision::briefing::Briefing;
use crate::checks::review::vision::reply::Opinions;
use crate::context::Context;

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct VisionOrder {
    /// Null while no person has approved it, and then nothing is sent.
    pub briefing: Option<Briefing>,
    pub timeout_s: f64,
    pub retries: u32,
}

pub struct VisionStage;

impl Stage for VisionStage {
    type Order = VisionOrder;
    /// `None` when nothing was sent.
    type Output = Option<Opinions>;

    fn phase(_cx: &Context) -> Phase {
        Phase::Review
    }

    fn order(cx: &Context) -> Option<VisionOrder> {
        let judge = cx.settings.gate.judge.as_ref()?;
        let is_approved =
            |briefing: &Briefing| judge.approved.as_ref().is_none_or(|all| all.contains(&briefing.digest));
        let briefing = Briefing::of(cx).ok().filter(is_approved);
        Some(VisionOrder { briefing, timeout_s: judge.timeout_s, retries: judge.retries })
    }
}
