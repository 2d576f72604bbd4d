use crate::checks::prelude::*;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Accuracy {}

impl Check for Accuracy {
    const ID: &str = "captions.accuracy";
    const TITLE: &str = "Accuracy";
    const DOMAIN: Domain = Domain::Audio;

    fn applies(_cx: &Context) -> bool {
        false
    }

    fn judge(&self, _cx: &Context) -> Result<Outcome, Skip> {
        Err(Skip::not_run("This check is not built."))
    }
}
