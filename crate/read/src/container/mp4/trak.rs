//! One track of a movie (ISO/IEC 14496-12, 8.3).

use mp4_atom::{Colr, Decode, Elst, Fiel, Hdlr, Matrix, Mdhd, Mvhd, Pasp, Tkhd, Visual};
use vera_model::video::Aperture;
use vera_model::{Fault, Span};

use super::boxes::{self, Kind, corrupt};
use super::channels;
use super::edit_list::EditList;
use super::samples::Samples;
use crate::container::track::{known_language, orientation};
use crate::container::window::big_endian;
use crate::container::{AudioTrack, Codec, ColourTags, Playback, TextTrack, Timing, VideoTrack, edits, limits};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Video,
    Audio,
    Text,
}

#[derive(Debug)]
pub struct Trak {
    pub id: u32,
    /// See [`Playback::track_id`].
    pub place: u32,
    pub role: Role,
    pub enabled: bool,
    /// The tracks that hold this one's chapter titles and pictures.
    pub chapters: Vec<u32>,
    pub samples: Samples,
    pub edit_list: EditList,
    language: String,
    /// Where a player sends the picture's x and y axes.
    axes: [f64; 4],
    /// The first sample entry, whatever its codec.
    entry: (Kind, Vec<u8>),
}

impl Trak {
    /// `None` for a track of timecodes, hints or other data.
    pub fn read(trak: &[u8], mvhd: &Mvhd, place: u32) -> Result<Option<Self>, Fault> {
        let mdia = boxes::find(trak, &[b"mdia"]).ok_or_else(|| corrupt("a track has no media box"))?;
        // QuickTime's handler names are not always text, so only the fixed fields are decoded.
        let hdlr = boxes::find(mdia, &[b"hdlr"]).and_then(|body| body.get(..24));
        let hdlr: Hdlr = boxes::decode(&[hdlr.ok_or_else(|| corrupt("a track has no type"))?, &[0]].concat())?;
        let role = match hdlr.handler.as_ref() {
            b"vide" => Role::Video,
            b"soun" => Role::Audio,
            b"text" | b"sbtl" | b"subt" | b"clcp" => Role::Text,
            _ if boxes::find(mdia, &[b"minf", b"smhd"]).is_some() => return Err(corrupt("a track's type is damaged")),
            b"pict" | b"auxv" => return Ok(None),
            _ if boxes::find(mdia, &[b"minf", b"vmhd"]).is_some() => return Err(corrupt("a track's type is damaged")),
            _ => return Ok(None),
        };
        let (tkhd, mdhd): (Tkhd, Mdhd) = (boxes::required(trak)?, boxes::required(mdia)?);
        if mdhd.timescale == 0 || mvhd.timescale == 0 {
            return Err(corrupt("a time scale is zero"));
        }
        let stbl = boxes::find(mdia, &[b"minf", b"stbl"]).ok_or_else(|| corrupt("a track has no sample table"))?;
        let entry = boxes::find(stbl, &[b"stsd"]).and_then(|stsd| boxes::children(stsd.get(8..)?).next());
        let (code, entry) = entry.ok_or_else(|| corrupt("a track names no codec"))?;
        let elst = boxes::optional::<Elst>(boxes::find(trak, &[b"edts"]).unwrap_or_default())?;
        let entries = elst.map(|elst| elst.entries).unwrap_or_default();
        limits::edits(entries.len())?;
        let chapters = boxes::find(trak, &[b"tref", b"chap"]).unwrap_or_default();
        Ok(Some(Self {
            id: tkhd.track_id,
            place,
            role,
            enabled: tkhd.enabled,
            chapters: chapters.chunks_exact(4).map(|id| big_endian(id) as u32).collect(),
            samples: Samples::from_table(stbl, role == Role::Text)?,
            edit_list: EditList { entries, movie_scale: mvhd.timescale.into(), media_scale: mdhd.timescale.into() },
            language: mdhd.language,
            axes: axes(&tkhd.matrix, &mvhd.matrix),
            entry: (code, entry.to_vec()),
        }))
    }

    pub fn is_cover_art(&self) -> bool {
        matches!(&self.entry.0, b"jpeg" | b"png " | b"mp4v") && self.samples.count == 1
    }

    /// From the first sample to the end of the last, on the demuxer's clock.
    pub fn media(&self) -> Span {
        let (ticks, time) = (self.samples.extent().unwrap_or_default(), self.edit_list.demuxer_time());
        Span::new(time(ticks.start), time(ticks.end))
    }

    fn code(&self) -> String {
        self.entry.0.trim_ascii().escape_ascii().to_string()
    }

    fn playback(&self, codec: Option<Codec>, media: Span, fragmented: bool) -> Playback {
        // The demuxers name the codec that lies under the encryption.
        let codec = codec.filter(|_| !matches!(&self.entry.0, b"encv" | b"enca"));
        let codec = codec.unwrap_or_else(|| Codec::new(&self.code(), None, &self.entry.1));
        let first_packet = self.samples.spans().next().map_or(0.0, |ticks| self.edit_list.demuxer_time()(ticks.start));
        let timing = Timing { first_packet, end: media.end, ..Timing::default() };
        Playback {
            track_id: self.place,
            codec,
            edits: self.edit_list.edits(media, fragmented),
            timing,
            ..Playback::default()
        }
    }

    /// `stream` is what the demuxer read from the codec's own headers. The boxes outrank it.
    pub fn video(&self, stream: Option<VideoTrack>, fragmented: bool) -> Result<VideoTrack, Fault> {
        limits::frames(self.samples.count)?;
        let time = self.edit_list.demuxer_time();
        let mut times: Vec<f64> = self.samples.spans().map(|ticks| time(ticks.start)).collect();
        times.sort_by(f64::total_cmp);
        let media = edits::with_last_frame(self.media(), &times);
        let mut playback =
            self.playback(stream.as_ref().map(|stream| stream.playback.codec.clone()), media, fragmented);

        let mut extras = self.entry.1.as_slice();
        let visual = Visual::decode(&mut extras).map_err(|_| corrupt("the picture's description cannot be read"))?;
        let stream = stream.unwrap_or(VideoTrack { pixel_aspect: 1.0, ..VideoTrack::default() });
        // A player ignores an extra that it cannot read.
        let pasp =
            boxes::optional::<Pasp>(extras).ok().flatten().filter(|pasp| pasp.h_spacing > 0 && pasp.v_spacing > 0);
        let colr = boxes::optional::<Colr>(extras).ok().flatten();
        playback.codec.interlaced |=
            boxes::optional::<Fiel>(extras).ok().flatten().is_some_and(|fiel| fiel.field_count == 2);
        let (rotation, flip) = orientation(self.axes);
        Ok(VideoTrack {
            frame_times: playback.frame_times(&times)?,
            playback,
            width: visual.width.into(),
            height: visual.height.into(),
            aperture: boxes::find(extras, &[b"clap"]).and_then(|clap| clean_aperture(clap, &visual)),
            pixel_aspect: pasp
                .map_or(stream.pixel_aspect, |pasp| f64::from(pasp.h_spacing) / f64::from(pasp.v_spacing)),
            rotation,
            flip,
            colour: colour_tags(colr).or(stream.colour),
            bytes: Some(self.samples.bytes),
        })
    }

    pub fn audio(&self, stream: Option<AudioTrack>, fragmented: bool) -> AudioTrack {
        // The sample entry often says two channels whatever there are, so it is only a last resort.
        let field = |at: usize| self.entry.1.get(at..at + 2).map_or(0, big_endian) as u32;
        let (sample_rate, channels) =
            stream.as_ref().map_or((field(24), field(16)), |known| (known.sample_rate, known.channels));
        let (media, lead_in) = (self.media(), self.samples.lead_in() / self.edit_list.media_scale);
        let codec = stream.as_ref().map(|stream| stream.playback.codec.clone());
        let playback = self.playback(codec, Span::new(media.start + lead_in, media.end), fragmented);
        let (playback, language) = (Playback { lead_in, ..playback }, known_language(&self.language));
        let mut track = AudioTrack { playback, sample_rate, channels, language, ..stream.unwrap_or_default() };
        // The box gives the order as stored, and a decoder puts a codec's channels in its own.
        let speakers = channels::speakers(&self.entry.1);
        if !speakers.is_empty() && (track.is_uncompressed() || channels == 1) {
            track.speakers = speakers;
        }
        track
    }

    pub fn text(&self) -> TextTrack {
        let is_known = self.language != "und" && self.language.bytes().all(|letter| letter.is_ascii_lowercase());
        TextTrack {
            id: self.id,
            codec: self.code(),
            language: is_known.then(|| self.language.clone()),
            enabled: self.enabled,
        }
    }
}

/// The track's matrix, and then the movie's (6.2.2).
fn axes(track: &Matrix, movie: &Matrix) -> [f64; 4] {
    let [[a, b, c, d], [e, f, g, h]] =
        [track, movie].map(|matrix| [matrix.a, matrix.b, matrix.c, matrix.d].map(f64::from));
    [a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h]
}

/// 12.1.4: a width, a height, and the centre's offset each way, as fractions.
fn clean_aperture(clap: &[u8], visual: &Visual) -> Option<Aperture> {
    let fraction = |index: usize| {
        let [above, below] =
            [0, 4].map(|at| clap.get(8 * index + at..)?.get(..4).map(|bytes| big_endian(bytes) as i32));
        Some(f64::from(above?) / f64::from(below?)).filter(|value| value.is_finite())
    };
    let margins = |stored: u16, index: usize| {
        let spare = f64::from(stored) - fraction(index)?.round();
        let before = (spare / 2.0 + fraction(index + 2).unwrap_or(0.0)).floor();
        (0.0..=spare).contains(&before).then_some([before as u32, (spare - before) as u32])
    };
    let ([left, right], [top, bottom]) = (margins(visual.width, 0)?, margins(visual.height, 1)?);
    Aperture::cropping((visual.width.into(), visual.height.into()), [top, bottom, left, right])
}

fn colour_tags(colr: Option<Colr>) -> ColourTags {
    match colr {
        Some(Colr::Nclx { colour_primaries, transfer_characteristics, matrix_coefficients, full_range_flag }) => {
            ColourTags {
                full_range: Some(full_range_flag),
                ..ColourTags::from_code_points(colour_primaries, transfer_characteristics, matrix_coefficients)
            }
        }
        Some(Colr::Nclc { colour_primaries, transfer_characteristics, matrix_coefficients }) => {
            ColourTags::from_code_points(colour_primaries, transfer_characteristics, matrix_coefficients)
        }
        _ => ColourTags::default(),
    }
}
