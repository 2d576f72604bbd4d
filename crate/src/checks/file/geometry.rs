use crate::checks::prelude::*;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Geometry {}

impl Check for Geometry {
    const ID: &str = "file.geometry";
    const TITLE: &str = "Geometry";
    const DOMAIN: Domain = Domain::Standards;

    fn applies(_cx: &Context) -> bool {
        false
    }

    fn judge(&self, _cx: &Context) -> Result<Outcome, Skip> {
        Err(Skip::not_run("This check is not built."))
    }
}
