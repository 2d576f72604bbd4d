//! What a video or audio file declares about its tracks.

mod codec;
mod demuxed;
mod edits;
mod frame_header;
mod framing;
mod limits;
mod location;
mod mp4;
mod probe;
mod reader;
mod scan;
mod sps;
mod timing;
mod track;
mod window;

use serde::{Deserialize, Serialize};
use vera_model::{Fault, Timecode, phrase};

pub use self::codec::{Chroma, Codec};
pub use self::demuxed::Demuxed;
pub use self::edits::{Edit, Playback};
pub use self::framing::matroska_text::matroska_text_samples;
pub use self::framing::wav::MendedHeader;
pub use self::location::is_tag as is_location_tag;
pub use self::mp4::{TextSample, text_samples};
pub use self::probe::{Probe, ProbedPicture, ProbedStream};
pub use self::reader::Reader;
pub use self::timing::{Packet, PacketClock, Timing};
pub use self::track::{AudioTrack, ColourTags, TextTrack, VideoTrack};
use self::window::Window;
use crate::Source;
use crate::format::{self, Format};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Container {
    /// As people call it: "MP4", "WebM", "MXF", "WAV". It is also an extension of the format.
    pub name: String,
    pub bytes: u64,
    /// The track that a player shows comes first. Cover art and chapter pictures are not here.
    pub video: Vec<VideoTrack>,
    /// The track that a player sounds comes first.
    pub audio: Vec<AudioTrack>,
    /// Caption and subtitle tracks. Chapter titles are not here.
    pub text: Vec<TextTrack>,
    /// Whether an MP4's index (`moov`) comes before its media data.
    pub index_first: Option<bool>,
    pub fragmented: bool,
    /// That of the first frame, or of the first sample where there is no picture.
    pub timecode: Option<Timecode>,
    /// Whether a WAV's header was never brought up to date with its samples.
    pub is_unfinished: bool,
    /// The name of the tag that says where the file was recorded.
    pub location_tag: Option<String>,
    /// How the file's structure is broken, as a sentence. The rest of it may still decode.
    pub damage: Option<String>,
}

/// An MP4's boxes, or nothing for another format. They are read before the demuxer is given the file, because it
/// trusts their counts, and one that is corrupt can make it use up all memory.
pub struct Index(Option<mp4::Movie>);

impl Index {
    pub fn read(source: &mut dyn Source) -> Result<Self, Fault> {
        let mut file = Window::new(source, Window::NEAR)?;
        let is_mp4 = format::starts_with_a_box(file.at(0, 8)?);
        Ok(Self(is_mp4.then(|| mp4::Movie::read(&mut file)).transpose()?))
    }
}

impl Container {
    /// For a file that no demuxer has seen.
    pub fn read_alone(source: &mut dyn Source) -> Result<Self, Fault> {
        let index = Index::read(source)?;
        Self::read(source, &index, Demuxed::default())
    }

    pub fn read(source: &mut dyn Source, index: &Index, demuxed: Demuxed) -> Result<Self, Fault> {
        let stated_duration = demuxed.stated_duration;
        let mut container = demuxed.into_container()?;
        let mut file = Window::new(source, Window::FAR)?;
        container.bytes = file.size;
        if let Some(movie) = &index.0 {
            container = movie.describe(&mut Window::new(source, Window::NEAR)?, container)?;
        } else {
            let format = container.format().or(Format::of_content(file.at(0, format::HEAD_BYTES)?));
            container.walk(&mut file, format, stated_duration)?;
            if container.location_tag.is_none() {
                container.location_tag = location::marked_at_the_ends(&mut file)?.map(str::to_owned);
            }
        }
        container.validated()
    }

    fn walk(&mut self, file: &mut Window, format: Option<Format>, stated_duration: Option<f64>) -> Result<(), Fault> {
        self.damage = match format {
            Some(Format::Matroska) => {
                let walked = framing::matroska::walk(file)?;
                self.text = walked.text;
                self.damage = walked.damage;
                walked.declared.describe(self);
                return Ok(());
            }
            Some(Format::Wav) => return framing::wav::Wave::read(file).map(|wave| wave.describe(self)),
            Some(Format::Ogg) => framing::ogg::damage(file)?,
            Some(Format::Mp3 | Format::Aac) => framing::mpeg_audio::damage(file)?,
            Some(Format::Flac) => stated_duration.filter(|stated| *stated > self.duration() + 0.01).map(|stated| {
                let (found, stated) = (phrase::seconds(self.duration()), phrase::seconds(stated));
                format!("The file is truncated: it holds {found} of the {stated} that it declares.")
            }),
            Some(format) if format.needs_ffmpeg() => framing::chunks::damage(file, format)?,
            _ => return Err(Fault::malformed("The file holds no video or sound in any format that Vera knows.")),
        };
        Ok(())
    }

    fn validated(self) -> Result<Self, Fault> {
        let playbacks =
            [self.video.first().map(|track| &track.playback), self.audio.first().map(|track| &track.playback)];
        if playbacks.iter().flatten().all(|playback| playback.edits.is_empty()) {
            return Err(Fault::malformed(
                self.damage.unwrap_or("The file has no picture or sound that can be played.".into()),
            ));
        }
        limits::tracks(self.video.len() + self.audio.len() + self.text.len())?;
        limits::seconds(self.audio.iter().map(|track| track.playback.span().end).fold(self.duration(), f64::max))?;
        self.video.first().map_or(Ok(()), |track| limits::pixels(track.width, track.height))?;
        Ok(self)
    }

    pub fn format(&self) -> Option<Format> {
        Format::of_extension(&self.name.to_lowercase())
    }

    /// Whether an end of the file is lost, and with it any word of what was there. A whole index tells what each track
    /// lacks. Without one, a track declares only what is left of it.
    pub fn is_cut(&self) -> bool {
        self.damage.is_some() && (self.index_first.is_none() || self.fragmented)
    }

    /// The places in [`Self::audio`] of A1, A2 and so on.
    pub fn audio_in_file_order(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.audio.len()).collect();
        places.sort_by_key(|place| self.audio[*place].playback.track_id);
        places
    }

    /// For a time on the player's clock.
    pub fn timecode_at(&self, time: f64) -> Option<Timecode> {
        let first_frame = self.video.first().and_then(|track| track.frame_times.first()).unwrap_or(&0.0);
        Some(self.timecode?.after((time - first_frame).max(0.0)))
    }

    /// A tag gives a label and no rate, so it counts the picture's frames.
    fn timecode_of(&self, label: &str) -> Option<Timecode> {
        let usual = if label.contains(';') { 29.97 } else { Timecode::FALLBACK_RATE };
        Timecode::parse(label, self.video.first().and_then(VideoTrack::frame_rate).unwrap_or(usual))
    }

    /// Bits a second, over the whole file.
    pub fn bitrate(&self) -> f64 {
        self.bytes as f64 * 8.0 / self.duration()
    }

    /// The most bits a second that the picture can have: its own, or else the whole file's.
    pub fn picture_bitrate(&self) -> Option<f64> {
        let track = self.video.first()?;
        Some(track.bytes.unwrap_or(self.bytes) as f64 * 8.0 / track.playback.span().seconds())
    }

    /// Cover art does not count.
    pub fn has_video(&self) -> bool {
        !self.video.is_empty()
    }

    pub fn has_audio(&self) -> bool {
        !self.audio.is_empty()
    }

    /// When the later of the picture and the sound ends, on the player's clock.
    pub fn duration(&self) -> f64 {
        let picture = self.video.first().map_or(0.0, |track| track.playback.span().end);
        picture.max(self.audio.first().map_or(0.0, |track| track.playback.span().end))
    }

    /// A faultless 1920×1080 H.264 MP4 at 25 frames a second, with stereo AAC.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn example(seconds: f64) -> Self {
        let playback = |track_id, id: &str| Playback {
            track_id,
            codec: Codec::new(id, None, &[]),
            edits: vec![Edit::unchanged(vera_model::Span::new(0.0, seconds))],
            ..Playback::default()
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
        let audio =
            AudioTrack { playback: playback(2, "aac"), sample_rate: 48_000, channels: 2, ..AudioTrack::default() };
        Self {
            name: "MP4".into(),
            bytes: (seconds * 1e6) as u64,
            video: vec![video],
            audio: vec![audio],
            index_first: Some(true),
            ..Self::default()
        }
    }
}
