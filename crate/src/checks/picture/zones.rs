use crate::checks::prelude::*;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Zones {}

impl Check for Zones {
    const ID: &str = "picture.zones";
    const TITLE: &str = "Zones";
    const DOMAIN: Domain = Domain::Visual;

    fn applies(_cx: &Context) -> bool {
        false
    }

    fn judge(&self, _cx: &Context) -> Result<Outcome, Skip> {
        Err(Skip::not_run("This check is not built."))
    }
}

pub fn order(_cx: &Context) -> vera_measure::zones::ZonesOrder {
    Default::default()
}
