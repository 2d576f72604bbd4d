use crate::checks::prelude::*;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FastStart {}

impl Check for FastStart {
    const ID: &str = "file.fast_start";
    const TITLE: &str = "Fast start";
    const DOMAIN: Domain = Domain::Standards;

    fn applies(_cx: &Context) -> bool {
        false
    }

    fn judge(&self, _cx: &Context) -> Result<Outcome, Skip> {
        Err(Skip::not_run("This check is not built."))
    }
}
