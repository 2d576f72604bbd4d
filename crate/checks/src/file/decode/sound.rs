//! What kept a file's sound from being heard, programme by programme.

use vera_job::programmes::{Programme, Programmes};
use vera_job::readings::sound::DecodedSound;
use vera_model::FaultKind;
use vera_read::container::Container;

use super::REPLACE;
use crate::check::prelude::*;
use crate::check::programmes::named;

pub fn findings(cx: &Context, container: &Container) -> Vec<Finding> {
    let mut findings = Vec::from_iter(container.is_unfinished.then(|| {
        let message = "The file's header does not state all the sound that it holds, as when a recording is stopped \
                       short or is written to a pipe. All of it was heard, but other software may play none.";
        let fix = "Save it again from an editor, or run: ffmpeg -ignore_length 1 -i input.wav -c copy output.wav";
        Finding::new("unfinished_header", Severity::Warn, message, fix)
    }));
    let Some(programmes) = cx.programmes() else { return findings };
    for (index, programme) in programmes.heard.iter().enumerate() {
        let name = |finding| if cx.names_its_tracks() { named(finding, index, programme) } else { finding };
        findings.extend(of_programme(cx, container, index, programme).into_iter().map(name));
    }
    let fix = "Export the file with the tracks that the plan names, or correct the plan's sound tracks.";
    findings.extend(programmes.unmet.iter().map(|reason| Finding::new("track_missing", Severity::Fail, reason, fix)));
    findings.extend(unused(container, programmes));
    findings
}

fn of_programme(cx: &Context, container: &Container, index: usize, programme: &Programme) -> Vec<Finding> {
    let (readings, declared) = (&cx.asset.readings, programme.span(container));
    let Some(other) = index.checked_sub(1) else {
        let is_done = readings.sound.done().is_some();
        return readings.sound.data().map(|decoded| unheard(cx, decoded, declared, is_done)).unwrap_or_default();
    };
    match readings.other_sound.done().and_then(|others| others.get(other)) {
        None => Vec::new(),
        Some(Ok(decoded)) => unheard(cx, decoded, declared, true),
        // Phones add a track that only their maker decodes, beside one that every player does.
        Some(Err(fault)) if fault.kind == FaultKind::NoDecoder => {
            let message = format!("This track was not examined. {}", fault.message);
            vec![Finding::new("other_tracks", Severity::Warn, message, "Remove it, or export it as PCM or AAC.")]
        }
        Some(Err(fault))
            if matches!(fault.kind, FaultKind::Unsupported | FaultKind::Cancelled | FaultKind::Internal) =>
        {
            let message = format!("This track was not examined. {}", fault.message);
            vec![Finding::new("track_unheard", Severity::Uncertain, message, "Check again once it can be decoded.")]
        }
        Some(Err(fault)) => vec![Finding::new("unreadable", Severity::Fail, &fault.message, REPLACE)],
    }
}

fn unheard(cx: &Context, decoded: &DecodedSound, declared: Span, is_done: bool) -> Vec<Finding> {
    let mut findings = Vec::from_iter(decoded.lost().iter().map(|span| {
        let (length, place) = (phrase::seconds(span.seconds()), cx.place(span.start));
        Finding::new(
            "damaged_sound",
            Severity::Fail,
            format!("The sound cannot be decoded for {length} from {place}."),
            REPLACE,
        )
        .during(*span)
    }));
    // In a video, `file.av_sync` tells of a smaller shortfall, as drift.
    let is_worth_a_warning = cx.kind() == Kind::Audio && decoded.lacks_more_than_padding(declared);
    let severity = if decoded.falls_short_of(declared) { Severity::Fail } else { Severity::Warn };
    if is_done && (severity == Severity::Fail || is_worth_a_warning) {
        let [heard, declared] = [decoded.seconds(), declared.seconds()].map(phrase::seconds);
        let message = format!("Only {heard} of sound could be decoded, of the {declared} that the file declares.");
        findings.push(Finding::new("sound_missing", severity, message, REPLACE).against(heard, declared));
    }
    findings
}

fn unused(container: &Container, programmes: &Programmes) -> Option<Finding> {
    let message = format!("Taken as unused, and not judged: {}.", programmes.unused_name(container));
    let fix = "If sound is meant to be there, name the tracks in the plan's sound tracks.";
    (!programmes.unused.is_empty()).then(|| Finding::new("unused_tracks", Severity::Note, message, fix))
}
