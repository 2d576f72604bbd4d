//! Profiles: a destination's hard limits and its advice, as data.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use crate::checks::registry;
use crate::plan::LimitTable;
use crate::settings::{self, UsageError};

pub const DEFAULT_PROFILE: &str = "general";

/// A destination's rules. A limit that it leaves out keeps the check's default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// What `--profile` and a plan's `profile` call it.
    pub name: String,
    /// What people call it.
    #[serde(default)]
    pub title: String,
    /// Where its figures come from.
    #[serde(default)]
    pub source: String,
    /// When its figures were compiled.
    #[serde(default)]
    pub date: String,
    /// Hard limits by check: missing one fails.
    #[serde(default)]
    #[tsify(type = "Record<string, Record<string, unknown>>")]
    pub limits: LimitTable,
    /// Advice by check: missing it warns.
    #[serde(default)]
    #[tsify(type = "Record<string, Record<string, unknown>>")]
    pub advice: LimitTable,
}

static BUILT_IN: LazyLock<[Profile; 13]> = LazyLock::new(|| {
    [
        include_str!("data/general.json"),
        include_str!("data/youtube.json"),
        include_str!("data/youtube-shorts.json"),
        include_str!("data/tiktok.json"),
        include_str!("data/instagram-reels.json"),
        include_str!("data/x.json"),
        include_str!("data/linkedin.json"),
        include_str!("data/podcast.json"),
        include_str!("data/ebu-r128.json"),
        include_str!("data/atsc-a85.json"),
        include_str!("data/email.json"),
        include_str!("data/sms.json"),
        include_str!("data/blog.json"),
    ]
    .map(|json| serde_json::from_str(json).expect("a valid profile"))
});

impl Profile {
    pub fn built_in() -> &'static [Profile] {
        &*BUILT_IN
    }

    pub fn from_json(json: &Value) -> Result<Profile, UsageError> {
        let profile: Profile = settings::from_json(json)?;
        registry::check_limits(&profile.limits).map_err(|error| error.within("at limits"))?;
        registry::check_limits(&profile.advice).map_err(|error| error.within("at advice"))?;
        Ok(profile)
    }

    /// The user's own profiles outrank built-in ones of the same name.
    pub fn find<'a>(name: &str, own: &'a [Profile]) -> Result<&'a Profile, UsageError> {
        let all = || own.iter().chain(Self::built_in());
        all().find(|profile| profile.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names = crate::phrase::list(all().map(|profile| &profile.name), "or");
            UsageError(format!("there is no profile {name:?}; choose {names}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_profiles_set_only_limits_that_checks_have() {
        for profile in Profile::built_in() {
            assert_eq!(Profile::from_json(&serde_json::json!(profile)).as_ref(), Ok(profile));
        }
    }

    #[test]
    fn an_unknown_name_gets_the_choices() {
        assert_eq!(Profile::find("YouTube", &[]).unwrap().name, "youtube");
        assert!(Profile::find("vimeo", &[]).unwrap_err().0.contains("youtube-shorts"));
    }
}
