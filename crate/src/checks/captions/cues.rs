//! What the caption checks share.

use crate::checks::prelude::*;
use crate::read::captions::{CaptionTrack, Cue};
use crate::report::{Description, Facts};
use crate::stages::container::ContainerStage;
use crate::stages::{Stage, captions};

/// How many cues with one fault get a finding each.
pub const LISTED: usize = 20;

/// The tracks to judge, of which there is at least one.
pub fn tracks<'a>(cx: &Context<'a>) -> Result<Vec<&'a CaptionTrack>, Skip> {
    let tracks = captions::worded_tracks(cx)?;
    if tracks.is_empty() { Err(Skip::not_run("The caption track has no cue with words in it.")) } else { Ok(tracks) }
}

/// A finding whose message starts "The cue at 0:03.500 (line 6)" and goes on with `fault`.
pub fn finding(cx: &Context, track: &CaptionTrack, cue: &Cue, severity: Severity, fault: &str, fix: &str) -> Finding {
    let home = cue.line.map(|line| format!(" (line {line})")).or(track.id.map(|id| format!(" (track {id})")));
    let message = format!("The cue at {}{} {fault}", cx.place(cue.span.start), home.unwrap_or_default());
    let shown = Span::new(cue.span.start, cue.span.end.max(cue.span.start));
    Finding { line: cue.line, ..Finding::new(severity, message, fix).during(shown) }
}

/// The facts of the video or audio that the captions play with, where there is one.
pub fn media_facts(cx: &Context) -> Facts {
    let mut description = Description::default();
    if let Some(container) = cx.media().map_or(cx.asset, |media| media.asset).readings.container.data() {
        ContainerStage::describe(container, &mut description);
    }
    description.facts
}

#[cfg(test)]
pub mod testing {
    use crate::read::container::Container;
    use crate::read::format::Format;
    use crate::report::Row;
    use crate::stages::captions::Captions;
    use crate::stages::{Reading, Readings};
    use crate::testing::Fixture;

    pub fn srt(cues: &[(f64, f64, &str)]) -> String {
        let time =
            |seconds: f64| format!("00:{:02}:{:06.3}", (seconds / 60.0) as u32, seconds % 60.0).replace('.', ",");
        (1..)
            .zip(cues)
            .map(|(n, (start, end, text))| format!("{n}\n{} --> {}\n{text}\n\n", time(*start), time(*end)))
            .collect()
    }

    pub fn read(name: &str, text: impl AsRef<[u8]>) -> impl FnOnce(&mut Readings) {
        let track = crate::read::captions::file(text.as_ref(), Format::of_name(name).unwrap(), name);
        |readings| readings.captions = Reading::Done(Captions { tracks: vec![track] })
    }

    /// `clip.srt`.
    pub fn sidecar(cues: &[(f64, f64, &str)]) -> Fixture {
        Fixture::of("clip.srt", read("clip.srt", srt(cues)))
    }

    /// Ten seconds.
    pub fn video(change: impl FnOnce(&mut Container)) -> impl FnOnce(&mut Readings) {
        let mut container = Container::example(10.0);
        change(&mut container);
        |readings| readings.container = Reading::Done(container)
    }

    /// Asserts that the row's findings are these, by start and some of their words.
    #[track_caller]
    pub fn assert_finds(row: &Row, expected: &[(f64, &str)]) {
        let agrees = |(finding, (start, words)): (&crate::report::Finding, &(f64, &str))| {
            finding.start == Some(*start) && finding.message.contains(words)
        };
        assert!(
            row.reason.is_none()
                && row.findings.len() == expected.len()
                && row.findings.iter().zip(expected).all(agrees),
            "{row:#?}"
        );
    }
}
