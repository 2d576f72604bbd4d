//! A faultless ten-second video for the file checks' tests to spoil.

use crate::Span;
use crate::read::container::Container;
use crate::report::Row;
use crate::stages::picture::VideoPicture;
use crate::stages::sound::DecodedSound;
use crate::stages::{Reading, Readings};
use crate::testing::Fixture;

pub struct Clip {
    pub container: Container,
    pub picture: VideoPicture,
    pub sound: DecodedSound,
}

pub fn fill(readings: &mut Readings, spoil: impl FnOnce(&mut Clip)) {
    let mut clip = Clip { container: Container::example(10.0), picture: Default::default(), sound: Default::default() };
    clip.picture.picture.times = clip.container.video[0].frame_times.clone();
    clip.sound.sound.span = Span::new(0.0, 10.0);
    spoil(&mut clip);
    readings.digest = Reading::Done("0".repeat(64));
    readings.container = Reading::Done(clip.container);
    readings.picture = Reading::Done(clip.picture);
    readings.sound = Reading::Done(clip.sound);
}

pub fn clip(spoil: impl FnOnce(&mut Clip)) -> Fixture {
    Fixture::of("clip.mp4", |readings| fill(readings, spoil))
}

/// Each finding as "Severity: message".
pub fn said(row: &Row) -> Vec<String> {
    row.findings.iter().map(|finding| format!("{:?}: {}", finding.severity, finding.message)).collect()
}
