//! Images that stand for a video in a feed.

#[cfg(test)]
mod testing;

use crate::checks::picture::zones::is_reference;
use crate::context::Context;
use crate::job::names;
use crate::read::format::Format;

family! {
    spec::Spec,
    variants::Variants,
}

/// Whether the plan lists this file as a thumbnail, or it is an image that is named as one and is no zone's reference.
pub fn is_thumbnail(cx: &Context) -> bool {
    cx.plan.thumbnails.iter().any(|name| cx.is_named(name))
        || (cx.asset.is(Format::is_image) && is_named_as_thumbnail(&cx.asset.name) && !is_reference(cx))
}

fn is_named_as_thumbnail(name: &str) -> bool {
    let stem = names::comparable(names::stem(name));
    let has_word = |word: &str| stem.split(|letter: char| !letter.is_alphabetic()).any(|part| part == word);
    (stem.contains("thumbnail") || has_word("thumb")) && !has_word("logo")
}
