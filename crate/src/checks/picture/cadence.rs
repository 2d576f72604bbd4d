use vera_measure::picture::{Picture, median};

use super::frozen::Frozen;
use super::shared::{above_zero, examined, failures_apart, longest, unexcused};
use crate::checks::prelude::*;

/// Lists the cuts, measures the pace of the edit, and finds stretches where almost nothing changes, which lose viewers.
/// A camera flash is no cut, and a pan is not still. Dissolves and wipes are not counted as cuts. Declared holds, and
/// what `picture.frozen` or `picture.blank` reports, are left out.
///
/// Example: "Almost nothing changes for 6.2 s from 0:12.000; 4 s is the limit."
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Cadence {
    /// Seconds of almost no change that are too many.
    pub max_static_s: f64,
    /// The longest that a shot may last, in seconds.
    pub max_shot_s: Option<f64>,
    /// The slowest pace, over the whole video.
    pub min_cuts_per_minute: Option<f64>,
}

impl Default for Cadence {
    fn default() -> Self {
        Self { max_static_s: 4.0, max_shot_s: None, min_cuts_per_minute: None }
    }
}

impl Check for Cadence {
    const ID: &str = "picture.cadence";
    const TITLE: &str = "Pace of the edit";
    const DOMAIN: Domain = Domain::Visual;

    fn applies(cx: &Context) -> bool {
        cx.kind() == Kind::Video
    }

    fn validate(&self) -> Result<(), String> {
        above_zero(&[("max_static_s", self.max_static_s), ("max_shot_s", self.max_shot_s.unwrap_or(1.0))])
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let picture = examined(cx)?;
        let cuts = picture.edits().cuts;
        let bounds = [&[0], cuts.as_slice(), &[picture.frames.len()]].concat();
        let shots: Vec<Span> = bounds.windows(2).map(|pair| picture.span(pair[0]..pair[1])).collect();
        let pace = 60.0 * cuts.len() as f64 / picture.span(0..picture.frames.len()).seconds().max(Span::SLACK_S);
        let findings = self.static_stretches(cx, picture).into_iter().chain(self.long_shots(cx, &shots));
        Ok(Outcome::new(findings.chain(self.slow_pace(cx, pace)))
            .measured("cuts", cuts.iter().map(|cut| picture.times[*cut]).collect::<Vec<_>>())
            .measured("cuts_per_minute", pace)
            .measured("median_shot_s", median(shots.iter().map(|shot| shot.seconds() as f32)))
            .measured("longest_shot_s", longest(shots)))
    }
}

impl Cadence {
    fn static_stretches(&self, cx: &Context, picture: &Picture) -> Vec<Finding> {
        let frozen = cx.limits::<Frozen>();
        let stills = picture.stills(frozen.shortest_s()).into_iter().map(|still| picture.span(still.frames));
        let excuses = Span::merged(stills.chain(picture.blank_spans()).chain(frozen.excuses(cx)), 0.0);
        let spans = picture.calm_spans(self.max_static_s).into_iter().flat_map(|calm| unexcused(calm, &excuses));
        let findings = spans.filter(|span| span.lasts(self.max_static_s)).map(|span| {
            let (length, limit) = (phrase::seconds(span.seconds()), phrase::seconds(self.max_static_s));
            Finding::new(
                cx.severity::<Self>("max_static_s"),
                format!("Almost nothing changes for {length} from {}; {limit} is the limit.", cx.place(span.start)),
                "Add a cut or some motion, or declare it in the plan's `holds`.",
            )
            .during(span)
            .against(length, limit)
        });
        failures_apart(findings.collect(), 2)
    }

    fn long_shots(&self, cx: &Context, shots: &[Span]) -> Vec<Finding> {
        let Some(most) = self.max_shot_s else { return Vec::new() };
        let findings = shots.iter().filter(|shot| shot.seconds() > most + Span::SLACK_S).map(|shot| {
            let (length, limit) = (phrase::seconds(shot.seconds()), phrase::seconds(most));
            let message = format!("The shot from {} lasts {length}; {limit} is the limit.", cx.place(shot.start));
            Finding::new(cx.severity::<Self>("max_shot_s"), message, "Cut away sooner.")
                .during(*shot)
                .against(length, limit)
        });
        failures_apart(findings.collect(), 2)
    }

    fn slow_pace(&self, cx: &Context, pace: f64) -> Option<Finding> {
        let least = self.min_cuts_per_minute.filter(|least| pace < *least)?;
        let [pace, least] = [pace, least].map(|cuts| format!("{} cuts a minute", phrase::number(cuts, 1)));
        let message = format!("The edit has {pace}; {least} is the least.");
        Some(
            Finding::new(cx.severity::<Self>("min_cuts_per_minute"), message, "Shorten the longest shots.")
                .against(pace, least),
        )
    }
}
