//! What a listener would notice, and what a loudness meter shows.

pub mod overview;

family! {
    loudness::Loudness,
    true_peak::TruePeak,
    range::Range,
    silence::Silence,
    clipping::Clipping,
    clicks::Clicks,
    channels::Channels,
    ducking::Ducking,
}
