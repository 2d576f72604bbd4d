//! Rows that a re-check takes from the earlier report, because nothing that they rest on has changed.

use crate::checks::registry::Entry;
use crate::context::Context;
use crate::report::{Description, Domain, Row};

/// Whether the picture (`Visual`) or the sound (`Audio`) is carried, and so is not decoded.
pub fn is_carried(_cx: &Context, _domain: Domain) -> bool {
    false
}

pub fn row(_cx: &Context, _entry: &Entry) -> Option<Row> {
    None
}

/// Fills in what the carried tracks' stages would have described.
pub fn describe(_cx: &Context, _description: &mut Description) {}
