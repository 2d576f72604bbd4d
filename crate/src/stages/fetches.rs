//! Addresses that a check fetches: an article and its links, and the counts that a rubric compares.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Phase, Stage};
use crate::checks::Skip;
use crate::checks::copy::links;
use crate::checks::review::rubric;
use crate::context::Context;
use crate::report::Severity;

/// The most that is read of an answer's text.
const MAX_BODY_BYTES: usize = 8_000_000;

/// Why an address gave nothing to compare.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Miss {
    /// The server's HTTP status, which is not a success.
    Status(u16),
    /// The server answers, but does not let a page on another site read the answer.
    CrossOrigin,
    NoAnswer,
    /// The answer stopped before its end.
    BrokeOff,
    TooLong,
    /// It is no address that a browser could fetch.
    Invalid,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct FetchRequest {
    /// It may be relative to the order's `base`.
    pub address: String,
    pub wants_text: bool,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct FetchesOrder {
    pub base: Option<String>,
    pub requests: Vec<FetchRequest>,
    pub max_bytes: usize,
    pub round: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Fetched {
    pub request: FetchRequest,
    pub text: String,
    pub miss: Option<Miss>,
}

pub struct FetchesStage;

impl Stage for FetchesStage {
    type Order = FetchesOrder;
    type Output = Vec<Fetched>;

    fn phase(_cx: &Context) -> Phase {
        Phase::Signal
    }

    fn order(cx: &Context) -> Option<FetchesOrder> {
        let (mut base, mut requests) = (None, rubric::requests(cx));
        if cx.requires::<links::Links>() {
            let copy = cx.asset.readings.copy.done()?;
            base = links::article_address(cx, copy).map(str::to_owned);
            requests.extend(links::requests(cx, copy));
        }
        let round = cx.settings.gate.fetch_round;
        (!requests.is_empty()).then_some(FetchesOrder { base, requests, max_bytes: MAX_BODY_BYTES, round })
    }
}

/// The text that the request got, or why it got none.
pub fn answer<'a>(cx: &Context<'a>, request: &FetchRequest) -> Result<Result<&'a str, Miss>, Skip> {
    let fetched = cx.read(&cx.asset.readings.fetches)?.iter().find(|fetched| fetched.request == *request);
    let fetched = fetched.ok_or_else(|| Skip::not_run("The address has not been fetched yet."))?;
    Ok(fetched.miss.map_or(Ok(&fetched.text), Err))
}

impl Miss {
    /// Only a server's word that nothing is there fails. Nothing here passes.
    pub fn severity(self) -> Severity {
        if matches!(self, Self::Status(404 | 410) | Self::Invalid) { Severity::Fail } else { Severity::Uncertain }
    }

    /// What happened, to follow the address.
    pub fn words(self) -> String {
        match self {
            Self::Status(status @ (404 | 410)) => format!("is missing (HTTP {status})"),
            Self::Status(status @ (401 | 403)) => format!("is private or missing (HTTP {status})"),
            Self::Status(status) => format!("gave an error (HTTP {status})"),
            Self::CrossOrigin => {
                "answers, but refuses cross-origin reads (CORS), so a browser cannot tell what is there".to_owned()
            }
            Self::NoAnswer => "gave no answer".to_owned(),
            Self::BrokeOff => "broke off before its end".to_owned(),
            Self::TooLong => {
                format!("is longer than the {} that Vera reads", crate::phrase::bytes(MAX_BODY_BYTES as u64))
            }
            Self::Invalid => "is not a valid address".to_owned(),
        }
    }

    pub fn fix(self) -> &'static str {
        match self {
            Self::Status(404 | 410) | Self::Invalid => "Correct the address, or publish what belongs there.",
            Self::Status(401 | 403) => "Make it public, or correct the address.",
            Self::CrossOrigin => "Look at it yourself, or have its server send Access-Control-Allow-Origin.",
            Self::TooLong => "Use an address with a shorter answer.",
            Self::Status(_) | Self::BrokeOff => "Check again when the server is well.",
            Self::NoAnswer => "Check the address and the connection. A page on https cannot fetch from plain http.",
        }
    }
}

/// An address as findings show it. A query can hold a signed token, which has no place in a report.
pub fn shown(address: &str) -> String {
    const LONGEST: usize = 200;
    let path: String = address.chars().take_while(|letter| *letter != '?').take(LONGEST).collect();
    if path.len() < address.len() { path + "…" } else { path }
}
