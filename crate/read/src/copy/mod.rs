//! Plain text, Markdown, HTML, email, text messages and Word documents.

mod addresses;
mod attributes;
mod docx;
mod email;
mod encoded_words;
mod html;
mod markdown;
mod outline;
mod plain;
mod required;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde::{Deserialize, Serialize};
use vera_model::characters::is_invisible;
use vera_model::{Fault, phrase};

pub use self::addresses::{addresses_in, unescaped};
pub use self::required::{UnfilledBlock, unfilled_blocks};
use crate::format::Format;
use crate::text::decode;

/// The largest file that is read. An email's attachments and a page's inline pictures count.
pub const MAX_BYTES: u64 = 30_000_000;
/// The most text, without markup, that is judged.
const MAX_TEXT_BYTES: usize = 4_000_000;

/// A piece of copy, parsed. Lines count from 1 in `source`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct CopyText {
    /// The file as text, with `\n` between lines. For an email, its subject and then its decoded parts.
    /// For a Word document, its paragraphs.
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
    /// Of the blocks that the plan requires.
    pub unfilled: Vec<UnfilledBlock>,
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
}

impl CopyText {
    /// All the words, a block a line.
    pub fn text(&self) -> String {
        self.blocks.iter().map(|block| block.text.as_str()).collect::<Vec<_>>().join("\n")
    }

    pub fn blocks_of(&self, role: BlockRole) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.role == role)
    }
}

pub fn read(bytes: &[u8], format: Format) -> Result<CopyText, Fault> {
    let mut copy = match format {
        Format::Eml => email::read(bytes)?,
        Format::Docx => docx::read(bytes)?,
        _ => read_text(bytes, format)?,
    };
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
        let cause = "it is corrupt, it is not text, or it is UTF-16 without a byte-order mark";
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
        _ => plain::add(&decoded.text, 0, BlockRole::Body, &mut copy)?,
    }
    Ok(CopyText { source: decoded.text, ..copy })
}

fn add_html(markup: &str, lines_before: u32, copy: &mut CopyText) -> Result<(), Fault> {
    let page = html::parse((lines_before + 1..).zip(markup.split_inclusive('\n')))?;
    outline::add(&page, BlockRole::Body, copy);
    copy.html.get_or_insert_default().push_str(markup);
    Ok(())
}
