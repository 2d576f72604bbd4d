//! A text file's bytes as lines.

use encoding_rs::Encoding;

pub struct Decoded {
    /// With `\n` between lines.
    pub text: String,
    /// The one that a byte-order mark names, or else the one expected.
    pub encoding: &'static Encoding,
    /// The first line that is not valid in the encoding.
    pub invalid_line: Option<u32>,
}

pub fn decode(bytes: &[u8], expected: &'static Encoding) -> Decoded {
    let (text, encoding, malformed) = expected.decode(bytes);
    let text = with_plain_line_ends(&text);
    let invalid_line = if malformed { first_garbled_line(&text) } else { None };
    Decoded { text, encoding, invalid_line }
}

pub fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

pub fn first_garbled_line(text: &str) -> Option<u32> {
    numbered(text).find(|(_, line)| line.contains(char::REPLACEMENT_CHARACTER)).map(|(number, _)| number)
}

/// Lines, counted from 1.
pub fn numbered(text: &str) -> impl Iterator<Item = (u32, &str)> {
    (1..).zip(text.split('\n'))
}
