//! Checks: pure functions from measurements and a plan to a row. Each is one file, and one line in its family's list.

mod outcome;
pub mod registry;
mod validate;

use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::outcome::{Outcome, Skip};
use crate::context::Context;
use crate::report::Domain;

/// A check is the struct of its limits. Its doc comments, and those of its fields, are the check reference.
pub trait Check: Default + Serialize + DeserializeOwned + JsonSchema {
    const ID: &'static str;
    /// The check's name for someone who has never heard of LUFS.
    const TITLE: &'static str;
    const DOMAIN: Domain;
    /// The reason given when the check applies, but nothing calls for it.
    const WHEN_NOT_CALLED_FOR: &'static str = "It needs a model. Run a deep check, or name it in the plan's `require`.";
    /// Whether the row is a model's opinion rather than a measurement.
    const OPINION: bool = false;

    /// Whether the asset gets a row at all.
    fn applies(cx: &Context) -> bool;

    /// Whether the check runs, and is required, without the plan's `require` naming it.
    fn called_for(_cx: &Context) -> bool {
        true
    }

    /// Refuses limits that make no sense, with the reason.
    fn validate(&self) -> Result<(), String> {
        Ok(())
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip>;
}

/// Declares a family's checks, in the order of their rows.
macro_rules! family {
    ($($module:ident::$check:ident,)*) => {
        $(pub mod $module;)*

        pub(super) const CHECKS: &[crate::checks::registry::Entry] =
            &[$(crate::checks::registry::Entry::of::<$module::$check>(),)*];
    };
}

pub mod captions;
pub mod copy;
pub mod file;
pub mod picture;
pub mod review;
pub mod sound;
pub mod standards;
pub mod text;
pub mod thumbnail;
pub mod voice;

const FAMILIES: &[&[registry::Entry]] = &[
    file::CHECKS,
    picture::CHECKS,
    sound::CHECKS,
    voice::CHECKS,
    captions::CHECKS,
    text::CHECKS,
    thumbnail::CHECKS,
    copy::CHECKS,
    review::CHECKS,
    standards::CHECKS,
];

/// What every check's file uses.
pub mod prelude {
    pub use schemars::JsonSchema;
    pub use serde::{Deserialize, Serialize};

    pub use super::{Check, Outcome, Skip};
    pub use crate::asset::Kind;
    pub use crate::context::Context;
    pub use crate::report::{Domain, Finding, Severity};
    pub use crate::{Span, phrase};
}
