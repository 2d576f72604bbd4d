mod background;
mod sides;

use self::background::noise_floor;
use self::sides::{Sides, dead_sides};
use super::{is_media, measured};
use crate::check::prelude::*;

/// Wiring and recording faults: a dead channel, imbalance, inverted phase, DC offset, mains hum and a high noise floor.
///
/// One dead side is missed on a laptop and obvious in headphones, and inverted phase cancels the sound on a phone's one
/// speaker. In surround sound, left is compared with right.
///
/// A dead or wholly inverted channel fails when it lasts a third of the programme. Imbalance is a note until 9 dB, DC
/// offset until 1.5%, hum until it holds -50 dBFS, and noise until it is within 15 LU of speech.
///
/// Example: "The right channel is silent for 10 s from 0:00.000, while the left plays."
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Channels {
    /// How much louder one side may be than the other over the whole file, in dB.
    pub max_imbalance_db: f64,
    /// The lowest correlation of left and right, from -1 (inverted) to 1 (the same).
    pub min_correlation: f64,
    /// The largest DC offset, as a share of full scale.
    pub max_offset: f64,
    /// The loudest mains hum, in dBFS.
    pub max_hum_dbfs: f64,
    /// The loudest steady noise in the pauses, in LUFS.
    pub max_noise_lufs: f64,
}

impl Default for Channels {
    fn default() -> Self {
        Self {
            max_imbalance_db: 6.0,
            min_correlation: -0.5,
            max_offset: 0.01,
            max_hum_dbfs: -55.0,
            max_noise_lufs: -45.0,
        }
    }
}

impl Check for Channels {
    const ID: &str = "sound.channels";
    const TITLE: &str = "Channels, hum and noise";
    const DOMAIN: Domain = Domain::Audio;
    const TRACK: Option<Track> = Some(Track::Sound);
    const ONLY_WARNS_OF_A_STEM: bool = true;

    fn applies(cx: &Context) -> bool {
        is_media(cx)
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        let sound = measured(cx)?;
        let (mut findings, floor) = (Vec::new(), noise_floor(sound));
        let sides = (sound.channels >= 2).then(|| Sides::over(&sound.levels.seconds));
        if let Some(sides) = &sides {
            findings.extend(dead_sides(cx, sound));
            if findings.is_empty() {
                findings.extend(self.imbalance(cx, sides));
            }
            findings.extend(self.inverted(cx, sound));
        }
        findings.extend(self.offset(cx, sound).into_iter().chain(self.hum(cx, sound)));
        findings.extend(floor.and_then(|floor| self.noise(cx, sound, floor)));
        let sides = sides.filter(Sides::is_audible);
        Ok(Outcome::new(findings)
            .measured("balance_db", sides.as_ref().map(Sides::balance_db))
            .measured("correlation", sides.as_ref().map(Sides::correlation))
            .measured("noise_floor_lufs", floor.map(|floor| floor.lufs)))
    }
}

fn during(cx: &Context, span: Span) -> String {
    format!("for {} from {}", phrase::seconds(span.seconds()), cx.place(span.start))
}

#[cfg(test)]
mod tests {
    use vera_model::report::RowResult;

    use super::*;
    use crate::sound::signals::*;

    #[track_caller]
    fn assert_only(fixture: crate::testing::Fixture, words: &str) {
        let findings = fixture.row::<Channels>().findings;
        assert!(matches!(&findings[..], [only] if only.message.contains(words)), "{findings:#?}");
    }

    fn right(from: f32, to: f32, change: fn(f32) -> f32) -> crate::testing::Fixture {
        channels(&[&music(8.0), &changed(music(8.0), from, to, change)])
    }

    #[test]
    fn each_wiring_fault_is_named_once() {
        assert_only(right(0.0, 8.0, |_| 0.0), "right channel is silent for 8 s");
        assert_only(right(3.0, 6.0, |_| 0.0), "silent for 3 s from 0:03.000");
        assert_only(right(0.0, 8.0, |sample| sample * 0.3), "left channel is 10.5 dB louder");
        assert_only(right(0.0, 8.0, |sample| -sample), "out of phase");
        assert_only(right(0.0, 8.0, |sample| sample + 0.05), "5% of full scale");
    }

    #[test]
    fn severity_grows_with_each_fault() {
        let [note, warn, fail] = [Severity::Note, Severity::Warn, Severity::Fail].map(Some);
        let of = |to, change| worst::<Channels>(right(0.0, to, change));
        assert_eq!([of(2.0, |_| 0.0), of(8.0, |_| 0.0)], [warn, fail]);
        assert_eq!([of(2.0, |sample| -sample), of(8.0, |sample| -sample)], [warn, fail]);
        assert_eq!([of(8.0, |it| it * 0.45), of(8.0, |it| it * 0.2), of(8.0, |it| it * 0.05)], [note, warn, fail]);
        assert_eq!([of(8.0, |it| it + 0.012), of(8.0, |it| it + 0.05), of(8.0, |it| it + 0.3)], [note, warn, fail]);
        let hum = |dbfs| worst::<Channels>(stereo(&mixed(&speech(7.0), &sine(7.0, 50.0, dbfs))));
        assert_eq!([-53.0, -45.0, -18.0].map(hum), [note, warn, fail]);
    }

    #[test]
    fn hum_is_found_in_the_lulls_of_a_bass_line() {
        let note = |t: f32| wave([49.0, 55.0, 51.9][t as usize % 3], t);
        let bass = signal(7.0, |t| 0.4 * note(t) * (1.5 * wave(0.5, t).abs() - 0.9).max(0.0));
        assert_only(stereo(&mixed(&bass, &sine(7.0, 50.0, -45.0))), "hum at 50 Hz");
        let kicks = signal(7.0, |t| 0.6 * (t % 0.5 * 380.0).sin() * (t % 0.5 * -15.0).exp());
        assert_eq!([bass, kicks].map(|samples| worst::<Channels>(stereo(&samples))), [None; 2]);
    }

    #[test]
    fn a_panned_moment_and_wide_stereo_pass() {
        assert_eq!(right(3.0, 4.0, |_| 0.0).row::<Channels>().result, RowResult::Pass);
        assert_eq!(channels(&[&music(8.0), &speech(8.0)]).row::<Channels>().findings, []);
    }

    #[test]
    fn hum_is_told_from_a_bass_note() {
        assert_only(stereo(&mixed(&speech(9.0), &sine(9.0, 60.05, -45.0))), "hum at 60 Hz");
        assert_only(stereo(&mixed(&music(9.0), &sine(9.0, 50.0, -40.0))), "hum at 50 Hz");
        for note in [49.0, 58.27, 61.74, 98.0] {
            assert_eq!(stereo(&mixed(&music(9.0), &sine(9.0, note, -20.0))).row::<Channels>().findings, [], "{note}");
        }
    }

    #[test]
    fn hiss_is_told_from_room_tone_and_a_music_bed() {
        let hiss = |amplitude: f32| {
            let mut noise = noise();
            mixed(&speech(8.0), &signal(8.0, |_| amplitude * noise()))
        };
        assert_only(stereo(&hiss(0.01)), "Steady noise");
        let bed = mixed(&speech(8.0), &changed(music(8.0), 0.0, 8.0, |sample| sample * 0.15));
        for samples in [hiss(0.001), bed] {
            assert_eq!(stereo(&samples).row::<Channels>().findings, []);
        }
    }

    #[test]
    fn a_loop_that_is_locked_to_its_tempo_is_no_hum() {
        // At 120 beats a minute it has a line at every 2 Hz.
        let note = |t: f32| wave(50.7, t) * (1.6 * wave(1.0, t) - 0.6).clamp(0.0, 0.5);
        let bass = signal(13.0, |t| 0.6 * note(t % 0.5));
        assert_eq!(stereo(&bass).row::<Channels>().findings, []);
    }

    #[test]
    fn hum_is_found_under_a_held_bass_note() {
        assert_only(stereo(&mixed(&sine(9.0, 61.74, -10.0), &sine(9.0, 50.0, -30.0))), "hum at 50 Hz");
    }

    #[test]
    fn hum_is_found_when_deep_sound_covers_a_third_of_it() {
        let (mut noise, mut deep) = (noise(), 0.0);
        let rumble = signal(6.2, |t| {
            deep += 0.005 * (noise() - deep);
            if t > 3.9 { 6.0 * deep } else { 0.0 }
        });
        let programme = mixed(&rumble, &sine(6.2, 900.0, -20.0));
        assert_only(stereo(&mixed(&programme, &sine(6.2, 50.0, -48.0))), "hum at 50 Hz");
        assert_eq!(stereo(&programme).row::<Channels>().findings, []);
    }
}
