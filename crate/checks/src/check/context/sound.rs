//! The programme that a check is hearing: the main one, unless it is being run on each.

use vera_job::programmes::{Programme, Programmes};
use vera_job::readings::Reading;
use vera_job::readings::sound::DecodedSound;
use vera_model::{Fault, FaultKind};
use vera_read::container::AudioTrack;

use super::Context;
use crate::check::Skip;

impl<'a> Context<'a> {
    /// `None` until they are known.
    pub fn programmes(&self) -> Option<&Programmes> {
        self.programmes.get_or_init(|| self.asset.programmes(&self.plan.programmes)).as_ref()
    }

    /// Whether there is more than one thing that "the sound" could mean.
    pub fn names_its_tracks(&self) -> bool {
        let tracks = self.asset.readings.container.done().map_or(0, |container| container.audio.len());
        tracks > 1 || self.programmes().is_some_and(|all| all.heard.len() + all.unused.len() > 1)
    }

    /// Does `work` with the programme at `index` in place of the main one.
    pub fn hearing<T>(&self, index: usize, work: impl FnOnce() -> T) -> T {
        let before = self.programme.replace(index);
        let result = work();
        self.programme.set(before);
        result
    }

    /// The programme's measurements, or the reason that there are none.
    pub fn sound(&self) -> Result<&'a DecodedSound, Skip> {
        let readings = &self.asset.readings;
        let Some(other) = self.programme.get().checked_sub(1) else { return self.read(&readings.sound) };
        if matches!(readings.other_sound, Reading::Waiting) {
            self.read_unfinished.set(true);
        }
        match self.read(&readings.other_sound)?.get(other) {
            Some(Ok(decoded)) => Ok(decoded),
            Some(Err(fault)) => Err(Skip::not_run(&fault.message)),
            None => Err(Skip::not_run("It has not been examined yet.")),
        }
    }

    /// Its place among those that are heard.
    pub fn programme_index(&self) -> usize {
        self.programme.get()
    }

    /// The first of the programme's tracks.
    pub fn sound_track(&self) -> Option<&'a AudioTrack> {
        let place = self.programme().map_or(0, |programme| programme.channels[0].track);
        self.asset.readings.container.done()?.audio.get(place)
    }

    /// Why no decoder takes the programme at `index`, which is not the main one.
    pub fn undecodable(&self, index: usize) -> Option<&'a Fault> {
        let fault = self.asset.readings.other_sound.done()?.get(index.checked_sub(1)?)?.as_ref().err()?;
        (fault.kind == FaultKind::NoDecoder).then_some(fault)
    }

    /// The programme's measurements, once it has been decoded to its end.
    pub fn whole_sound(&self) -> Option<&'a DecodedSound> {
        match self.programme.get().checked_sub(1) {
            None => self.asset.readings.sound.done(),
            Some(other) => self.asset.readings.other_sound.done()?.get(other)?.as_ref().ok(),
        }
    }

    /// Whether a stretch of the programme was lost to damage, and so never examined.
    pub fn has_lost_sound(&self) -> bool {
        let declared = self.asset.readings.container.done().zip(self.programme());
        declared.zip(self.whole_sound()).is_some_and(|((container, programme), sound)| {
            container.is_cut() || !sound.lost().is_empty() || sound.falls_short_of(programme.span(container))
        })
    }

    fn programme(&self) -> Option<&Programme> {
        self.programmes()?.heard.get(self.programme.get())
    }
}
