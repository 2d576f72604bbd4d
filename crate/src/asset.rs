//! One given file, and what has been learned of it so far.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::read::format::{self, Format};
use crate::report::{Coverage, Description, Facts};
use crate::stages::Readings;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    // In the order in which an asset is chosen as the job's main one.
    Video,
    Audio,
    /// Plain text, Markdown, HTML, an email or a text message.
    Copy,
    /// JSON or PDF.
    Document,
    /// A GIF, WebP or PNG of more than one frame.
    Animation,
    Image,
    Captions,
    Unknown,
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
}

impl Asset {
    pub fn new(path: &str, bytes: u64, head: &[u8]) -> Self {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        Self {
            name: name.to_owned(),
            folder: folder.to_owned(),
            bytes,
            named_format: Format::of_name(name),
            content_format: Format::of_content(head),
            binary_type: format::binary_type(head),
            readings: Readings::default(),
        }
    }

    /// The format that the file is read as. Its content outranks its name.
    pub fn format(&self) -> Option<Format> {
        self.content_format.or(self.named_format)
    }

    pub fn is(&self, family: fn(Format) -> bool) -> bool {
        self.format().is_some_and(family)
    }

    pub fn kind(&self) -> Kind {
        match self.format() {
            None => Kind::Unknown,
            Some(format) if format.is_media() => match self.readings.container.data() {
                Some(container) if container.has_video() => Kind::Video,
                Some(container) if container.has_audio() => Kind::Audio,
                _ if self.is_named_as_video(format) => Kind::Video,
                _ => Kind::Audio,
            },
            Some(format) if format.is_image() => match self.readings.image.data() {
                Some(image) if image.is_animated() => Kind::Animation,
                _ => Kind::Image,
            },
            Some(format) if format.is_captions() => Kind::Captions,
            Some(format) if format.is_copy() => Kind::Copy,
            Some(_) => Kind::Document,
        }
    }

    fn is_named_as_video(&self, format: Format) -> bool {
        let name = self.name.to_lowercase();
        matches!(format, Format::Mp4 | Format::Matroska)
            && ![".m4a", ".m4b", ".mka", ".weba"].iter().any(|audio| name.ends_with(audio))
    }

    /// Whether the file has a sound track, or may have one because its tracks are not known.
    pub fn has_sound(&self) -> bool {
        self.is(Format::is_media) && self.readings.container.data().is_none_or(|container| container.has_audio())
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
