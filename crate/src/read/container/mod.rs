//! What a video or audio file declares about its tracks.

mod codec;
mod demuxed;
mod edits;
mod track;

use serde::{Deserialize, Serialize};

pub use self::codec::{Chroma, Codec};
pub use self::demuxed::Demuxed;
pub use self::edits::{Edit, Playback};
pub use self::track::{AudioTrack, ColourTags, TextTrack, VideoTrack};
use crate::Fault;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Container {
    /// As people call it: "MP4", "MOV", "M4A", "WebM", "MKV", "WAV", "MP3", "Ogg", "FLAC" or "AAC".
    pub name: String,
    /// The track that a player shows comes first. Cover art and chapter pictures are not here.
    pub video: Vec<VideoTrack>,
    /// The track that a player sounds comes first.
    pub audio: Vec<AudioTrack>,
    /// Caption and subtitle tracks. Chapter titles are not here.
    pub text: Vec<TextTrack>,
    /// Whether an MP4's index (`moov`) comes before its media data.
    pub index_first: Option<bool>,
    pub fragmented: bool,
    /// The name of the tag that says where the file was recorded.
    pub location_tag: Option<String>,
    /// How the file's structure is broken, in whole sentences. The rest of it may still decode.
    pub damage: Vec<String>,
}

impl Container {
    pub fn read(demuxed: Demuxed) -> Result<Self, Fault> {
        Ok(demuxed.into_container())
    }

    /// Cover art does not count.
    pub fn has_video(&self) -> bool {
        !self.video.is_empty()
    }

    pub fn has_audio(&self) -> bool {
        !self.audio.is_empty()
    }

    pub fn has_text(&self) -> bool {
        !self.text.is_empty()
    }

    /// When the later of the picture and the sound ends, on the player's clock.
    pub fn duration(&self) -> f64 {
        let picture = self.video.first().map_or(0.0, |track| track.playback.span().end);
        picture.max(self.audio.first().map_or(0.0, |track| track.playback.span().end))
    }

    /// A faultless 1920×1080 H.264 MP4 at 25 frames a second, with stereo AAC.
    #[cfg(test)]
    pub fn example(seconds: f64) -> Self {
        let playback = |track_id, id: &str| Playback {
            track_id,
            codec: Codec::new(id, None, &[]),
            edits: vec![Edit::unchanged(crate::Span::new(0.0, seconds))],
        };
        let bt709 = || Some("bt709".to_owned());
        let video = VideoTrack {
            playback: playback(1, "avc"),
            width: 1920,
            height: 1080,
            pixel_aspect: 1.0,
            colour: ColourTags { primaries: bt709(), transfer: bt709(), matrix: bt709(), full_range: Some(false) },
            frame_times: (0..(seconds * 25.0).round() as u32).map(|frame| f64::from(frame) / 25.0).collect(),
            ..VideoTrack::default()
        };
        let audio = AudioTrack { playback: playback(2, "aac"), sample_rate: 48_000, channels: 2 };
        Self { name: "MP4".into(), video: vec![video], audio: vec![audio], index_first: Some(true), ..Self::default() }
    }
}
