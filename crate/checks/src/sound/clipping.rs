mod stretches;

use vera_measure::sound::{Sound, TICKS_A_SECOND, decibels};
use vera_model::span::total_seconds;
use vera_model::timeline::Timeline;

use self::stretches::{Stretch, stretches};
use super::{is_media, level, measured};
use crate::check::prelude::*;

/// Peaks that were cut flat, at full scale or turned down afterwards.
///
/// Clipping is heard as harsh crackle, and turning it down does not undo it. Flats are found by their shape, since AAC
/// leaves no two samples equal. Sustained clipping at full scale fails, and so do 5 s with a fifth of their samples
/// flat at any level. A few flat peaks, or the grazes of a loud master, are a note. The rest warns, as does noisy sound
/// in which a codec has left no flat, and only the piling up of samples at one level tells.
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
        for flats in stretches(sound).iter().flat_map(|stretch| &stretch.flats) {
            if let Some(share) = clipped.get_mut((flats.start - sound.span.start) as usize) {
                *share += flats.flat_s * 100.0;
            }
        }
        let start = |second: usize| sound.seconds(second..second).start;
        timeline.curve("clipping", "%", clipped.into_iter().enumerate().map(|(second, share)| (start(second), share)));
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let sound = measured(cx)?;
        let stretches = stretches(sound);
        let mut findings: Vec<Finding> = Vec::new();
        for group in
            stretches.chunk_by(|a, b| b.span().start - a.span().end < MERGE_S && a.is_full_scale() == b.is_full_scale())
        {
            let flats = group.iter().flat_map(|stretch| stretch.flats.iter().copied()).collect();
            let severity =
                group.iter().map(|stretch| self.severity(sound, stretch)).fold(Severity::Note, Severity::max);
            findings.push(self.finding(cx, &Stretch { flats, is_blurred: group[0].is_blurred }, severity));
        }
        let clipped = Span::merged(stretches.iter().map(Stretch::span), 0.0);
        Ok(Outcome::new(findings).measured("clipped_s", total_seconds(clipped)))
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
    fn severity(&self, sound: &Sound, stretch: &Stretch) -> Severity {
        let (fail_s, fail_share) =
            if stretch.is_full_scale() { (self.fail_s, self.fail_share) } else { (RUINED_S, RUINED_SHARE) };
        let flats = stretch.sum(|flats| flats.count as f32) / sound.channels.min(2) as f32;
        match stretch.share() {
            share if share >= fail_share && stretch.span().lasts(fail_s) && !stretch.is_blurred => Severity::Fail,
            share if share >= AUDIBLE_SHARE && flats >= AUDIBLE_FLATS => Severity::Warn,
            _ => Severity::Note,
        }
    }

    fn finding(&self, cx: &Context, stretch: &Stretch, severity: Severity) -> Finding {
        let span = stretch.span();
        let (length, place) = (phrase::seconds(span.seconds().max(0.01)), cx.place(span.start));
        let peaks = phrase::count(stretch.sum(|flats| flats.count as f32) as usize, "peak");
        let (message, fix) = if stretch.is_full_scale() {
            let message = format!("The sound clips at full scale for {length} from {place}: {peaks} are cut flat.");
            (message, "Turn this part down before the mix's output, or put a limiter there, and export again.")
        } else {
            let ceiling = level(decibels(stretch.level()), "dBFS");
            let message = format!(
                "The sound was clipped and then turned down, for {length} from {place}: {peaks} are cut flat at {ceiling}."
            );
            (message, "Lowering the volume does not mend it. Use a cleaner take, or run a de-clipper on the source.")
        };
        let limit = match severity == Severity::Fail && stretch.is_full_scale() {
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
}
