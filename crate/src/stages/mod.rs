//! Stages: the units of reading and measuring. The core says which an asset needs, and to what order; a worker runs
//! each (`www/src/engine/stages`) and hands back plain data.

mod reading;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

pub use self::reading::{Reading, Update, decode, encode};
use crate::Fault;
use crate::context::Context;
use crate::report::Description;
use crate::timeline::Timeline;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Tsify)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    /// Quick reading that decides what else is needed.
    Open,
    /// Every byte, frame and sample.
    Signal,
    /// Models that run on this computer.
    Deep,
    /// The vision judge, which is shown what the other checks flagged.
    Review,
}

impl Phase {
    pub const ALL: [Phase; 4] = [Phase::Open, Phase::Signal, Phase::Deep, Phase::Review];
}

pub trait Stage {
    /// All that shapes the stage's result besides the file. When it changes, the stage runs again.
    type Order: Serialize;
    /// Crosses between workers in postcard's format, so it has no skipped, flattened, tagged or untagged fields.
    type Output: Serialize + DeserializeOwned;

    /// Whether it starts beside the signal pass, though it is of a later phase and nothing there waits for it.
    const STARTS_EARLY: bool = false;

    fn phase(cx: &Context) -> Phase;

    /// `None` while the asset does not need the stage, or what the stage builds on is not there yet.
    fn order(cx: &Context) -> Option<Self::Order>;

    /// Adds to the asset's facts and coverage. Later stages overwrite earlier ones.
    fn describe(_output: &Self::Output, _description: &mut Description) {}

    fn draw(_output: &Self::Output, _timeline: &mut Timeline) {}
}

macro_rules! stages {
    ($($name:ident: $module:ident::$stage:ident,)*) => {
        $(pub mod $module;)*

        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
        #[serde(rename_all = "snake_case")]
        pub enum StageName { $($name,)* }

        impl StageName {
            pub const ALL: &[StageName] = &[$(Self::$name,)*];

            pub fn phase(self, cx: &Context) -> Phase {
                match self { $(Self::$name => $module::$stage::phase(cx),)* }
            }

            pub fn starts_early(self) -> bool {
                match self { $(Self::$name => $module::$stage::STARTS_EARLY,)* }
            }

            pub fn order(self, cx: &Context) -> Option<Value> {
                match self { $(Self::$name => $module::$stage::order(cx).map(|order| serde_json::json!(order)),)* }
            }
        }

        /// What each stage has given for one asset.
        #[derive(Default)]
        pub struct Readings { $(pub $module: Reading<<$module::$stage as Stage>::Output>,)* }

        impl Readings {
            pub fn update(&mut self, stage: StageName, update: Update) {
                match stage { $(StageName::$name => self.$module = update.into(),)* }
            }

            pub fn faults(&self) -> Vec<(StageName, &Fault)> {
                [$(self.$module.fault().map(|fault| (StageName::$name, fault)),)*].into_iter().flatten().collect()
            }

            pub fn describe(&self, description: &mut Description) {
                $(self.$module.data().into_iter().for_each(|data| $module::$stage::describe(data, description));)*
            }

            pub fn draw(&self, timeline: &mut Timeline) {
                $(self.$module.data().into_iter().for_each(|data| $module::$stage::draw(data, timeline));)*
            }
        }
    };
}

stages! {
    Container: container::ContainerStage,
    Picture: picture::PictureStage,
    Sound: sound::SoundStage,
    Digest: digest::DigestStage,
    Tracks: tracks::TracksStage,
    Image: image::ImageStage,
    Captions: captions::CaptionsStage,
    Copy: copy::CopyStage,
    Document: document::DocumentStage,
    Published: published::PublishedStage,
    Fetches: fetches::FetchesStage,
    Voice: voice::VoiceStage,
    Transcript: transcript::TranscriptStage,
    ScreenText: screen_text::ScreenTextStage,
    Vision: vision::VisionStage,
}
