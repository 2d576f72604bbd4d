//! GPS coordinates in an image's metadata.

use exif::{In, Tag, Value};

/// A camera with no fix, and a phone that hides the place, write the tags with 0/0 in them.
pub fn in_exif(exif: Option<&[u8]>) -> bool {
    let Some(exif) = exif else { return false };
    let read = exif::Reader::new().continue_on_error(true).read_raw(exif.to_vec());
    let Ok(fields) = read.or_else(|error| error.distill_partial_result(drop)) else { return false };
    [Tag::GPSLatitude, Tag::GPSLongitude].into_iter().filter_map(|tag| fields.get_field(tag, In::PRIMARY)).any(
        |field| match &field.value {
            Value::Rational(parts) => parts.iter().any(|part| part.denom != 0),
            Value::SRational(parts) => parts.iter().any(|part| part.denom != 0),
            _ => false,
        },
    )
}

/// XMP is plain text in every image format, so that it can be found without knowing the format (XMP part 3).
pub fn in_xmp(file: &[u8]) -> bool {
    const PROPERTY: &[u8] = b":GPSLatitude";
    let has_value = |after: &[u8]| after.iter().find(|byte| !b"=\"'>+-".contains(byte)).is_some_and(u8::is_ascii_digit);
    file.windows(PROPERTY.len() + 4).any(|text| text[0] == b':' && text.strip_prefix(PROPERTY).is_some_and(has_value))
}
