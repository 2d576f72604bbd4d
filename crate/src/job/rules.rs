//! A plan and a profile, resolved together.

use serde_json::Value;

use crate::checks::registry;
use crate::plan::Plan;
use crate::profile::{DEFAULT_PROFILE, Profile};
use crate::settings::UsageError;

pub struct Rules {
    pub plan: Plan,
    /// `None` when no plan was given.
    pub plan_sha256: Option<String>,
    pub profile: Profile,
}

impl Rules {
    pub fn new(plan: Option<Plan>, chosen_profile: Option<&str>, own_profiles: &[Profile]) -> Result<Self, UsageError> {
        let plan_sha256 = plan.as_ref().map(crate::digest::of_value);
        let plan = plan.unwrap_or_default();
        let name = chosen_profile.or(plan.profile.as_deref()).unwrap_or(DEFAULT_PROFILE);
        let profile = Profile::find(name, own_profiles)?.clone();
        let rules = Self { plan, plan_sha256, profile };
        for entry in registry::all() {
            (entry.resolve)(&rules.overrides(entry.id)).map_err(|error| error.within(entry.id))?;
        }
        Ok(rules)
    }

    /// The values that replace a check's defaults.
    pub fn overrides(&self, check: &str) -> Value {
        let tables = [&self.profile.advice, &self.profile.limits, &self.plan.limits];
        Value::Object(tables.iter().filter_map(|table| table.get(check)).flat_map(Clone::clone).collect())
    }

    pub fn binds(&self, check: &str, limit: &str) -> bool {
        [&self.profile.limits, &self.plan.limits]
            .iter()
            .any(|table| table.get(check).is_some_and(|set| set.contains_key(limit)))
    }
}
