//! Words wherever they appear.

family! {
    legibility::Legibility,
    safe_area::SafeArea,
    placeholder::Placeholder,
    banned::Banned,
    watermark::Watermark,
}

mod shown;
mod sightings;
