//! The published copy, streamed and digested.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::fetches::Miss;
use super::{Phase, Stage};
use crate::checks::file::published;
use crate::context::Context;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum FetchedCopy {
    Read {
        sha256: String,
        bytes: u64,
    },
    /// Reading stops once the copy is longer than the master, so an endless answer ends too.
    Longer,
    Missed(Miss),
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct PublishedOrder {
    pub url: String,
    pub round: u32,
}

pub struct PublishedStage;

impl Stage for PublishedStage {
    type Order = PublishedOrder;
    type Output = FetchedCopy;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(cx: &Context) -> Option<PublishedOrder> {
        published::address(cx).map(|url| PublishedOrder { url: url.to_owned(), round: cx.settings.gate.fetch_round })
    }
}
