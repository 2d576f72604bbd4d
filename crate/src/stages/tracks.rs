//! Digests of each track's packets, which tell a re-check what is unchanged.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Phase, Stage, encode};
use crate::context::Context;
use crate::digest;
use crate::gate::carry;

/// A track that could not be read to its end has no digest, and is never carried.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TrackDigests {
    pub picture: Option<String>,
    pub sound: Option<String>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct TracksOrder {
    pub picture: Option<TrackToDigest>,
    pub sound: Option<TrackToDigest>,
}

#[derive(Debug, Clone, Serialize, Tsify)]
pub struct TrackToDigest {
    pub track_id: u32,
    /// A digest of what the container says of it: edit list, times, codec configuration, matrix and colour tags.
    pub declared: String,
    /// The assets that it is compared with, or null for one that was not given.
    pub references: Vec<Option<usize>>,
}

pub struct TracksStage;

impl Stage for TracksStage {
    type Order = TracksOrder;
    type Output = TrackDigests;

    fn phase(cx: &Context) -> Phase {
        if carry::is_possible(cx) { Phase::Open } else { Phase::Signal }
    }

    fn order(cx: &Context) -> Option<TracksOrder> {
        let container = cx.asset.readings.container.done()?;
        let names = cx.plan.zones.iter().filter_map(|zone| zone.reference.as_deref());
        Some(TracksOrder {
            picture: container.video.first().map(|track| TrackToDigest {
                track_id: track.playback.track_id,
                declared: digest::of_bytes(&encode(track)),
                references: names.map(|name| cx.file_named(name).map(|file| file.index)).collect(),
            }),
            sound: container.audio.first().map(|track| TrackToDigest {
                track_id: track.playback.track_id,
                declared: digest::of_bytes(&encode(track)),
                references: Vec::new(),
            }),
        })
    }
}
