mod sound;

use vera_job::Asset;
use vera_job::readings::{Reading, StageName};
use vera_model::plan::Plan;
use vera_model::report::Row;
use vera_model::{Fault, FaultKind};
use vera_read::captions;
use vera_read::container::Container;
use vera_read::document::Purpose;

use super::geometry::Geometry;
use crate::check::prelude::*;
use crate::judge::carry;

/// Whether the file is what its name says, and could be read from its first byte to its last.
///
/// An empty, misnamed, truncated or corrupt file fails, and so does one that gives fewer frames than it declares,
/// after edit lists. A file of an unknown type, or a codec that no decoder takes, is not run, and the reason says
/// what to do. A second picture track is not examined, and gets a warning. So do a further sound track that no decoder
/// takes, a WAV whose header was never finished, a video that holds only sound under a profile for video, and a plan
/// whose name does not mark it as one.
///
/// Example: "The picture cannot be decoded for 0.8 s (20 frames) from 0:05.200."
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Decode {}

const REPLACE: &str = "Export or copy the file again.";

impl Check for Decode {
    const ID: &str = "file.decode";
    const TITLE: &str = "Reading the file";
    const DOMAIN: Domain = Domain::Standards;
    const TRACK: Option<Track> = None;
    const WAIVABLE: bool = false;
    const VOUCHES_FOR_TRACKS: bool = true;
    const IN_EVERY_REPORT_OF: &[Kind] = &[Kind::Video, Kind::Audio, Kind::Animation];

    fn applies(_cx: &Context) -> bool {
        true
    }

    fn needs_decoding(cx: &Context, _row: &Row, track: Track) -> bool {
        let readings = &cx.asset.readings;
        match track {
            Track::Picture => readings.picture.data().is_some_and(|video| video.tone_mapped),
            Track::Sound => readings.other_sound.done().is_some_and(|others| others.iter().any(Result::is_err)),
        }
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        // A browser also gives no size for a file that has vanished.
        let has_vanished = cx.asset.readings.digest.fault().is_some_and(|fault| fault.kind == FaultKind::Unreadable);
        if cx.asset.bytes == 0 && !has_vanished {
            return Ok(Outcome::new([Finding::new("empty", Severity::Fail, "The file is empty.", REPLACE)]));
        }
        let mut findings = Vec::from_iter(misnamed(cx.asset));
        let mut reasons = Vec::from_iter(cx.asset.format().is_none().then(|| unknown_type(cx.asset)));
        for shortcoming in shortcomings(cx) {
            match shortcoming {
                Some(Fault { kind: FaultKind::Malformed | FaultKind::Unreadable, message }) => {
                    findings.push(Finding::new("unreadable", Severity::Fail, message, REPLACE));
                }
                Some(Fault { kind: FaultKind::OverLimit, message }) => {
                    findings.push(Finding::new(
                        "stage_failed",
                        Severity::Fail,
                        message,
                        "Make the file smaller, or check it in parts.",
                    ));
                }
                Some(fault) => reasons.push(fault.message.clone()),
                None => reasons.push("The file is still being read.".to_owned()),
            }
        }
        if let Some(container) = cx.asset.readings.container.done() {
            findings.extend(
                container
                    .damage
                    .iter()
                    .map(|damage| Finding::new("damaged_container", Severity::Fail, damage, REPLACE)),
            );
            findings.extend(unseen_picture(cx, container).unwrap_or_default());
            findings.extend(sound::findings(cx, container));
            findings.extend(other_pictures(container));
        }
        findings.extend(missing_picture(cx).into_iter().chain(other_pages(cx)).chain(unused_plan(cx)));
        findings.dedup();
        reasons.dedup();
        if !reasons.is_empty() && findings.iter().all(|finding| finding.severity != Severity::Fail) {
            return Err(Skip::not_run(reasons.join(" ")));
        }
        Ok(Outcome::new(findings))
    }
}

/// For each stage that reads the file and has not finished: its fault, or `None` while it is under way.
fn shortcomings<'a>(cx: &Context<'a>) -> Vec<Option<&'a Fault>> {
    fn of<'a, T>(cx: &Context, stage: StageName, reading: &'a Reading<T>) -> Option<Option<&'a Fault>> {
        let is_carried = match stage {
            StageName::Picture => carry::is_carried(cx, Track::Picture),
            StageName::Sound | StageName::OtherSound => carry::is_carried(cx, Track::Sound),
            _ => false,
        };
        let is_due = cx.asset.is_read_by(stage) && !is_carried;
        (reading.done().is_none() && (reading.fault().is_some() || is_due)).then(|| reading.fault())
    }
    let readings = &cx.asset.readings;
    let has_other_sound = cx.programmes().is_some_and(|programmes| programmes.heard.len() > 1);
    let all = [
        of(cx, StageName::Container, &readings.container),
        of(cx, StageName::Picture, &readings.picture),
        of(cx, StageName::Survey, &readings.survey),
        of(cx, StageName::Sound, &readings.sound),
        of(cx, StageName::OtherSound, &readings.other_sound).filter(|_| has_other_sound),
        of(cx, StageName::Image, &readings.image),
        of(cx, StageName::Captions, &readings.captions),
        of(cx, StageName::Copy, &readings.copy),
        of(cx, StageName::Document, &readings.document),
        of(cx, StageName::Digest, &readings.digest),
    ];
    all.into_iter().flatten().collect()
}

fn misnamed(asset: &Asset) -> Option<Finding> {
    let named = asset.named_format?;
    // An ID3 tag makes any stream look like an MP3, so what the file was read as outranks its first bytes.
    let (format, extension) = match asset.readings.container.data() {
        Some(container) => (container.format(), container.name.to_lowercase()),
        None if asset.binary_type == Some("mp3") && named.is_media() => return None,
        None => (asset.content_format, asset.binary_type.or(asset.content_format.map(|_| "mp4"))?.to_owned()),
    };
    let promised = asset.name.rsplit('.').next()?.to_uppercase();
    let message = format!("The file is named as {promised}, but it is really {}.", extension.to_uppercase());
    let fix = format!("Export it as {promised}, or end its name in .{extension}.");
    (!format.is_some_and(|format| named.admits(format))).then(|| Finding::new("misnamed", Severity::Fail, message, fix))
}

fn missing_picture(cx: &Context) -> Option<Finding> {
    let profile = &cx.rules.profile;
    let is_for_video = profile.limits.contains_key(Geometry::ID) || profile.advice.contains_key(Geometry::ID);
    let fix = "Export it again with video switched on, or as a sound file.";
    (is_for_video && cx.asset.lacks_its_picture())
        .then(|| Finding::new("no_picture", Severity::Warn, "The file is named as a video, but holds only sound.", fix))
}

fn other_pages(cx: &Context) -> Option<Finding> {
    let others = cx.asset.readings.image.done().map(|image| image.unexamined).filter(|others| *others > 0)?;
    let message = format!("The file holds {} pictures, and only the first was examined.", others + 1);
    Some(Finding::new("other_pages", Severity::Warn, message, "Export each as a file of its own, and check those."))
}

fn unused_plan(cx: &Context) -> Option<Finding> {
    let document = cx.asset.readings.document.done().filter(|document| document.purpose == Purpose::Plan)?;
    let is_in_force = Plan::read(document.json.as_ref()?.as_bytes(), |_, _| Ok(())).is_ok_and(|plan| plan == *cx.plan);
    let message = "The file looks like a plan, but its name does not end in .plan.json, so nothing was judged by it.";
    let fix = format!("Name it {}.plan.json, or choose it as the plan.", vera_model::names::stem(&cx.asset.name));
    (!is_in_force).then(|| Finding::new("unused_plan", Severity::Warn, message, fix))
}

fn unknown_type(asset: &Asset) -> String {
    const WRITTEN: [&str; 5] = ["doc", "dot", "odt", "pages", "rtf"];
    if let Some(kind) = asset.binary_type.filter(|kind| WRITTEN.contains(kind)) {
        return format!("Vera does not read {} files. Save the document as DOCX or PDF.", kind.to_uppercase());
    }
    let captions = captions::FORMATS.iter().map(|format| format.name).collect::<Vec<_>>().join(", ");
    let what =
        asset.binary_type.map_or("this type of file".to_owned(), |kind| format!("{} files", kind.to_uppercase()));
    format!(
        "Vera does not read {what}. It reads MP4, MOV, MXF, WebM, MKV, TS, MPG, AVI, WMV, FLV, WAV, AIFF, CAF, MP3, \
         M4A, Ogg, FLAC, AAC, GIF, PNG, JPEG, WebP, TIFF, HEIC, AVIF, {captions}, text, Markdown, HTML, EML, DOCX, JSON \
         and PDF."
    )
}

fn unseen_picture(cx: &Context, container: &Container) -> Option<Vec<Finding>> {
    let (declared, decoded) = (&container.video.first()?.frame_times, cx.asset.readings.picture.data()?);
    let before = |time: f64| declared.partition_point(|start| *start < time - 2.0 * Span::SLACK_S);
    let frames_in = |span: &Span| before(span.end).saturating_sub(before(span.start));
    let mut findings = Vec::from_iter(decoded.damaged.iter().map(|span| {
        let length = format!("{} ({})", phrase::seconds(span.seconds()), phrase::count(frames_in(span), "frame"));
        let message = format!("The picture cannot be decoded for {length} from {}.", cx.place(span.start));
        Finding::new("damaged_picture", Severity::Fail, message, REPLACE).during(*span)
    }));
    let seen = decoded.picture.times.len();
    let explained: usize = decoded.damaged.iter().map(frames_in).sum();
    if cx.asset.readings.picture.done().is_some() && seen + explained < declared.len() {
        let [seen, declared] = [seen, declared.len()].map(|count| phrase::count(count, "frame"));
        let message = format!("Only {seen} could be decoded, of the {declared} that the file declares.");
        findings.push(Finding::new("frames_missing", Severity::Fail, message, REPLACE).against(seen, declared));
    }
    if decoded.tone_mapped {
        let message = "The decoder gave the HDR picture only as it would look on an SDR screen, and that was measured.";
        findings.push(Finding::new(
            "tone_mapped",
            Severity::Warn,
            message,
            "Look at its brightness and flashes on an HDR screen.",
        ));
    }
    Some(findings)
}

fn other_pictures(container: &Container) -> Option<Finding> {
    let ids: Vec<u32> = container.video.iter().map(|track| track.playback.track_id).collect();
    let [main, _, ..] = ids[..] else { return None };
    let message =
        format!("The file has {} picture tracks, and only the main one (track {main}) was examined.", ids.len());
    Some(Finding::new(
        "other_tracks",
        Severity::Warn,
        message,
        "Remove the others, or export each as a file of its own and check that.",
    ))
}

#[cfg(test)]
mod tests {
    use vera_job::readings::Readings;
    use vera_model::report::{Row, RowResult};

    use super::super::examples::{Clip, clip, fill, said};
    use super::*;
    use crate::testing::Fixture;

    fn after(change: impl FnOnce(&mut Readings)) -> Row {
        let measure = |readings: &mut Readings| {
            fill(readings, |_| {});
            change(readings);
        };
        Fixture::of("clip.mp4", measure).row::<Decode>()
    }

    #[test]
    fn a_file_that_was_read_whole_passes_and_an_empty_one_fails() {
        assert_eq!(clip(|_| {}).row::<Decode>().result, RowResult::Pass);
        assert_eq!(said(&Fixture::of("a.xyz", |_| {}).bytes(0).row::<Decode>()), ["Fail: The file is empty."]);
    }

    #[test]
    fn nothing_passes_until_every_stage_has_finished() {
        assert_eq!(after(|readings| readings.digest = Reading::Waiting).result, RowResult::NotRun);
        assert_eq!(after(|readings| readings.sound = Reading::Partial(Default::default())).result, RowResult::NotRun);
        assert_eq!(
            Fixture::of("a.png", |readings| readings.digest = Reading::Done("0".into())).row::<Decode>().result,
            RowResult::NotRun
        );
        assert_eq!(
            Fixture::of("a.xyz", |readings| readings.digest = Reading::Done("0".into())).row::<Decode>().result,
            RowResult::NotRun
        );
    }

    #[test]
    fn the_files_own_faults_fail_and_the_browsers_are_not_run() {
        use FaultKind::*;
        let result = |kind| after(|readings| readings.picture = Reading::Failed(Fault::new(kind, "Why."))).result;
        assert_eq!([Malformed, OverLimit, Unreadable].map(result), [RowResult::Fail; 3]);
        assert_eq!([Unsupported, Cancelled, Internal].map(result), [RowResult::NotRun; 3]);
    }

    #[test]
    fn one_missing_frame_fails() {
        let row = clip(|clip| _ = clip.picture.picture.times.pop()).row::<Decode>();
        assert_eq!(said(&row), ["Fail: Only 249 frames could be decoded, of the 250 frames that the file declares."]);
    }

    #[test]
    fn a_damaged_span_is_reported_once_with_its_frames() {
        let row = clip(|clip| {
            clip.picture.picture.times.drain(130..150);
            clip.picture.damaged.push(Span::new(5.2, 6.0));
        });
        assert_eq!(
            said(&row.row::<Decode>()),
            ["Fail: The picture cannot be decoded for 0.8 s (20 frames) from 0:05.200."]
        );
    }

    #[test]
    fn half_a_packet_at_the_very_end_costs_no_row_its_result() {
        let results = |start: f64| {
            let job = || clip(|clip| clip.sound.damaged = vec![Span::new(start, start + 0.03)]);
            [job().row::<Decode>().result, job().row::<crate::sound::clipping::Clipping>().result]
        };
        assert_eq!([9.97, 9.8].map(results), [[RowResult::Pass; 2], [RowResult::Fail, RowResult::NotRun]]);
    }

    #[test]
    fn missing_sound_fails_but_an_encoders_padding_does_not() {
        let result = |end| clip(|clip| clip.sound.sound.span.end = end).row::<Decode>().result;
        assert_eq!([9.9, 9.0].map(result), [RowResult::Pass, RowResult::Fail]);
    }

    #[test]
    fn a_second_picture_track_and_an_unfinished_header_are_said() {
        let row = clip(|clip| clip.container.video.push(Default::default())).row::<Decode>();
        assert_eq!(said(&row), ["Warn: The file has 2 picture tracks, and only the main one (track 1) was examined."]);
        let row = clip(|clip| clip.container.is_unfinished = true).row::<Decode>();
        assert_eq!((row.result, row.findings[0].kind.as_str()), (RowResult::Warn, "unfinished_header"));
    }

    #[test]
    fn a_misnamed_file_is_told_what_it_is() {
        let message = |name, head: &[u8]| misnamed(&Asset::new(name, 9, head)).map(|finding| finding.message);
        let png = b"\x89PNG\r\n\x1a\n\0";
        assert_eq!(message("a.jpg", png).unwrap(), "The file is named as JPG, but it is really PNG.");
        assert_eq!(message("a.txt", b"PK\x03\x04\0\0\0\0").unwrap(), "The file is named as TXT, but it is really ZIP.");
        assert_eq!(
            [message("a.PNG", png), message("a", png), message("a.mov", b"\0\0\0\x14ftypisom\0\0\0\0")],
            [None, None, None]
        );
        assert_eq!(clip(|clip| clip.container.name = "WebM".into()).row::<Decode>().result, RowResult::Fail);
    }

    #[test]
    fn seconds_that_a_long_recording_lacks_are_told() {
        let result = |end| {
            let recording = |clip: &mut Clip| {
                clip.container = Container { video: Vec::new(), ..Container::example(3600.0) };
                clip.sound.sound.span.end = end;
            };
            Fixture::of("talk.m4a", |readings| fill(readings, recording)).row::<Decode>().result
        };
        assert_eq!([3599.9, 3594.0, 3590.0].map(result), [RowResult::Pass, RowResult::Warn, RowResult::Fail]);
    }

    #[test]
    fn a_video_with_only_sound_warns_where_a_picture_is_expected() {
        let result = |profile| clip(|clip| clip.container.video.clear()).profile(profile).row::<Decode>().result;
        assert_eq!(["youtube", "podcast"].map(result), [RowResult::Warn, RowResult::Pass]);
    }
}
