use crate::checks::prelude::*;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Legibility {}

impl Check for Legibility {
    const ID: &str = "text.legibility";
    const TITLE: &str = "Legibility";
    const DOMAIN: Domain = Domain::Visual;

    fn applies(_cx: &Context) -> bool {
        false
    }

    fn judge(&self, _cx: &Context) -> Result<Outcome, Skip> {
        Err(Skip::not_run("This check is not built."))
    }
}

pub fn order(_cx: &Context) -> vera_measure::backdrop::BackdropOrder {
    Default::default()
}
