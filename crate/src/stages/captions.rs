//! The cues of a caption file, or of a video's caption tracks.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Phase, Stage};
use crate::Fault;
use crate::checks::Skip;
use crate::context::Context;
use crate::read::Source;
use crate::read::captions::samples::{self, Coding};
use crate::read::captions::{self, CaptionTrack, MAX_BYTES, MAX_DEFECTS};
use crate::read::container::{TextTrack, text_samples};
use crate::read::format::Format;
use crate::report::Description;
use crate::text::decode::whole;
use crate::timeline::{MarkKind, Timeline};

/// A day of captions, at more than one a second.
const MAX_CUES: usize = 100_000;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Captions {
    pub tracks: Vec<CaptionTrack>,
}

#[derive(Debug, Clone, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum CaptionsOrder {
    File { format: Format, name: String },
    Tracks(Vec<CaptionTrackOrder>),
}

#[derive(Debug, Clone, Serialize, Deserialize, Tsify)]
pub struct CaptionTrackOrder {
    id: u32,
    coding: Coding,
    language: String,
    disabled: bool,
}

pub struct CaptionsStage;

impl Stage for CaptionsStage {
    type Order = CaptionsOrder;
    type Output = Captions;

    fn phase(cx: &Context) -> Phase {
        if cx.asset.is(Format::is_captions) { Phase::Open } else { Phase::Signal }
    }

    fn order(cx: &Context) -> Option<CaptionsOrder> {
        if let Some(format) = cx.asset.format().filter(|format| format.is_captions()) {
            return Some(CaptionsOrder::File { format, name: cx.asset.name.clone() });
        }
        let order = |track: &TextTrack| {
            let language = track.language.clone().unwrap_or_default();
            Some(CaptionTrackOrder {
                id: track.id,
                coding: Coding::of(&track.codec)?,
                language,
                disabled: !track.enabled,
            })
        };
        let tracks: Vec<_> = cx.asset.readings.container.data()?.text.iter().filter_map(order).collect();
        (!tracks.is_empty()).then_some(CaptionsOrder::Tracks(tracks))
    }

    fn describe(output: &Captions, description: &mut Description) {
        description.facts.cues = Some(output.tracks.iter().map(|track| track.cues.len()).sum());
        if let Some(file) = output.tracks.iter().find(|track| track.id.is_none()) {
            description.facts.language.clone_from(&file.language);
        }
    }

    fn draw(output: &Captions, timeline: &mut Timeline) {
        for cue in output.tracks.iter().flat_map(CaptionTrack::shown_cues) {
            timeline.mark(MarkKind::Cue, cue.span, &cue.text);
        }
    }
}

pub fn run(source: &mut impl Source, order: &CaptionsOrder) -> Result<Captions, Fault> {
    let tracks = match order {
        CaptionsOrder::File { format, name } => {
            vec![captions::file(&whole(source, MAX_BYTES, "A caption file")?, *format, name)]
        }
        CaptionsOrder::Tracks(orders) => {
            orders.iter().map(|order| embedded(source, order)).collect::<Result<_, _>>()?
        }
    };
    for track in &tracks {
        for (count, most, noun) in [(track.cues.len(), MAX_CUES, "cue"), (track.defects.len(), MAX_DEFECTS, "fault")] {
            if count > most {
                let most = crate::phrase::count(most, noun);
                return Err(Fault::over_limit(format!("The captions have more than {most}, which is Vera's limit.")));
            }
        }
    }
    Ok(Captions { tracks })
}

fn embedded(source: &mut impl Source, order: &CaptionTrackOrder) -> Result<CaptionTrack, Fault> {
    let samples: Vec<_> =
        text_samples(source, order.id)?.into_iter().map(|sample| (sample.span, sample.bytes)).collect();
    let track = samples::read(order.coding, &samples, &order.language);
    Ok(CaptionTrack { id: Some(order.id), disabled: order.disabled, ..track })
}

/// Whether the asset is a caption file, or holds a caption track that Vera reads.
pub fn has_tracks(cx: &Context) -> bool {
    CaptionsStage::order(cx).is_some()
}

/// The asset's own tracks: the one of a caption file, those inside a video, or none.
pub fn tracks<'a>(cx: &Context<'a>) -> Result<&'a [CaptionTrack], Skip> {
    if has_tracks(cx) { Ok(&cx.read(&cx.asset.readings.captions)?.tracks) } else { Ok(&[]) }
}

/// Those of them that have words. A caption file with none cannot be judged.
pub fn worded_tracks<'a>(cx: &Context<'a>) -> Result<Vec<&'a CaptionTrack>, Skip> {
    let worded: Vec<_> = tracks(cx)?.iter().filter(|track| track.worded_cues().next().is_some()).collect();
    if worded.is_empty() && cx.asset.is(Format::is_captions) {
        return Err(Skip::not_run("The file has no cue with words in it."));
    }
    Ok(worded)
}
