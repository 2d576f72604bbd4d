//! What the demuxer, which feeds the decoders, found in a file.

use serde::Deserialize;
use tsify::Tsify;
use vera_model::speakers::Speaker;
use vera_model::video::Aperture;
use vera_model::{Fault, Span};

use super::track::{known_language, names_a_stem};
use super::{AudioTrack, Codec, ColourTags, Container, Edit, Playback, Timing, VideoTrack, edits, location};

/// Each kind's main track comes first.
#[derive(Debug, Clone, Default, Deserialize, Tsify)]
pub struct Demuxed {
    /// The demuxer's name for the format. Empty when it could not read the file.
    pub format: String,
    pub video: Vec<DemuxedVideo>,
    pub audio: Vec<DemuxedAudio>,
    /// The names of the file's metadata tags.
    pub tags: Vec<String>,
    /// Seconds, where the file's header gives a length.
    pub stated_duration: Option<f64>,
    /// The start timecode that FFmpeg found.
    #[serde(skip)]
    pub timecode: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize, Tsify)]
pub struct DemuxedTrack {
    pub id: u32,
    pub codec: String,
    /// The RFC 6381 codec string.
    pub parameters: Option<String>,
    /// The decoder's configuration record.
    pub record: Vec<u8>,
    /// From the first packet to the end of the last. Not given for an MP4, whose boxes say it.
    pub span: Option<Span>,
    /// These two are set for a track that FFmpeg found.
    #[serde(skip)]
    pub probed_codec: Option<Codec>,
    #[serde(skip)]
    pub timing: Option<Timing>,
}

#[derive(Debug, Clone, Default, Deserialize, Tsify)]
pub struct DemuxedVideo {
    pub track: DemuxedTrack,
    pub width: u32,
    pub height: u32,
    pub pixel_aspect: f64,
    pub rotation: u16,
    pub flip: bool,
    pub colour: ColourTags,
    /// Every packet's time, as stored. Empty for an MP4.
    pub times: Vec<f64>,
    #[serde(skip)]
    pub aperture: Option<Aperture>,
}

#[derive(Debug, Clone, Default, Deserialize, Tsify)]
pub struct DemuxedAudio {
    pub track: DemuxedTrack,
    pub sample_rate: u32,
    pub channels: u32,
    pub language: Option<String>,
    pub title: Option<String>,
    /// Whether it is flagged as a commentary or a description.
    pub is_secondary: bool,
    /// As FFmpeg found them.
    #[serde(skip)]
    pub speakers: Vec<Option<Speaker>>,
}

impl Demuxed {
    pub(super) fn tracks(&self) -> impl Iterator<Item = &DemuxedTrack> {
        self.video.iter().map(|video| &video.track).chain(self.audio.iter().map(|audio| &audio.track))
    }

    pub(super) fn into_container(self) -> Result<Container, Fault> {
        let name = match self.format.as_str() {
            "Matroska" => "MKV",
            "WAVE" => "WAV",
            "ADTS" => "AAC",
            name => name,
        };
        let container = Container {
            name: name.to_owned(),
            video: self.video.into_iter().map(DemuxedVideo::into_track).collect::<Result<_, _>>()?,
            audio: self.audio.into_iter().map(DemuxedAudio::into_track).collect(),
            location_tag: self.tags.into_iter().find(|tag| location::is_tag(tag)),
            ..Container::default()
        };
        Ok(Container { timecode: self.timecode.and_then(|label| container.timecode_of(&label)), ..container })
    }
}

impl DemuxedTrack {
    /// What comes before time zero only primes the decoder.
    fn playback(self, first_packet: Option<f64>) -> Playback {
        let Span { start, end } = self.span.unwrap_or_default();
        let timing = Timing { first_packet: first_packet.unwrap_or(start), ..Timing::default() };
        let played = self.span.and_then(|span| span.overlap(Span::new(0.0, f64::MAX)));
        Playback {
            track_id: self.id,
            codec: self
                .probed_codec
                .unwrap_or_else(|| Codec::new(&self.codec, self.parameters.as_deref(), &self.record)),
            edits: played.map(Edit::unchanged).into_iter().collect(),
            lead_in: 0.0,
            mended_header: None,
            timing: Timing { end, ..self.timing.unwrap_or(timing) },
        }
    }
}

impl DemuxedVideo {
    fn into_track(mut self) -> Result<VideoTrack, Fault> {
        let first_packet = self.times.first().copied();
        self.times.sort_by(f64::total_cmp);
        self.track.span = self.track.span.map(|span| edits::with_last_frame(span, &self.times));
        let playback = self.track.playback(first_packet);
        Ok(VideoTrack {
            frame_times: playback.frame_times(&self.times)?,
            playback,
            width: self.width,
            height: self.height,
            aperture: self.aperture,
            pixel_aspect: self.pixel_aspect,
            rotation: self.rotation,
            flip: self.flip,
            colour: self.colour,
            bytes: None,
        })
    }
}

impl DemuxedAudio {
    fn into_track(self) -> AudioTrack {
        AudioTrack {
            playback: self.track.playback(None),
            sample_rate: self.sample_rate,
            channels: self.channels,
            speakers: self.speakers,
            language: self.language.as_deref().and_then(known_language),
            is_stem: self.is_secondary || self.title.as_deref().is_some_and(names_a_stem),
        }
    }
}
