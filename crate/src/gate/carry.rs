//! Rows that a re-check takes from the earlier report, because nothing that they rest on has changed.

use super::earlier;
use crate::checks::Check;
use crate::checks::file::av_sync::AvSync;
use crate::checks::registry::{self, Entry};
use crate::checks::voice::script::{self, Script};
use crate::context::Context;
use crate::digest;
use crate::plan::Plan;
use crate::report::{self, AssetReport, Description, Domain, Row, RowResult, Severity, Verdict};
use crate::stages::Reading;
use crate::timeline::Timeline;

/// The one track that a check's row rests on. Rows on the file, or on several tracks or sidecars, have none.
pub fn track_of(check: &str) -> Option<Domain> {
    match check.split_once('.')? {
        ("picture", _) | ("text", "legibility" | "safe_area" | "watermark") => Some(Domain::Visual),
        ("sound" | "voice", _) => Some(Domain::Audio),
        _ => None,
    }
}

/// Whether the picture (`Visual`) or the sound (`Audio`) is carried, and so is not decoded.
pub fn is_carried(cx: &Context, domain: Domain) -> bool {
    source(cx, domain).is_some()
}

/// Whether a track could be carried, so that its packets are worth comparing before anything is decoded.
pub fn is_possible(cx: &Context) -> bool {
    earlier::verified_asset(cx).is_some_and(|before| before.trail.bases.keys().any(|domain| passed(before, *domain)))
}

pub fn row(cx: &Context, entry: &Entry) -> Option<Row> {
    let before = source(cx, track_of(entry.id)?).filter(|_| entry.id != Script::ID || !script::reads_captions(cx))?;
    let mut row = before.row(entry.id)?.clone();
    row.carried_from = row.carried_from.or(before.sha256.clone());
    for finding in &mut row.findings {
        finding.waiver = cx.excuse_for(entry.id, finding);
    }
    Some(row)
}

/// Fills in what the carried tracks' stages would have described.
pub fn describe(cx: &Context, description: &mut Description) {
    if let Some(before) = source(cx, Domain::Visual).map(|asset| &asset.description) {
        description.coverage.frames = before.coverage.frames;
        description.key_frames.clone_from(&before.key_frames);
        if description.coverage.frames_read_for_text.is_none() {
            description.coverage.frames_read_for_text = before.coverage.frames_read_for_text;
            description.coverage.text_lines_unlisted = before.coverage.text_lines_unlisted;
            description.screen_text.clone_from(&before.screen_text);
        }
    }
    if let Some(before) = source(cx, Domain::Audio).map(|asset| &asset.description) {
        description.coverage.audio_seconds = before.coverage.audio_seconds;
        if description.transcript.is_empty() {
            description.transcript.clone_from(&before.transcript);
        }
    }
}

/// Lets a player step through a picture that was not decoded.
pub fn draw(cx: &Context, timeline: &mut Timeline) {
    let track = cx.asset.readings.container.done().and_then(|container| container.video.first());
    if let Some(track) = track.filter(|_| is_carried(cx, Domain::Visual)) {
        timeline.frame_times.clone_from(&track.frame_times);
    }
}

/// The earlier asset whose rows stand for this track.
pub fn source<'a>(cx: &Context<'a>, domain: Domain) -> Option<&'a AssetReport> {
    let before = earlier::verified_asset(cx)?;
    let readings = &cx.asset.readings;
    // What has been decoded, as after a change of settings and back, is judged afresh.
    let is_undecoded = match domain {
        Domain::Visual => matches!(readings.picture, Reading::Waiting),
        Domain::Audio => matches!(readings.sound, Reading::Waiting),
        Domain::Standards => false,
    };
    let is_unchanged = || basis(cx, domain).is_some_and(|basis| before.trail.bases.get(&domain) == Some(&basis));
    (is_undecoded && passed(before, domain) && is_unchanged() && has_every_row(cx, before, domain)).then_some(before)
}

/// A failure that was excused was excused for that file alone, so it is a failure here.
fn passed(before: &AssetReport, domain: Domain) -> bool {
    let is_clean = |row: &Row| {
        row.verdict() <= Verdict::PassWithWarnings
            && row.findings.iter().all(|finding| finding.severity <= Severity::Warn)
    };
    let decoded = before
        .row("file.decode")
        .is_some_and(|row| matches!(row.result, RowResult::Pass | RowResult::Warn) && is_clean(row));
    decoded
        && before.rows.iter().filter(|row| row.domain == domain || track_of(&row.check) == Some(domain)).all(is_clean)
}

fn has_every_row(cx: &Context, before: &AssetReport, domain: Domain) -> bool {
    let mut wanted = registry::all().filter(|entry| track_of(entry.id) == Some(domain) && cx.requires_entry(entry));
    wanted.all(|entry| before.row(entry.id).is_some_and(|row| row.required))
}

/// `file.*` rows always run again, and would miss what only decoding shows. So a track that gave them something to
/// report, such as a change of size or a drift, gets no basis, and is decoded every time.
pub(super) fn basis_to_keep(cx: &Context, domain: Domain, rows: &[Row]) -> Option<String> {
    let is_uneventful = match domain {
        Domain::Visual => cx.asset.readings.picture.data().is_none_or(|seen| seen.sizes.len() < 2 && !seen.tone_mapped),
        _ => rows.iter().filter(|row| row.check == AvSync::ID).all(|row| row.findings.is_empty()),
    };
    basis(cx, domain).filter(|_| is_uneventful)
}

/// A digest of all that the domain's rows rest on.
fn basis(cx: &Context, domain: Domain) -> Option<String> {
    let digests = cx.asset.readings.tracks.done()?;
    let track = if domain == Domain::Visual { digests.picture.as_ref() } else { digests.sound.as_ref() }?;
    Some(digest::of_value(&(track, cx.kind(), cx.is_main(), rules_digest(cx))))
}

/// No picture or sound row reads the records, the published address or the rubric, so a new score decodes nothing.
fn rules_digest(cx: &Context) -> String {
    let key = (cx.rules.plan_sha256.clone(), cx.rules.profile.name.clone());
    let digest = || {
        let plan = Plan { standards: None, published: None, rubric: None, ..cx.plan.clone() };
        let limits: Vec<_> = registry::all().map(|entry| (entry.resolve)(&cx.rules.overrides(entry.id)).ok()).collect();
        digest::of_value(&(report::VERSION, plan, &cx.rules.profile, limits, cx.settings.deep, &cx.settings.models))
    };
    cx.settings.gate.memo.rules_digests.borrow_mut().entry(key).or_insert_with(digest).clone()
}
