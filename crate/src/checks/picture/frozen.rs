use crate::checks::prelude::*;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Frozen {}

impl Check for Frozen {
    const ID: &str = "picture.frozen";
    const TITLE: &str = "Frozen";
    const DOMAIN: Domain = Domain::Visual;

    fn applies(_cx: &Context) -> bool {
        false
    }

    fn judge(&self, _cx: &Context) -> Result<Outcome, Skip> {
        Err(Skip::not_run("This check is not built."))
    }
}
