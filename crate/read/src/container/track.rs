//! What a file declares about one track.

use serde::{Deserialize, Serialize};
use tsify::Tsify;
use vera_model::speakers::Speaker;
use vera_model::video::{Aperture, ColourMatrix, Transfer};

use super::Playback;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct VideoTrack {
    pub playback: Playback,
    /// The stored size, before the aperture, pixel aspect and rotation.
    pub width: u32,
    pub height: u32,
    pub aperture: Option<Aperture>,
    /// A pixel's width over its height.
    pub pixel_aspect: f64,
    /// Degrees clockwise that a player turns the picture: 0, 90, 180 or 270.
    pub rotation: u16,
    /// Whether a player mirrors the picture left to right, after turning it.
    pub flip: bool,
    pub colour: ColourTags,
    /// When each shown frame starts, on the player's clock.
    pub frame_times: Vec<f64>,
    /// What its frames take up, where the file has an index of them.
    pub bytes: Option<u64>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AudioTrack {
    pub playback: Playback,
    pub sample_rate: u32,
    pub channels: u32,
    /// For the channels in the order decoded, as far as the file says.
    pub speakers: Vec<Option<Speaker>>,
    pub language: Option<String>,
    /// Whether the file marks or names it as a commentary, a description, or a part of the mix.
    pub is_stem: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TextTrack {
    pub id: u32,
    /// The sample entry's code, such as "tx3g", "wvtt", "stpp" or "c608", or Matroska's, such as "S_TEXT/UTF8".
    pub codec: String,
    /// An ISO 639-2 code, unless the track's language is undetermined.
    pub language: Option<String>,
    pub enabled: bool,
}

/// Colour tags, by their WebCodecs names.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ColourTags {
    pub primaries: Option<String>,
    pub transfer: Option<String>,
    pub matrix: Option<String>,
    pub full_range: Option<bool>,
}

impl AudioTrack {
    /// Only such tracks serve as mere channels, which a master pairs up as it likes.
    pub fn is_uncompressed(&self) -> bool {
        self.playback.codec.name == "PCM"
    }

    /// At least one, and no more than it takes to refuse them.
    pub fn channel_count(&self) -> usize {
        self.channels.clamp(1, 256) as usize
    }

    /// As the file declares it. A codec that is not told otherwise has its channels in the usual order.
    pub fn speaker(&self, channel: usize) -> Option<Speaker> {
        let (declared, count) = (self.speakers.len(), self.channel_count());
        match self.is_uncompressed() {
            // A mask may leave the last of many channels unassigned.
            true if count > 2 => self.speakers.get(channel).copied().flatten(),
            _ if declared == count => self.speakers.get(channel).copied().flatten(),
            true => None,
            false => Speaker::usual(count).get(channel).copied(),
        }
    }
}

/// An ISO 639-2 code or a BCP 47 tag that names one language.
pub(super) fn known_language(code: &str) -> Option<String> {
    let is_a_code = (2..=35).contains(&code.len()) && code.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
    (is_a_code && !matches!(code, "und" | "zxx" | "mul" | "mis")).then(|| code.to_owned())
}

/// Whether a track's title says that it is less than a whole mix.
pub(super) fn names_a_stem(title: &str) -> bool {
    const WORDS: [&str; 13] = [
        "m&e",
        "mne",
        "music",
        "effects",
        "fx",
        "sfx",
        "stem",
        "dialog",
        "dialogue",
        "vo",
        "ad",
        "commentary",
        "description",
    ];
    let title = title.to_lowercase().replace(" & ", "&");
    let mut words = title.split(|letter: char| !letter.is_alphanumeric() && letter != '&');
    !title.contains("mix") && words.any(|word| WORDS.contains(&word) || word == "music&effects")
}

impl VideoTrack {
    /// Width and height as a player shows them. Pixels that are not square are stretched, never squeezed.
    pub fn displayed_size(&self) -> (u32, u32) {
        let stretched = |side: u32, by: f64| (f64::from(side) * by.max(1.0)).round() as u32;
        let (width, height) = self.aperture.map_or((self.width, self.height), |part| (part.width, part.height));
        let (width, height) = (stretched(width, self.pixel_aspect), stretched(height, 1.0 / self.pixel_aspect));
        if self.rotation % 180 == 90 { (height, width) } else { (width, height) }
    }

    /// The time from each frame to the next.
    pub fn intervals(&self) -> impl Iterator<Item = f64> {
        self.frame_times.windows(2).map(|pair| pair[1] - pair[0])
    }

    /// The usual frames a second: gaps, and a first frame that an edit cuts short, do not lower it.
    pub fn frame_rate(&self) -> Option<f64> {
        let mut intervals: Vec<f64> = self.intervals().filter(|interval| *interval > 0.0).collect();
        let middle = intervals.len().checked_sub(1)? / 2;
        let median = *intervals.select_nth_unstable_by(middle, f64::total_cmp).1;
        // WebM rounds times to milliseconds, so the median alone would call 30 a second 30.3.
        intervals.retain(|interval| (interval - median).abs() <= median / 4.0);
        Some(intervals.len() as f64 / intervals.iter().sum::<f64>())
    }
}

/// The rotation and the mirroring of a display matrix, given where it sends the x and y axes.
pub(super) fn orientation([a, b, c, d]: [f64; 4]) -> (u16, bool) {
    let flip = a * d < b * c;
    let quarter_turns = (b.atan2(if flip { -a } else { a }) / std::f64::consts::FRAC_PI_2).round();
    (quarter_turns.rem_euclid(4.0) as u16 * 90, flip)
}

impl ColourTags {
    /// From the numbers of ITU-T H.273.
    pub fn from_code_points(primaries: u16, transfer: u16, matrix: u16) -> Self {
        let named = |code: u16, names: &[(u16, &str)]| {
            let shared = [(1, "bt709"), (5, "bt470bg"), (6, "smpte170m")];
            names.iter().chain(&shared).find(|(known, _)| *known == code).map(|(_, name)| (*name).to_owned())
        };
        Self {
            primaries: named(primaries, &[(9, "bt2020"), (12, "smpte432")]),
            transfer: named(
                transfer,
                &[(8, "linear"), (13, "iec61966-2-1"), (14, "bt709"), (15, "bt709"), (16, "pq"), (18, "hlg")],
            ),
            matrix: named(matrix, &[(0, "rgb"), (9, "bt2020-ncl")]),
            full_range: None,
        }
    }

    /// These tags, with `other`'s for those that are missing.
    pub fn or(self, other: Self) -> Self {
        Self {
            primaries: self.primaries.or(other.primaries),
            transfer: self.transfer.or(other.transfer),
            matrix: self.matrix.or(other.matrix),
            full_range: self.full_range.or(other.full_range),
        }
    }

    /// With every tag that a browser needs to draw a frame of this size.
    pub fn completed(self, width: usize, height: usize) -> Self {
        let matrix = if self.matrix(width, height) == ColourMatrix::Bt601 { 6 } else { 1 };
        self.or(Self::from_code_points(1, 1, matrix))
    }

    pub fn transfer(&self) -> Transfer {
        match self.transfer.as_deref() {
            Some("pq") => Transfer::Pq,
            Some("hlg") => Transfer::Hlg,
            _ => Transfer::Sdr,
        }
    }

    /// With no tag, players take standard definition as BT.601 and anything larger as BT.709.
    pub fn matrix(&self, width: usize, height: usize) -> ColourMatrix {
        match self.matrix.as_deref() {
            Some("rgb") => ColourMatrix::Identity,
            Some("bt709") => ColourMatrix::Bt709,
            Some("bt470bg" | "smpte170m") => ColourMatrix::Bt601,
            Some("bt2020-ncl") => ColourMatrix::Bt2020,
            _ if width < 1280 && height <= 576 => ColourMatrix::Bt601,
            _ => ColourMatrix::Bt709,
        }
    }
}
