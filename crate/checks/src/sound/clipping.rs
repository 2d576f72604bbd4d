mod blurred;
mod ceiling;
mod stretches;

use vera_measure::sound::{BLOCKS_A_TICK, Sound, TICKS_A_SECOND, decibels};
use vera_model::span::{overlaps, total_seconds};
use vera_model::timeline::Timeline;

use self::blurred::{Blurred, blurred};
use self::ceiling::FULL_SCALE;
use self::stretches::{Stretch, stretches};
use super::{is_media, level, measured};
use crate::check::prelude::*;

/// Peaks that were cut flat, at full scale or turned down afterwards.
///
/// Clipping is heard as harsh crackle, and turning it down does not undo it. Flats are found by their shape, since AAC
/// leaves no two samples equal. Sustained clipping at full scale fails, and so do 5 s with a fifth of their samples
/// flat at any level. A few flat peaks, or the grazes of a loud master, are a note. The rest warns, as do noise and
/// drums in which a codec has left no flat, and only the piling up of samples at one level tells.
///
/// Example: "The sound clips at full scale for 1 s from 0:05.840: 620 peaks are cut flat."
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Clipping {
    /// Seconds of clipping at full scale that fail.
    pub fail_s: f64,
    /// The share of those seconds' samples, from 0 to 1, that must be flattened to fail.
    pub fail_share: f64,
}

impl Default for Clipping {
    fn default() -> Self {
        Self { fail_s: 0.4, fail_share: 0.02 }
    }
}

impl Check for Clipping {
    const ID: &str = "sound.clipping";
    const TITLE: &str = "Distortion";
    const DOMAIN: Domain = Domain::Audio;
    const TRACK: Option<Track> = Some(Track::Sound);

    fn applies(cx: &Context) -> bool {
        is_media(cx)
    }

    fn draw(cx: &Context, timeline: &mut Timeline) {
        let Some(sound) = cx.asset.readings.sound.data().map(|decoded| &decoded.sound) else { return };
        let mut clipped = vec![0.0; sound.loudness.true_peaks.len().div_ceil(TICKS_A_SECOND)];
        for flats in stretches(sound).flat_map(|stretch| stretch.flats) {
            if let Some(share) = clipped.get_mut((flats.start - sound.span.start) as usize) {
                *share += flats.flat_s * 100.0;
            }
        }
        for Blurred { span, share, .. } in blurred(sound) {
            let first = sound.block_at(span.start) / (BLOCKS_A_TICK * TICKS_A_SECOND);
            for (second, percent) in clipped.iter_mut().enumerate().skip(first) {
                let Some(part) = span.overlap(sound.seconds(second..second + 1)) else { break };
                *percent = percent.max((100.0 * share * part.seconds()) as f32);
            }
        }
        let start = |second: usize| sound.seconds(second..second).start;
        timeline.curve("clipping", "%", clipped.into_iter().enumerate().map(|(second, share)| (start(second), share)));
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let sound = measured(cx)?;
        let mut clipped: Vec<Clipped> = stretches(sound).map(|stretch| self.flattened(sound, &stretch)).collect();
        let heard = Span::merged(clipped.iter().filter(|it| it.severity > Severity::Note).map(|it| it.span), 0.0);
        let is_new = |it: &Blurred| total_seconds(overlaps(&heard, it.span)) < it.span.seconds() / 2.0;
        let piled = |Blurred { span, level, .. }| Clipped { span, level, flats: None, severity: Severity::Warn };
        clipped.extend(blurred(sound).filter(is_new).map(piled));
        clipped.sort_by(|a, b| a.span.start.total_cmp(&b.span.start));
        let clipped_s = total_seconds(Span::merged(clipped.iter().map(|it| it.span), 0.0));
        clipped.dedup_by(|next, last| last.takes_in(next));
        Ok(Outcome::new(clipped.iter().map(|it| self.finding(cx, it))).measured("clipped_s", clipped_s))
    }
}

struct Clipped {
    span: Span,
    /// The amplitude of the ceiling.
    level: f32,
    /// How many peaks are flat, where they can be counted.
    flats: Option<usize>,
    severity: Severity,
}

impl Clipped {
    fn is_full_scale(&self) -> bool {
        self.level >= FULL_SCALE
    }

    /// Joins a later stretch to this one, if the two are one finding.
    fn takes_in(&mut self, next: &Clipped) -> bool {
        let joins = next.span.start - self.span.end < MERGE_S && next.is_full_scale() == self.is_full_scale();
        if joins {
            self.level = if next.span.seconds() > self.span.seconds() { next.level } else { self.level };
            self.span.end = self.span.end.max(next.span.end);
            self.flats = self.flats.zip(next.flats).map(|(a, b)| a + b);
            self.severity = self.severity.max(next.severity);
        }
        joins
    }
}

/// Stretches this close are one finding.
const MERGE_S: f64 = 3.0;
/// Clipping is heard when a stretch has this many flats in a channel, and they are this share of its samples.
const AUDIBLE_FLATS: f32 = 5.0;
const AUDIBLE_SHARE: f64 = 0.002;
/// Clipping that was turned down fails at this length and share.
const RUINED_S: f64 = 5.0;
const RUINED_SHARE: f64 = 0.2;

impl Clipping {
    fn flattened(&self, sound: &Sound, stretch: &Stretch) -> Clipped {
        let (fail_s, fail_share) =
            if stretch.is_full_scale() { (self.fail_s, self.fail_share) } else { (RUINED_S, RUINED_SHARE) };
        let (span, flats) = (stretch.span(), stretch.sum(|flats| flats.count as f32));
        let severity = match stretch.share() {
            share if share >= fail_share && span.lasts(fail_s) => Severity::Fail,
            share if share >= AUDIBLE_SHARE && flats >= AUDIBLE_FLATS * sound.channels.min(2) as f32 => Severity::Warn,
            _ => Severity::Note,
        };
        Clipped { span, level: stretch.level(), flats: Some(flats as usize), severity }
    }

    fn finding(&self, cx: &Context, clipped: &Clipped) -> Finding {
        let Clipped { span, flats, severity, .. } = *clipped;
        let (length, place) = (phrase::seconds(span.seconds().max(0.01)), cx.place(span.start));
        let peaks = flats.map_or("its peaks".to_owned(), |flats| phrase::count(flats, "peak"));
        let (message, fix) = if clipped.is_full_scale() {
            let message = format!("The sound clips at full scale for {length} from {place}: {peaks} are cut flat.");
            (message, "Turn this part down before the mix's output, or put a limiter there, and export again.")
        } else {
            let ceiling = level(decibels(clipped.level), "dBFS");
            let message = format!(
                "The sound was clipped and then turned down, for {length} from {place}: {peaks} are cut flat at {ceiling}."
            );
            (message, "Lowering the volume does not mend it. Use a cleaner take, or run a de-clipper on the source.")
        };
        let limit = match severity == Severity::Fail && clipped.is_full_scale() {
            true => format!("under {}", phrase::seconds(self.fail_s)),
            false => "no clipping".to_owned(),
        };
        Finding::new("clipping", severity, message, fix).during(span).against(length, limit)
    }
}

#[cfg(test)]
mod tests {
    use vera_model::report::RowResult;

    use super::*;
    use crate::sound::signals::*;

    /// Overdrives a second of music, with the ripple that a lossy codec would add.
    fn overdriven(gain: f32, afterwards: f32) -> Vec<f32> {
        let mut noise = noise();
        let driven = changed(music(4.0), 1.0, 2.0, |sample| (sample * gain).clamp(-1.0, 1.0) + 0.001 * gain * noise());
        changed(driven, 0.0, 4.0, |sample| sample * afterwards)
    }

    #[test]
    fn sustained_clipping_fails_through_a_codecs_ripple() {
        for gain in [6.0, 30.0] {
            let row = stereo(&overdriven(gain, 1.0)).row::<Clipping>();
            assert_eq!(row.result, RowResult::Fail, "gain {gain}");
            assert_spans(&row, &[(1.0, 2.0)], 0.06);
        }
    }

    #[test]
    fn clipping_that_was_turned_down_or_is_brief_warns() {
        let row = stereo(&overdriven(10.0, 0.25)).row::<Clipping>();
        assert!(row.result == RowResult::Warn && row.findings[0].message.contains("-12 dBFS"), "{row:?}");
        let brief = changed(music(4.0), 1.0, 1.1, |sample| (sample * 10.0).clamp(-1.0, 1.0));
        assert_eq!(stereo(&brief).row::<Clipping>().result, RowResult::Warn);
    }

    #[test]
    fn a_few_flat_peaks_are_a_note_and_a_ruined_recording_fails() {
        let grazed = changed(sine(2.0, 200.0, -3.0), 1.0, 1.01, |sample| (sample * 1.8).clamp(-1.0, 1.0));
        let ruined = changed(music(6.0), 0.0, 6.0, |sample| 0.3 * (sample * 20.0).clamp(-1.0, 1.0));
        assert_eq!(
            [grazed, ruined].map(|it| worst::<Clipping>(stereo(&it))),
            [Severity::Note, Severity::Fail].map(Some)
        );
    }

    #[test]
    fn clipping_of_bright_sound_is_found() {
        let mut noise = noise();
        let bright = signal(3.0, |t| 0.5 * wave(90.0, t) + 0.45 * wave(3100.0, t) * wave(37.0, t) + 0.2 * noise());
        let driven = changed(bright.clone(), 1.0, 2.0, |sample| (sample * 2.5).clamp(-1.0, 1.0) + 0.02 * noise());
        assert_spans(&stereo(&driven).row::<Clipping>(), &[(1.0, 2.0)], 0.2);
        assert_eq!(stereo(&bright).row::<Clipping>().findings, []);
    }

    #[test]
    fn round_peaks_at_full_scale_pass() {
        let loud = |samples| changed(samples, 0.0, 3.0, |sample| sample * 3.0);
        for samples in [sine(3.0, 40.0, 0.0), sine(3.0, 1000.0, 0.0), loud(music(3.0)), loud(speech(3.0))] {
            assert_eq!(stereo(&samples).row::<Clipping>().findings, []);
        }
    }

    #[test]
    fn clipped_noise_is_found_when_a_codec_has_left_no_flat() {
        let mut noise = noise();
        let (mut slow, mut slower) = (0.0, 0.0);
        let applause = signal(4.0, |_| {
            slow += 0.25 * (noise() - slow);
            slower += 0.25 * (slow - slower);
            0.9 * slower
        });
        let driven = changed(applause.clone(), 1.0, 2.0, |sample| {
            (sample * 9.0).clamp(-0.95, 0.95) + 0.06 * (noise() + noise())
        });
        assert_spans(&stereo(&driven).row::<Clipping>(), &[(1.0, 2.0)], 0.11);
        let bass_under_hiss = signal(4.0, |t| 0.85 * wave(55.0, t) + 0.06 * (noise() + noise()));
        for samples in [applause, bass_under_hiss] {
            assert_eq!(stereo(&samples).row::<Clipping>().findings, []);
        }
    }

    #[test]
    fn a_held_note_is_no_clipping_under_any_hiss() {
        let mut noise = noise();
        for (hertz, hiss) in [55.0, 440.0, 1000.0].into_iter().flat_map(|it| [2e-5, 1e-3, 0.03].map(|hiss| (it, hiss)))
        {
            let note = signal(2.0, |t| 0.8 * wave(hertz, t) + 0.15 * wave(2.0 * hertz, t) + hiss * (noise() + noise()));
            assert_eq!(stereo(&note).row::<Clipping>().findings, [], "{hertz} Hz under {hiss}");
        }
    }

    /// Hits twice a second, which are driven into full scale between these times.
    fn drums(seconds: f32, from: f32, to: f32) -> Vec<f32> {
        let mut noise = noise();
        let hits = signal(seconds, |t| 0.225 * (noise() + noise()) * if t % 0.5 < 0.1 { 1.0 } else { 0.3 });
        changed(hits, from, to, |sample| (sample * 3.1).clamp(-0.93, 0.93) + 0.04 * (noise() + noise()))
    }

    #[test]
    fn drums_that_overload_warn_and_a_loud_master_does_not() {
        let row = stereo(&drums(6.0, 2.0, 3.0)).row::<Clipping>();
        assert_spans(&row, &[(2.0, 2.6)], 0.11);
        assert!(row.result == RowResult::Warn && row.findings[0].message.contains("its peaks"), "{row:?}");
        let (master, chorus) = (drums(3.0, 0.0, 3.0), drums(14.0, 8.0, 14.0));
        assert_eq!([master, chorus].map(|samples| worst::<Clipping>(stereo(&samples))), [None; 2]);
    }

    #[test]
    fn a_beep_or_a_kick_near_full_scale_is_no_overload() {
        let voice = changed(speech(6.0), 0.0, 6.0, |sample| 0.1 * sample);
        for (hertz, seconds) in [(1000.0, 0.04), (1000.0, 0.1), (1000.0, 0.5), (60.0, 0.05)] {
            let beep = |t: f32| if (2.35..2.35 + seconds).contains(&t) { 0.95 * wave(hertz, t) } else { 0.0 };
            let bleeped = mixed(&voice, &signal(6.0, beep));
            for fixture in [stereo(&bleeped), channels(&[&bleeped, &voice])] {
                assert_eq!(worst::<Clipping>(fixture), None, "{hertz} Hz for {seconds} s");
            }
        }
    }
}
