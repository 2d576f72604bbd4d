use crate::checks::prelude::*;

#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rubric {}

impl Check for Rubric {
    const ID: &str = "review.rubric";
    const TITLE: &str = "Rubric";
    const DOMAIN: Domain = Domain::Standards;

    fn applies(_cx: &Context) -> bool {
        false
    }

    fn judge(&self, _cx: &Context) -> Result<Outcome, Skip> {
        Err(Skip::not_run("This check is not built."))
    }
}

pub fn requests(_cx: &Context) -> Vec<crate::stages::fetches::FetchRequest> {
    Vec::new()
}
