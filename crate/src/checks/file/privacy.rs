use crate::checks::prelude::*;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Privacy {}

impl Check for Privacy {
    const ID: &str = "file.privacy";
    const TITLE: &str = "Privacy";
    const DOMAIN: Domain = Domain::Standards;

    fn applies(_cx: &Context) -> bool {
        false
    }

    fn judge(&self, _cx: &Context) -> Result<Outcome, Skip> {
        Err(Skip::not_run("This check is not built."))
    }
}
