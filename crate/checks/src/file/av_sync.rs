use vera_measure::sound::{Sound, lufs};
use vera_model::report::Row;

use crate::check::prelude::*;
use crate::check::validate::not_negative;
use crate::sound::command::advice_with_command;
use crate::sound::{GONE_AFTER_FADE_S, GONE_SHARE, by_size};

/// Whether the picture and sound tracks start together, keep pace, and end together.
///
/// It compares the tracks' timestamps. It does not see lips: sound that was laid out of step in the edit is for
/// `voice.lip_sync` to find.
/// The limits for the start are those at which viewers notice (ITU-R BT.1359). Missing them is a note until viewers
/// object, at 90 ms early or 185 ms late, of which 21 ms is taken to be the encoder's priming, and fails from 0.5 s.
/// Early sound that ends with the picture may only have been
/// cut sooner, so it warns from there. A recording of a broadcast may start up to 1 s apart.
/// An end card may outlast sound that has come to its end by 5 s; a track that is gone for the last third fails.
///
/// Example: "The sound starts 400 ms after the picture; 125 ms is the limit."
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AvSync {
    /// How much earlier than the picture the sound may start.
    pub max_early_s: f64,
    /// How much later than the picture the sound may start.
    pub max_late_s: f64,
    /// How far the sound's samples may run ahead of its timestamps, or behind them, by the end.
    pub max_drift_s: f64,
    /// How far apart the tracks may end.
    pub max_end_gap_s: f64,
}

impl Default for AvSync {
    fn default() -> Self {
        Self { max_early_s: 0.045, max_late_s: 0.125, max_drift_s: 0.125, max_end_gap_s: 0.5 }
    }
}

/// The most samples of priming and padding that a track declares and a decoder does not give.
const CODEC_DELAY_SAMPLES: f64 = 3136.0;

/// Viewers object to sound that is this early or this late (ITU-R BT.1359).
const OBJECTIONABLE_EARLY_S: f64 = 0.09;
const OBJECTIONABLE_LATE_S: f64 = 0.185;
/// A track that starts late opens with its encoder's priming, so what is heard is later still: AAC's least, at 48 kHz.
const PRIMING_S: f64 = 1024.0 / 48_000.0;
/// Tracks that are this far out of step fail.
const FAILS_APART_S: f64 = 0.5;
/// Containers in which a recording can begin anywhere, so that each track starts at its own next packet.
const BROADCAST_STREAMS: [&str; 2] = ["TS", "MPG"];
/// Sound may wait this long for the picture's first key frame, and fails when it is alone for this long.
const KEY_FRAME_WAIT_S: f64 = 1.0;
const LONGEST_WAIT_S: f64 = 5.0;
/// Holes that add up to this much fail. Most players keep them, and stay in step.
const FAILING_HOLES_S: f64 = 5.0;
/// One track may outlast the other by this long as a note: after a hard end, and after sound that has died away.
const RAGGED_END_S: f64 = 1.0;
const END_CARD_S: f64 = 5.0;
/// After a hard end a track must be gone this long to fail, however short the programme.
const SHORTEST_GONE_S: f64 = 3.0;
/// Sound has died away when it is this far under the programme's loudness.
const DIED_AWAY_LU: f64 = 12.0;

impl Check for AvSync {
    const ID: &str = "file.av_sync";
    const TITLE: &str = "Tracks start and end together";
    const DOMAIN: Domain = Domain::Standards;
    const TRACK: Option<Track> = None;
    const ONLY_WARNS_OF_A_STEM: bool = true;
    const ON_EACH_PROGRAMME: bool = true;
    const MEND: Option<&str> = Some("Moves the sound to start with the picture.");

    fn applies(cx: &Context) -> bool {
        cx.kind() == Kind::Video
    }

    fn needs_decoding(_cx: &Context, row: &Row, track: Track) -> bool {
        track == Track::Sound && !row.findings.is_empty()
    }

    fn validate(&self) -> Result<(), String> {
        not_negative(&[
            ("max_early_s", self.max_early_s),
            ("max_late_s", self.max_late_s),
            ("max_drift_s", self.max_drift_s),
            ("max_end_gap_s", self.max_end_gap_s),
        ])
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let container = cx.read(&cx.asset.readings.container)?;
        let (Some(video), Some(audio)) = (container.video.first(), cx.sound_track()) else {
            return Err(Skip::not_applicable("The file has no sound track."));
        };
        let (picture, sound) = (video.playback.span(), audio.playback.span());
        let mut findings =
            Vec::from_iter(self.starts_apart(cx, picture, sound, BROADCAST_STREAMS.contains(&container.name.as_str())));
        let heard = cx.whole_sound().map(|decoded| &decoded.sound);
        findings.extend(self.ends_apart(cx, picture, sound, heard));
        let mut drift = None;
        if !crate::judge::carry::is_carried(cx, Track::Sound) {
            match cx.sound() {
                Ok(decoded) if decoded.lost().is_empty() && !decoded.falls_short_of(sound) => {
                    let unheard = sound.end - decoded.sound.span.end;
                    let is_padding = (0.0..CODEC_DELAY_SAMPLES / f64::from(audio.sample_rate)).contains(&unheard);
                    drift = Some(if is_padding { 0.0 } else { -unheard });
                    findings.extend(drift.and_then(|drift| self.drifts(cx, drift)));
                    findings.extend(self.holes(cx, &decoded.gaps));
                }
                Ok(_) if findings.is_empty() && !cx.has_read_unfinished() => return Err(Skip::partly_decoded()),
                Err(skip) if findings.is_empty() => return Err(skip),
                _ => {}
            }
        }
        Ok(Outcome::new(findings)
            .measured("start_offset_s", sound.start - picture.start)
            .measured("end_offset_s", sound.end - picture.end)
            .measured("drift_s", drift)
            .measured("method", "timestamps only: lips are not seen"))
    }
}

impl AvSync {
    fn starts_apart(&self, cx: &Context, picture: Span, sound: Span, is_broadcast: bool) -> Option<Finding> {
        let is_early = sound.start < picture.start;
        let (key, limit, side, objectionable) = match is_early {
            true => ("max_early_s", self.max_early_s, "before", OBJECTIONABLE_EARLY_S),
            false => ("max_late_s", self.max_late_s, "after", OBJECTIONABLE_LATE_S - PRIMING_S),
        };
        let apart = between(picture.start, sound.start);
        // A track that was moved ends out of step too. One that was only cut at another place is still in step.
        let was_moved = (sound.end - picture.end) / (sound.start - picture.start) >= 0.5;
        let by_size = match !was_moved && (is_early || is_broadcast) {
            true if is_broadcast => by_size(apart.seconds(), KEY_FRAME_WAIT_S, LONGEST_WAIT_S),
            true => by_size(apart.seconds(), FAILS_APART_S, LONGEST_WAIT_S),
            false => by_size(apart.seconds() + Span::SLACK_S, objectionable, FAILS_APART_S),
        };
        let [measured, most] = lengths(apart.seconds(), limit)?;
        let message = format!("The sound starts {measured} {side} the picture; {most} is the limit.");
        let fix = "Watch whether lips and sound agree, and start both tracks together in the edit.";
        let finding = Finding::new("starts_apart", cx.graded::<Self>(&[key], by_size), message, fix);
        let remedy =
            Remedy::Shift { programme: cx.programme_index(), late_s: sound.start - picture.start, is_sure: was_moved };
        Some(finding.during(apart).against(measured, most).mended_by(remedy))
    }

    fn ends_apart(&self, cx: &Context, picture: Span, sound: Span, heard: Option<&Sound>) -> Option<Finding> {
        let apart = between(picture.end, sound.end);
        let [measured, most] = lengths(apart.seconds(), self.max_end_gap_s)?;
        let (first, last) = if sound.end < picture.end { ("sound", "picture") } else { ("picture", "sound") };
        let gone_s = GONE_SHARE * (apart.end - picture.start.min(sound.start));
        let by_size = match heard.is_some_and(|heard| has_died_away(heard, apart.start)) {
            true => by_size(apart.seconds(), END_CARD_S, gone_s.max(GONE_AFTER_FADE_S)),
            false => by_size(apart.seconds(), RAGGED_END_S, gone_s.max(SHORTEST_GONE_S)),
        };
        let place = cx.place(apart.start);
        let message = format!("The {first} ends at {place}, {measured} before the {last}; {most} is the limit.");
        let fix = format!("Trim the {last}, or extend the {first}.");
        let finding = Finding::new("ends_apart", cx.graded::<Self>(&["max_end_gap_s"], by_size), message, fix);
        Some(finding.during(apart).against(measured, most))
    }

    fn drifts(&self, cx: &Context, drift: f64) -> Option<Finding> {
        let [measured, most] = lengths(drift.abs(), self.max_drift_s)?;
        let side = if drift < 0.0 { "ahead of" } else { "behind" };
        let message =
            format!("The sound drifts, and by the end is {measured} {side} its timestamps; {most} is the limit.");
        let fix = advice_with_command(cx, "Resample the sound to its timestamps", "aresample=async=1000");
        let severity = cx.graded::<Self>(&["max_drift_s"], by_size(drift.abs(), OBJECTIONABLE_LATE_S, FAILS_APART_S));
        Some(Finding::new("drift", severity, message, fix).against(measured, most))
    }

    fn holes(&self, cx: &Context, gaps: &[Span]) -> Option<Finding> {
        let (first, total) = (*gaps.first()?, gaps.iter().map(|gap| gap.seconds()).sum::<f64>());
        let [measured, most] = lengths(total, self.max_drift_s)?;
        let message = format!(
            "The sound track has {} of {measured} in all, from {}. A player that closes holes puts the sound ahead.",
            phrase::count(gaps.len(), "hole"),
            cx.place(first.start)
        );
        let fix = advice_with_command(cx, "Fill them with silence", "aresample=async=1:min_hard_comp=0.01");
        let severity = cx.graded::<Self>(&["max_drift_s"], by_size(total, OBJECTIONABLE_LATE_S, FAILING_HOLES_S));
        Some(Finding::new("holes", severity, message, fix).during(first).against(measured, most))
    }
}

/// Whether the sound is far under its usual loudness from a moment before the time on.
fn has_died_away(sound: &Sound, time: f64) -> bool {
    let Some(programme) = sound.loudness.integrated_lufs else { return true };
    let energies = &sound.loudness.energies;
    let tick = ((time - sound.span.start) / sound.ticks(0..1).seconds()) as usize;
    let last = &energies[tick.min(energies.len()).saturating_sub(1)..];
    last.iter().all(|energy| lufs(f64::from(*energy)) < programme - DIED_AWAY_LU)
}

fn between(a: f64, b: f64) -> Span {
    Span::new(a.min(b), a.max(b))
}

/// A length and its limit in words that differ, if it is over the limit.
fn lengths(seconds: f64, limit: f64) -> Option<[String; 2]> {
    let worded = |seconds: f64, decimals| match seconds < 1.0 {
        true => format!("{} ms", phrase::number(seconds * 1000.0, 0)),
        false => format!("{} s", phrase::number(seconds, decimals)),
    };
    let decimals = if worded(seconds, 2) == worded(limit, 2) { 3 } else { 2 };
    (seconds > limit + Span::SLACK_S).then(|| [seconds, limit].map(|length| worded(length, decimals)))
}

#[cfg(test)]
mod tests {
    use vera_model::report::RowResult;
    use vera_read::container::Edit;

    use super::super::examples::{Clip, clip, said};
    use super::*;

    /// A steady sound, but for the energy of its last tick.
    fn end_sound(clip: &mut Clip, start: f64, end: f64, last_energy: f32) {
        clip.container.audio[0].playback.edits = vec![Edit::unchanged(Span::new(start, end))];
        let sound = &mut clip.sound.sound;
        (sound.span, sound.block_s, sound.loudness.integrated_lufs) = (Span::new(start, end), 0.01, Some(-20.0));
        sound.loudness.energies = [vec![0.01; ((end - start) * 10.0) as usize - 2], vec![last_energy; 2]].concat();
    }

    fn with_sound(start: f64, end: f64) -> Vec<String> {
        said(&clip(|clip| end_sound(clip, start, end, 0.01)).row::<AvSync>())
    }

    #[test]
    fn early_sound_is_noticed_sooner_than_late_sound() {
        assert!(with_sound(0.1, 10.0).is_empty());
        assert_eq!(with_sound(-0.1, 9.9), ["Warn: The sound starts 100 ms before the picture; 45 ms is the limit."]);
        assert_eq!(with_sound(0.4, 10.4), ["Warn: The sound starts 400 ms after the picture; 125 ms is the limit."]);
    }

    #[test]
    fn severity_grows_with_the_offset_of_a_track_that_was_moved() {
        let severity = |start, end| with_sound(start, end)[0][..4].to_owned();
        assert_eq!([severity(0.15, 10.15), severity(0.5, 10.5), severity(-0.55, 9.45)], ["Note", "Fail", "Fail"]);
        // FFmpeg's AAC, moved by 200 ms.
        assert_eq!(severity(0.179, 10.2), "Warn");
        assert_eq!([severity(-0.4, 10.0), severity(-0.55, 10.0), severity(-6.0, 10.0)], ["Note", "Warn", "Fail"]);
    }

    #[test]
    fn an_end_card_may_outlast_sound_that_has_died_away() {
        assert_eq!(
            with_sound(0.0, 7.0),
            ["Warn: The sound ends at 0:07.000, 3 s before the picture; 500 ms is the limit."]
        );
        assert!(with_sound(0.0, 6.0)[0].starts_with("Fail") && with_sound(0.0, 9.3)[0].starts_with("Note"));
        let faded = |end| said(&clip(|clip| end_sound(clip, 0.0, end, 1e-6)).row::<AvSync>()).remove(0);
        assert!(faded(6.0).starts_with("Note") && faded(4.0).starts_with("Warn"));
    }

    #[test]
    fn a_length_never_reads_as_its_limit() {
        assert_eq!(lengths(0.502, 0.5).unwrap(), ["502 ms", "500 ms"]);
        assert_eq!((lengths(2.002, 2.0).unwrap(), lengths(0.5, 0.5)), (["2.002 s", "2 s"].map(String::from), None));
    }

    #[test]
    fn samples_that_do_not_fill_their_timestamps_are_drift() {
        let found = |end| said(&clip(|clip| clip.sound.sound.span.end = end).row::<AvSync>());
        assert!(found(9.95).is_empty());
        assert!(found(9.7)[0].contains("300 ms ahead") && found(10.3)[0].contains("300 ms behind"));
    }

    #[test]
    fn a_hole_in_the_sound_is_placed() {
        let row = clip(|clip| clip.sound.gaps.push(Span::new(2.0, 3.0))).row::<AvSync>();
        assert_eq!((row.findings[0].start, row.findings[0].end), (Some(2.0), Some(3.0)));
    }

    #[test]
    fn drift_that_damage_hides_is_no_pass() {
        let row = clip(|clip| clip.sound.damaged.push(Span::new(2.0, 3.0))).row::<AvSync>();
        assert_eq!([row.result, clip(|_| {}).row::<AvSync>().result], [RowResult::NotRun, RowResult::Pass]);
    }
}
