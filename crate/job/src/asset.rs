//! One given file, and what has been learned of it so far.

use std::collections::BTreeMap;

use vera_model::plan::programmes::DeclaredProgramme;
use vera_model::report::{Coverage, Description, Domain, Facts, Kind, Weights};
use vera_read::captions::samples::Coding;
use vera_read::container::Container;
use vera_read::format::{self, Format};

use crate::programmes::Programmes;
use crate::readings::{Readings, StageName};

/// What is decoded of a video, each part on its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Track {
    Picture,
    Sound,
}

impl Track {
    pub const ALL: [Track; 2] = [Track::Sound, Track::Picture];

    /// The domain that a report files the track under.
    pub fn domain(self) -> Domain {
        match self {
            Self::Picture => Domain::Visual,
            Self::Sound => Domain::Audio,
        }
    }
}

pub struct Asset {
    pub name: String,
    /// The folder that it was given in, with `/` between parts; empty for a loose file.
    pub folder: String,
    pub bytes: u64,
    /// What the name promises.
    pub named_format: Option<Format>,
    /// What the first bytes show, for binary formats that Vera reads.
    pub content_format: Option<Format>,
    /// The usual extension of what the first bytes show, also for formats that Vera does not read.
    pub binary_type: Option<&'static str>,
    pub readings: Readings,
    /// The models' files that each stage's reading rests on.
    pub weights: BTreeMap<StageName, Weights>,
}

impl Asset {
    pub fn new(path: &str, bytes: u64, head: &[u8]) -> Self {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        Self {
            name: name.to_owned(),
            folder: folder.to_owned(),
            bytes,
            // TypeScript has the same extensions.
            named_format: Format::of_name(name)
                .filter(|named| *named != Format::MpegTs || bytes == 0 || !format::is_text(head)),
            content_format: Format::of_file(name, head),
            binary_type: format::file_type(name, head),
            readings: Readings::default(),
            weights: BTreeMap::new(),
        }
    }

    pub fn path(&self) -> String {
        vera_model::names::path(&self.folder, &self.name)
    }

    /// The format that the file is read as. Its content outranks its name.
    pub fn format(&self) -> Option<Format> {
        self.content_format.or(self.named_format)
    }

    pub fn is(&self, family: fn(Format) -> bool) -> bool {
        self.format().is_some_and(family)
    }

    pub fn kind(&self) -> Kind {
        match (self.readings.container.data(), self.named_kind()) {
            (Some(container), Kind::Video | Kind::Audio) if container.has_video() => Kind::Video,
            (Some(container), Kind::Video | Kind::Audio) if container.has_audio() => Kind::Audio,
            (_, Kind::Image) if self.readings.image.data().is_some_and(|image| image.is_animated()) => Kind::Animation,
            (_, kind) => kind,
        }
    }

    /// The kind that its name and first bytes promise, before anything is read.
    pub fn named_kind(&self) -> Kind {
        match self.format() {
            None => Kind::Unknown,
            Some(format) if self.is_named_as_video(format) => Kind::Video,
            Some(format) if format.is_media() => Kind::Audio,
            Some(format) if format.is_image() => Kind::Image,
            Some(format) if format.is_captions() => Kind::Captions,
            Some(format) if format.is_copy() => Kind::Copy,
            Some(_) => Kind::Document,
        }
    }

    fn is_named_as_video(&self, format: Format) -> bool {
        let ends_in = |ending: &&str| {
            self.name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(ending))
        };
        (format.is_for_video() || ends_in(&"ogv")) && !["m4a", "m4b", "mka", "weba", "wma"].iter().any(ends_in)
    }

    /// Whether it is named as a video, but holds only sound.
    pub fn lacks_its_picture(&self) -> bool {
        self.named_kind() == Kind::Video && self.kind() == Kind::Audio
    }

    /// Whether a stretch of the track was lost to damage, and so never examined.
    pub fn has_lost_part_of(&self, track: Track) -> bool {
        /// Decoders differ by this many frames at a track's ends.
        const STRAY_FRAMES: usize = 2;
        let readings = &self.readings;
        let Some(container) = readings.container.done() else { return false };
        let is_cut = container.is_cut();
        match track {
            Track::Picture => container.video.first().zip(readings.picture.done()).is_some_and(|(track, video)| {
                is_cut
                    || !video.damaged.is_empty()
                    || video.picture.times.len() + STRAY_FRAMES < track.frame_times.len()
            }),
            Track::Sound => readings.sound.done().filter(|_| container.has_audio()).is_some_and(|sound| {
                // The plan may make any of the tracks the main one.
                let is_short = container.audio.iter().all(|track| sound.falls_short_of(track.playback.span()));
                is_cut || !sound.lost().is_empty() || is_short
            }),
        }
    }

    /// `None` until they are known.
    pub fn programmes(&self, plan: &[DeclaredProgramme]) -> Option<Programmes> {
        let container = self.readings.container.done()?;
        let contents =
            if Programmes::need_survey(container) { &self.readings.survey.done()?.contents[..] } else { &[] };
        Some(Programmes::of(container, contents, plan))
    }

    /// Whether the file has a sound track, or may have one because its tracks are not known.
    pub fn has_sound(&self) -> bool {
        self.is(Format::is_media) && self.readings.container.data().is_none_or(|container| container.has_audio())
    }

    /// Whether the asset is a caption file, or holds a caption track that Vera reads.
    pub fn has_captions(&self) -> bool {
        let tracks = self.readings.container.data().into_iter().flat_map(|container| &container.text);
        self.is(Format::is_captions) || tracks.filter_map(|track| Coding::of(&track.codec)).next().is_some()
    }

    /// Whether the file holds what the stage reads, as far as is known yet.
    pub fn is_read_by(&self, stage: StageName) -> bool {
        let container = self.readings.container.done();
        match stage {
            StageName::Container => self.is(Format::is_media),
            StageName::Picture => container.is_some_and(Container::has_video),
            StageName::Survey => container.is_some_and(Programmes::need_survey),
            StageName::Sound => container.is_some_and(Container::has_audio),
            StageName::Image => self.is(Format::is_image),
            StageName::Captions => self.has_captions(),
            StageName::Copy => self.is(Format::is_copy),
            StageName::Document => self.kind() == Kind::Document,
            _ => true,
        }
    }

    pub fn sha256(&self) -> Option<&str> {
        self.readings.digest.data().map(String::as_str)
    }

    pub fn description(&self) -> Description {
        let mut description = Description::default();
        self.readings.describe(&mut description);
        description
    }

    pub fn facts(&self) -> Facts {
        self.description().facts
    }

    pub fn coverage(&self) -> Coverage {
        self.description().coverage
    }
}
