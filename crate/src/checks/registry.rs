//! Every check, with its type erased.

use serde_json::{Map, Value};

use super::{Check, FAMILIES, Outcome, Skip};
use crate::context::Context;
use crate::plan::LimitTable;
use crate::report::Domain;
use crate::settings::{self, UsageError};

pub struct Entry {
    pub id: &'static str,
    pub title: &'static str,
    pub domain: Domain,
    pub when_not_called_for: &'static str,
    pub opinion: bool,
    pub applies: fn(&Context) -> bool,
    pub called_for: fn(&Context) -> bool,
    pub judge: fn(&Context) -> Result<Outcome, Skip>,
    /// Every limit of the check, given values for some of them.
    pub resolve: fn(&Value) -> Result<Map<String, Value>, UsageError>,
    #[cfg(test)]
    pub schema: fn(&mut schemars::SchemaGenerator) -> schemars::Schema,
}

impl Entry {
    pub const fn of<C: Check>() -> Entry {
        Entry {
            id: C::ID,
            title: C::TITLE,
            domain: C::DOMAIN,
            when_not_called_for: C::WHEN_NOT_CALLED_FOR,
            opinion: C::OPINION,
            applies: C::applies,
            called_for: C::called_for,
            judge: |cx| cx.limits::<C>().judge(cx),
            resolve: |values| {
                let limits: C = settings::from_json(values)?;
                limits.validate().map_err(UsageError)?;
                Ok(serde_json::json!(limits).as_object().cloned().unwrap_or_default())
            },
            #[cfg(test)]
            schema: C::json_schema,
        }
    }
}

pub fn all() -> impl Iterator<Item = &'static Entry> {
    FAMILIES.iter().copied().flatten()
}

pub fn named(id: &str) -> Result<&'static Entry, UsageError> {
    all().find(|entry| entry.id == id).ok_or_else(|| {
        let nearest = all().map(|entry| entry.id).min_by_key(|known| strsim::levenshtein(known, id));
        UsageError(format!("there is no check {id:?}; the nearest is {:?}", nearest.unwrap_or_default()))
    })
}

pub fn check_limits(table: &LimitTable) -> Result<(), UsageError> {
    table.iter().try_for_each(|(id, values)| {
        (named(id)?.resolve)(&Value::Object(values.clone())).map(drop).map_err(|error| error.within(id))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_check_has_its_own_id_valid_defaults_and_refuses_an_unknown_limit() {
        for entry in all() {
            assert_eq!(all().filter(|other| other.id == entry.id).count(), 1, "{}", entry.id);
            assert_eq!((entry.resolve)(&serde_json::json!({})).err(), None, "{}", entry.id);
            assert!((entry.resolve)(&serde_json::json!({"no_such_limit": 1})).is_err(), "{}", entry.id);
        }
    }
}
