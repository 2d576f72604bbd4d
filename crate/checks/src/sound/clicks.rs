mod dropouts;

use vera_measure::sound::{Sound, decibels};
use vera_model::span::overlaps;

use self::dropouts::dropouts;
use super::{exceeds, is_at_an_end, is_in_speech, is_media, level, measured, pauses};
use crate::check::prelude::*;

/// Clicks, bursts of noise, dropouts, and sound that is cut off without a fade.
///
/// They come from edits without a crossfade, and from lost buffers in a recording or a render. Drums, consonants, a
/// synthetic voice's pauses and the file's own ends are left alone, and so are the edges of the plan's `pauses`. Each
/// warns, but a faint or masked click and speech that is trimmed tight are notes. Twenty in close succession fail.
///
/// Example: "The sound drops out for 120 ms at 0:03.480 in the scene “hook”."
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Clicks {
    /// The faintest click that is reported, as the jump between two samples in dBFS.
    pub click_dbfs: f64,
    /// The quietest sound whose sudden stop is reported, as its peak in dBFS.
    pub cut_dbfs: f64,
}

impl Default for Clicks {
    fn default() -> Self {
        Self { click_dbfs: -30.0, cut_dbfs: -26.0 }
    }
}

/// How sure the meter must be of a click.
const CLICK_CONFIDENCE: f32 = 0.95;
/// Fainter clicks are notes, and so are those in sound that is this much louder.
const AUDIBLE_CLICK_DBFS: f32 = -24.0;
const MASKING_DB: f32 = 18.0;
/// Sound masks what follows it for this many blocks.
const MASKING_BLOCKS: usize = 3;
/// Faults of one kind this close are one finding.
const MERGE_S: f64 = 1.0;
/// A finding fails with this many faults, if they come faster than any beat.
const BREAKS_UP_COUNT: usize = 20;
const BREAKS_UP_A_SECOND: f64 = 3.0;
/// A click this near the edge of a dropout or a cut is that edge.
const SAME_EDGE_S: f64 = 0.012;
/// How far from a declared pause its edges may lie.
const PAUSE_EDGE_S: f64 = 0.1;
/// What a fault interrupts is told from the sound this near.
const AROUND_S: f64 = 3.0;

impl Check for Clicks {
    const ID: &str = "sound.clicks";
    const TITLE: &str = "Clicks and dropouts";
    const DOMAIN: Domain = Domain::Audio;
    const TRACK: Option<Track> = Some(Track::Sound);

    fn applies(cx: &Context) -> bool {
        is_media(cx)
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let sound = measured(cx)?;
        let levels: Vec<f64> = sound.levels.block_peaks_dbfs().collect();
        let mut faults = dropouts(sound, &levels);
        faults.extend(self.cuts(cx, sound));
        faults.extend(self.clicks(cx, sound, &levels, &faults));
        faults.retain(|glitch| {
            !is_at_an_end(sound, instant(glitch.span.start)) && !pauses(cx).any(|it| glitch.is_part_of(it))
        });
        faults.sort_by(|a, b| a.kind.cmp(&b.kind).then(a.span.start.total_cmp(&b.span.start)));
        let count = |kind| faults.iter().filter(|glitch| glitch.kind == kind).count();
        let repeats = faults.chunk_by(|a, b| a.kind == b.kind && b.span.start - a.span.end < MERGE_S);
        Ok(Outcome::new(repeats.map(|repeats| self.finding(cx, repeats)))
            .measured("clicks", count(GlitchKind::Click))
            .measured("dropouts", count(GlitchKind::Dropout))
            .measured("hard_cuts", count(GlitchKind::Cut)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum GlitchKind {
    Click,
    Dropout,
    Cut,
}

struct Glitch {
    kind: GlitchKind,
    span: Span,
    dbfs: f32,
    severity: Severity,
}

impl Glitch {
    /// A click in the middle of a pause is still a click.
    fn is_part_of(&self, pause: Span) -> bool {
        let is_an_edge = [pause.start, pause.end].iter().any(|edge| (edge - self.span.start).abs() < PAUSE_EDGE_S);
        is_an_edge || self.kind != GlitchKind::Click && pause.contains(self.span.start)
    }
}

impl Clicks {
    fn cuts(&self, cx: &Context, sound: &Sound) -> impl Iterator<Item = Glitch> {
        sound.cuts.iter().filter(|cut| f64::from(decibels(cut.level)) >= self.cut_dbfs).map(|cut| {
            // Narration is joined from clips, which are often trimmed into the last word's decay.
            let is_trim = is_in_speech(sound, Span::new(cut.time - AROUND_S, cut.time));
            let by_material = if is_trim && cx.plan.pauses.is_none() { Severity::Note } else { Severity::Warn };
            let severity = cx.graded::<Self>(&["cut_dbfs"], by_material);
            Glitch { kind: GlitchKind::Cut, span: instant(cut.time), dbfs: decibels(cut.level), severity }
        })
    }

    /// Clicks that are not the edges of other faults, which have their own findings.
    fn clicks(&self, cx: &Context, sound: &Sound, levels: &[f64], others: &[Glitch]) -> Vec<Glitch> {
        let edges = others.iter().flat_map(|other| [other.span.start, other.span.end]);
        let edges = Span::merged(edges.map(|edge| Span::new(edge - SAME_EDGE_S, edge + SAME_EDGE_S)), 0.0);
        let is_an_edge = |time: f64| overlaps(&edges, instant(time)).next().is_some();
        let clicks = sound.clicks.iter().filter(|it| it.confidence >= CLICK_CONFIDENCE && !is_an_edge(it.span.start));
        let glitches = clicks.map(|click| {
            let dbfs = decibels(click.step);
            let near = levels.iter().skip(sound.block_at(click.span.start).saturating_sub(MASKING_BLOCKS));
            let is_masked = near.take(MASKING_BLOCKS + 2).any(|level| *level > f64::from(dbfs + MASKING_DB));
            let by_size = if dbfs < AUDIBLE_CLICK_DBFS || is_masked { Severity::Note } else { Severity::Warn };
            let span = Span::new(click.span.start, click.span.end.max(instant(click.span.start).end));
            Glitch { kind: GlitchKind::Click, span, dbfs, severity: cx.graded::<Self>(&["click_dbfs"], by_size) }
        });
        glitches.filter(|click| exceeds(click.dbfs.into(), self.click_dbfs)).collect()
    }

    fn finding(&self, cx: &Context, repeats: &[Glitch]) -> Finding {
        let (first, span) = (&repeats[0], Span::new(repeats[0].span.start, repeats[repeats.len() - 1].span.end));
        let loudest = level(repeats.iter().map(|glitch| glitch.dbfs).fold(f32::MIN, f32::max), "dBFS");
        let when = match repeats.len() {
            1 => format!("at {}", cx.place(span.start)),
            count => format!("{count} times in {} from {}", phrase::seconds(span.seconds()), cx.place(span.start)),
        };
        // Loud sound masks one click, but not a crackle.
        let is_heard = |it: &&Glitch| {
            it.severity > Severity::Note || it.kind == GlitchKind::Click && it.dbfs >= AUDIBLE_CLICK_DBFS
        };
        let heard = repeats.iter().filter(is_heard).count();
        let breaks_up = heard >= BREAKS_UP_COUNT && heard as f64 > BREAKS_UP_A_SECOND * span.seconds();
        let worst = repeats.iter().map(|glitch| glitch.severity).fold(Severity::Note, Severity::max);
        let severity = if breaks_up { Severity::Fail } else { worst };
        let finding = match first.kind {
            GlitchKind::Click => {
                let fix = "Put a short crossfade on the edit here, or run a de-clicker on the clip.";
                Finding::new(
                    "click",
                    cx.graded::<Self>(&["click_dbfs"], severity),
                    format!("The sound clicks {when}."),
                    fix,
                )
                .against(loudest, level(self.click_dbfs, "dBFS"))
            }
            GlitchKind::Dropout => {
                let gap = format!("{:.0} ms", first.span.seconds() * 1000.0);
                let fix = "Close the gap between the audio clips, or fill it with room tone.";
                Finding::new("dropout", severity, format!("The sound drops out for {gap} {when}."), fix)
                    .against(gap, "no gap")
            }
            GlitchKind::Cut => {
                let fix = "Fade the clip out over a few frames, or extend it.";
                Finding::new("cut_off", severity, format!("The sound is cut off without a fade {when}."), fix)
                    .against(loudest, format!("under {}", level(self.cut_dbfs, "dBFS")))
            }
        };
        finding.during(span)
    }
}

fn instant(time: f64) -> Span {
    Span::new(time, time + 0.002)
}

#[cfg(test)]
mod tests {
    use vera_model::report::RowResult;

    use super::*;
    use crate::sound::signals::*;

    fn messages(samples: &[f32]) -> Vec<String> {
        stereo(samples).row::<Clicks>().findings.into_iter().map(|finding| finding.message).collect()
    }

    #[test]
    fn a_click_and_a_bad_splice_are_found() {
        let clicked = changed(speech(4.0), 2.62, 2.620_06, |sample| sample + 0.4);
        assert_spans(&stereo(&clicked).row::<Clicks>(), &[(2.62, 2.62)], 0.005);
        let whole = music(4.0);
        let jump = (at(2.0)..).find(|to| (whole[*to] - whole[at(1.0)]).abs() > 0.1).unwrap();
        assert_spans(&stereo(&[&whole[..at(1.0)], &whole[jump..]].concat()).row::<Clicks>(), &[(1.0, 1.0)], 0.005);
    }

    #[test]
    fn a_burst_of_noise_is_found_in_speech_and_in_music() {
        for samples in [speech(4.0), music(4.0)] {
            let mut noise = noise();
            let spoilt = changed(samples, 2.62, 2.626, |sample| sample + 0.25 * noise());
            assert_spans(&stereo(&spoilt).row::<Clicks>(), &[(2.62, 2.626)], 0.003);
        }
    }

    #[test]
    fn sound_that_crackles_fails() {
        let crackle = |count: usize| {
            let mut samples = music(4.0);
            (0..count).for_each(|nth| samples[at(0.5 + 0.1 * nth as f32)] += 0.5);
            worst::<Clicks>(stereo(&samples))
        };
        assert_eq!([5, 25].map(crackle), [Severity::Warn, Severity::Fail].map(Some));
    }

    #[test]
    fn a_click_is_found_inside_a_sibilant() {
        let hiss = signal(2.0, |t| [7010.0, 7630.0, 8270.0, 9140.0].map(|hertz| 0.07 * wave(hertz, t)).iter().sum());
        let clicked = changed(hiss.clone(), 1.0, 1.000_06, |sample| sample + 0.4);
        assert_spans(&stereo(&clicked).row::<Clicks>(), &[(1.0, 1.0)], 0.005);
        assert_eq!(messages(&hiss), [""; 0]);
    }

    #[test]
    fn a_dropout_is_one_finding_and_a_hard_cut_another() {
        for gap in [0.006, 0.011, 0.12] {
            let row = stereo(&changed(music(4.0), 2.0, 2.0 + gap, |_| 0.0)).row::<Clicks>();
            assert_spans(&row, &[(2.0, 2.0 + f64::from(gap))], 0.003);
        }
        let cut = changed(music(4.0), 2.0, 4.0, |_| 0.0);
        assert!(matches!(&messages(&cut)[..], [only] if only.contains("cut off")));
        let plan = serde_json::json!({"pauses": [{"start": 2, "end": 4}]});
        assert_eq!(stereo(&cut).plan(plan).row::<Clicks>().result, RowResult::Pass);
    }

    #[test]
    fn lips_that_close_and_open_are_no_dropout() {
        let mut noise = noise();
        let lips = |t: f32| ((t - 1.05).abs() * 200.0 - 9.0).clamp(0.03, 1.0);
        let closed = signal(3.0, |t| 0.3 * wave(220.0, t) * lips(t) + 0.003 * noise());
        assert_eq!(messages(&closed), [""; 0]);
    }

    #[test]
    fn a_pause_between_clips_that_end_in_room_tone_is_no_dropout() {
        let mut noise = noise();
        let room = mixed(&speech(4.0), &signal(4.0, |_| 0.01 * noise()));
        assert_eq!(messages(&changed(room, 1.6, 1.95, |_| 0.0)), [""; 0]);
    }

    #[test]
    fn drums_speech_fades_and_the_files_ends_pass() {
        let mut noise = noise();
        let drums = signal(4.0, |t| {
            let (kick, hat) = (t % 0.5, (t + 0.25) % 0.5);
            let beater = 0.2 * noise() * (-kick * 2000.0).exp();
            beater + 0.6 * (kick * 380.0).sin() * (-kick * 15.0).exp() + 0.2 * noise() * (-hat * 120.0).exp()
        });
        let fade = music(4.0)
            .iter()
            .enumerate()
            .map(|(n, sample)| sample * ((2.0 - n as f32 / RATE) * 12.0).clamp(0.0, 1.0))
            .collect();
        for samples in [mixed(&drums, &music(4.0)), drums, speech(4.0), fade, music(1.0)] {
            assert_eq!(messages(&samples), [""; 0]);
        }
    }

    #[test]
    fn a_hole_in_quiet_noise_is_a_dropout_and_a_lull_is_not() {
        let mut noise = noise();
        let room = signal(4.0, |_| 0.015 * noise());
        assert_spans(&stereo(&changed(room.clone(), 2.0, 2.03, |_| 0.0)).row::<Clicks>(), &[(2.0, 2.03)], 0.003);
        let gain = |n: usize| ((n.abs_diff(at(2.0)) as f32 / at(0.02) as f32) - 0.75).clamp(0.0, 1.0);
        assert_eq!(messages(&Vec::from_iter(room.iter().enumerate().map(|(n, it)| it * gain(n)))), [""; 0]);
    }

    #[test]
    fn digital_silence_in_a_room_is_a_dropout_even_with_soft_edges() {
        let gain = |n: usize| ((n.abs_diff(at(2.62)) as f32 / at(0.02) as f32) - 2.0).clamp(0.0, 1.0);
        let gated = |samples: Vec<f32>| Vec::from_iter(samples.iter().enumerate().map(|(n, it)| it * gain(n)));
        let mut noise = noise();
        let in_a_room = gated(mixed(&speech(5.0), &signal(5.0, |_| 0.02 * noise())));
        assert_spans(&stereo(&in_a_room).row::<Clicks>(), &[(2.58, 2.66)], 0.011);
        assert_eq!(messages(&gated(speech(5.0))), [""; 0]);
    }

    #[test]
    fn a_click_is_found_in_dense_music_unless_it_is_masked() {
        let mut noise = noise();
        let dense = mixed(&music(4.0), &signal(4.0, |t| 0.2 * wave(5200.0, t) + 0.03 * noise()));
        let loud = sine(4.0, 110.0, 0.0);
        let crest = 2.0 + 0.25 / 110.0;
        let clicked =
            |samples, size: f32| worst::<Clicks>(stereo(&changed(samples, crest, crest + 6e-5, |it| it + size)));
        assert_eq!([clicked(dense, 0.3), clicked(loud, 0.12)], [Severity::Warn, Severity::Note].map(Some));
    }

    #[test]
    fn a_gap_as_long_as_a_pause_needs_more_confidence_in_speech() {
        let count = |samples: Vec<f32>, seconds: f64| {
            let mut meter = vera_measure::sound::SoundMeter::new(RATE as u32, 1, 0.0).unwrap();
            meter.push(&samples);
            let gap = vera_measure::sound::Dropout { span: Span::new(2.6, 2.6 + seconds), level: 0.3, confidence: 0.9 };
            dropouts(&Sound { dropouts: vec![gap], ..meter.result() }, &[]).len()
        };
        let mut noise = noise();
        let room = mixed(&speech(5.0), &signal(5.0, |_| 0.002 * noise()));
        assert_eq!([count(room.clone(), 0.05), count(room, 0.2), count(music(5.0), 0.2)], [1, 0, 1]);
    }
}
