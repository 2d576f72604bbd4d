use crate::checks::prelude::*;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ducking {}

impl Check for Ducking {
    const ID: &str = "sound.ducking";
    const TITLE: &str = "Ducking";
    const DOMAIN: Domain = Domain::Audio;

    fn applies(_cx: &Context) -> bool {
        false
    }

    fn judge(&self, _cx: &Context) -> Result<Outcome, Skip> {
        Err(Skip::not_run("This check is not built."))
    }
}
