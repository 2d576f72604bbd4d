//! Plain text, Markdown, HTML, email and text messages.

use serde::{Deserialize, Serialize};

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
}

/// Words that are read together, such as a paragraph or a table's cell.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub role: BlockRole,
    /// Without markup.
    pub text: String,
    /// The byte offset in `text` at which each line of the source starts, and that line. The first offset is 0.
    pub lines: Vec<(usize, u32)>,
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
    Code,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// As written: it may be empty, relative, or of any scheme.
    pub address: String,
    pub text: String,
    pub line: u32,
}

/// A heading, with what stands under it up to the next heading of its level or above.
#[derive(Debug, Clone, Copy)]
pub struct Section<'a> {
    pub heading: &'a Block,
    pub blocks: &'a [Block],
}

impl Block {
    pub fn line(&self) -> u32 {
        self.lines.first().map_or(1, |(_, line)| *line)
    }

    fn heading_level(&self) -> Option<u8> {
        if let BlockRole::Heading(level) = self.role { Some(level) } else { None }
    }
}

impl Section<'_> {
    /// The section's words, without its subheadings.
    pub fn text(&self) -> String {
        joined(self.blocks.iter().filter(|block| matches!(block.role, BlockRole::Body | BlockRole::Code)))
    }
}

impl CopyText {
    /// All the words, a block a line.
    pub fn text(&self) -> String {
        joined(self.blocks.iter())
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
