//! Plain text, Markdown, HTML, email and text messages.

mod email;
mod html;
mod markdown;
mod outline;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::read::format::Format;
use crate::text::decode::{decode, numbered};
use crate::text::words::is_invisible;
use crate::{Fault, phrase};

/// The largest file that is read. An email's attachments and a page's inline pictures count.
pub const MAX_BYTES: u64 = 30_000_000;
/// The most text, without markup, that is judged.
const MAX_TEXT_BYTES: usize = 4_000_000;

/// A piece of copy, parsed. Lines count from 1 in `source`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CopyText {
    /// The file as text, with `\n` between lines. For an email, its subject and then its decoded parts.
    pub source: String,
    /// What a browser would show: the file itself, an email's HTML part, or rendered Markdown. It is not sanitised.
    pub html: Option<String>,
    /// All the words, in reading order.
    pub blocks: Vec<Block>,
    pub links: Vec<Link>,
    pub canonical: Option<Link>,
    pub images: Vec<ImageUse>,
    pub json_ld: Vec<JsonLd>,
    /// The line that tells search engines to leave the page out.
    pub noindex_line: Option<u32>,
    /// As the page declares it.
    pub language: Option<String>,
    /// The GIFs that an email carries inside it.
    pub gifs: Vec<Attachment>,
}

/// Words that are read together, such as a paragraph or a table's cell.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub role: BlockRole,
    /// Without markup.
    pub text: String,
    /// The byte offset in `text` at which each line of the source starts, and that line. The first offset is 0.
    pub lines: Vec<(usize, u32)>,
    /// The parts of `text` that are set as program code.
    pub code: Vec<Range<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlockRole {
    Subject,
    Title,
    Description,
    /// With its level, from 1 to 6.
    Heading(u8),
    Body,
    /// Text that is styled out of sight, as an email's preheader is.
    Hidden,
    /// Alt text, a tooltip, or what a shared link's card says.
    Label,
    /// The plain-text twin of an email's HTML.
    Alternative,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// As written: it may be empty, relative, or of any scheme.
    pub address: String,
    pub text: String,
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ImageUse {
    pub address: String,
    /// Empty for a picture that only decorates.
    pub alt: Option<String>,
    pub line: u32,
    /// A spacer or a tracking pixel.
    pub is_speck: bool,
    /// The index of the link that it is in.
    pub link: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct JsonLd {
    pub text: String,
    pub line: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub name: Option<String>,
    pub content_id: Option<String>,
    pub sha256: String,
}

/// A heading, with what stands under it up to the next heading of its level or above.
#[derive(Debug, Clone, Copy)]
pub struct Section<'a> {
    pub heading: &'a Block,
    pub blocks: &'a [Block],
}

impl Block {
    pub fn line(&self) -> u32 {
        self.line_at(0)
    }

    pub fn line_at(&self, offset: usize) -> u32 {
        self.lines[..self.lines.partition_point(|(start, _)| *start <= offset)].last().map_or(1, |(_, line)| *line)
    }

    /// The text with its code blanked out, so that offsets hold.
    pub fn prose(&self) -> String {
        let mut prose = self.text.clone();
        self.code.iter().for_each(|code| prose.replace_range(code.clone(), &" ".repeat(code.len())));
        prose
    }

    fn new(role: BlockRole) -> Self {
        Self { role, text: String::new(), lines: Vec::new(), code: Vec::new() }
    }

    fn of(role: BlockRole, text: &str, line: u32) -> Option<Self> {
        let mut block = Self::new(role);
        block.push(&text.replace('\n', " "), line);
        block.finish()
    }

    /// Adds words from one line of the source. A run of spaces counts as one.
    fn push(&mut self, words: &str, line: u32) {
        for c in words.chars() {
            if !c.is_ascii_whitespace() {
                if self.lines.last().is_none_or(|(_, last)| *last != line) {
                    self.lines.push((self.text.len(), line));
                }
                self.text.push(c);
            } else if self.text.ends_with(|last: char| !last.is_ascii_whitespace()) {
                self.text.push(if c == '\n' { c } else { ' ' });
            }
        }
    }

    /// The block, unless it has nothing to read. Preheaders are padded with invisible characters.
    fn finish(mut self) -> Option<Self> {
        let length = self.text.trim_end_matches(|c: char| c.is_whitespace() || is_invisible(c)).len();
        self.text.truncate(length);
        self.lines.retain(|(offset, _)| *offset < length);
        self.code.iter_mut().for_each(|code| *code = code.start.min(length)..code.end.min(length));
        (length > 0).then_some(self)
    }

    fn heading_level(&self) -> Option<u8> {
        if let BlockRole::Heading(level) = self.role { Some(level) } else { None }
    }
}

impl Section<'_> {
    /// The section's words, without its subheadings.
    pub fn text(&self) -> String {
        joined(self.blocks.iter().filter(|block| block.role == BlockRole::Body))
    }
}

impl CopyText {
    /// All the words, a block a line.
    pub fn text(&self) -> String {
        joined(self.blocks.iter())
    }

    pub fn blocks_of(&self, role: BlockRole) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.role == role)
    }

    pub fn sections(&self) -> impl Iterator<Item = Section<'_>> {
        self.blocks.iter().enumerate().filter_map(|(index, heading)| {
            let (level, rest) = (heading.heading_level()?, &self.blocks[index + 1..]);
            let end = rest.iter().position(|block| block.heading_level().is_some_and(|next| next <= level));
            Some(Section { heading, blocks: &rest[..end.unwrap_or(rest.len())] })
        })
    }
}

fn joined<'a>(blocks: impl Iterator<Item = &'a Block>) -> String {
    blocks.map(|block| block.text.as_str()).collect::<Vec<_>>().join("\n")
}

pub fn read(bytes: &[u8], format: Format) -> Result<CopyText, Fault> {
    let mut copy = if format == Format::Eml { email::read(bytes)? } else { read_text(bytes, format)? };
    if copy.blocks.is_empty() && copy.images.is_empty() {
        return Err(Fault::malformed("The file holds no words. Save it again with its copy."));
    }
    if copy.blocks.iter().map(|block| block.text.len()).sum::<usize>() > MAX_TEXT_BYTES {
        let most = phrase::bytes(MAX_TEXT_BYTES as u64);
        return Err(Fault::over_limit(format!("The file holds over {most} of words. Split it up.")));
    }
    copy.links.iter_mut().for_each(|link| link.text = link.text.split_whitespace().collect::<Vec<_>>().join(" "));
    Ok(copy)
}

fn read_text(bytes: &[u8], format: Format) -> Result<CopyText, Fault> {
    let declared = if format == Format::Html { html::declared_encoding(bytes) } else { None };
    let decoded = decode(bytes, declared.unwrap_or(encoding_rs::UTF_8));
    if decoded.text.contains('\0') {
        let cause = "it is not text, or it is UTF-16 without a byte-order mark";
        return Err(Fault::malformed(format!("The file holds NUL bytes: {cause}. Save it as UTF-8.")));
    }
    if let Some(line) = decoded.invalid_line {
        let encoding = decoded.encoding.name();
        return Err(Fault::malformed(format!("Line {line} is not valid {encoding}. Save the file as UTF-8.")));
    }
    let mut copy = CopyText::default();
    match format {
        Format::Html => add_html(&decoded.text, 0, &mut copy)?,
        Format::Markdown => markdown::add(&decoded.text, &mut copy)?,
        _ => add_plain(&decoded.text, 0, BlockRole::Body, &mut copy),
    }
    Ok(CopyText { source: decoded.text, ..copy })
}

fn add_html(markup: &str, lines_before: u32, copy: &mut CopyText) -> Result<(), Fault> {
    let page = html::parse((lines_before + 1..).zip(markup.split_inclusive('\n')))?;
    outline::add(&page, BlockRole::Body, copy);
    copy.html.get_or_insert_default().push_str(markup);
    Ok(())
}

/// Blank lines part the paragraphs, and anything that starts like a web address is a link.
fn add_plain(text: &str, lines_before: u32, role: BlockRole, copy: &mut CopyText) {
    let mut block = Block::new(role);
    for (line, words) in numbered(text).map(|(line, words)| (lines_before + line, words)) {
        if words.trim().is_empty() {
            copy.blocks.extend(std::mem::replace(&mut block, Block::new(role)).finish());
        }
        block.push(words.trim(), line);
        block.push("\n", line);
        for (_, address) in addresses_in(words) {
            copy.links.push(Link { address: address.to_owned(), text: address.to_owned(), line });
        }
    }
    copy.blocks.extend(block.finish());
}

/// The web addresses that are written out in the text, each with its offset.
pub fn addresses_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let starts = text.match_indices("http").map(|(offset, _)| (offset, &text[offset..]));
    let mut end = 0;
    starts.filter_map(move |(offset, rest)| {
        let is_address = offset >= end && (rest.starts_with("https://") || rest.starts_with("http://"));
        let word = is_address.then(|| rest.split_whitespace().next())??;
        end = offset + word.len();
        Some((offset, word.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']', '>', '"', '”'])))
    })
}

/// An address with its percent escapes read.
pub fn unescaped(address: &str) -> String {
    let mut parts = address.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.split_at_checked(2).and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest))) {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend([b'%'].into_iter().chain(part.bytes())),
        }
    }
    String::from_utf8(bytes).unwrap_or_else(|_| address.to_owned())
}
