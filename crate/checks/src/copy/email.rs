use std::collections::HashSet;

use unicode_segmentation::UnicodeSegmentation;
use vera_read::copy::{BlockRole, CopyText, UnfilledBlock};
use vera_read::format::Format;

use super::creative;
use super::purpose::Purpose;
use crate::check::prelude::*;

/// Checks an email's subject, preheader, required blocks, alt text, links, size and GIFs.
///
/// It reads `.eml` files, and HTML under the `email` profile or with an email's marks, where the title stands for the
/// subject. A block of the plan's `email_blocks` that is missing or empty fails. The result is uncertain until each GIF
/// that the email shows has been given and examined.
///
/// Example: "Line 12 shows the GIF “hero.gif”, which was not given, so it was not examined."
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Email {
    /// Characters of the subject that an inbox shows.
    pub max_subject_chars: usize,
    /// Whether the HTML must open with hidden text for the inbox's preview.
    pub needs_preheader: bool,
    /// Bytes of HTML, past which Gmail clips the message.
    pub max_html_bytes: u64,
    /// Bytes of each GIF.
    pub max_gif_bytes: u64,
}

impl Default for Email {
    fn default() -> Self {
        Self { max_subject_chars: 70, needs_preheader: true, max_html_bytes: 102_000, max_gif_bytes: 1_000_000 }
    }
}

impl Check for Email {
    const ID: &str = "copy.email";
    const TITLE: &str = "Parts of the email";
    const DOMAIN: Domain = Domain::Standards;
    const TRACK: Option<Track> = None;

    fn applies(cx: &Context) -> bool {
        Purpose::of(cx) == Some(Purpose::Email) || creative::lacks_its_copy(cx, Purpose::Email)
    }

    fn judge(&self, cx: &Context) -> Result<Outcome, Skip> {
        if cx.kind() != Kind::Copy {
            return Err(Skip::not_run(
                "The GIF's email was not given. Give both together, the email as .eml or .html.",
            ));
        }
        let copy = cx.read(&cx.asset.readings.copy)?;
        let html_bytes = copy.html.as_ref().map_or(0, String::len) as u64;
        let mut findings: Vec<Finding> =
            [self.subject(cx, copy), self.preheader(cx, copy), self.clipping(cx, html_bytes)]
                .into_iter()
                .flatten()
                .collect();
        findings
            .extend([missing_blocks(copy), missing_alt_text(copy), empty_links(copy), self.gifs(cx, copy)].concat());
        Ok(Outcome::new(findings)
            .measured("html_bytes", html_bytes)
            .measured("links", copy.links.len())
            .measured("images", copy.images.len()))
    }
}

impl Email {
    fn subject(&self, cx: &Context, copy: &CopyText) -> Option<Finding> {
        let is_message = cx.asset.format() == Some(Format::Eml);
        let Some(subject) = copy.blocks_of(if is_message { BlockRole::Subject } else { BlockRole::Title }).next()
        else {
            let message = if is_message {
                "The email has no subject."
            } else {
                "The email has no <title> to stand for its subject."
            };
            return Some(Finding::new("no_subject", Severity::Warn, message, "Write a subject."));
        };
        let (length, limit) = (subject.text.graphemes(true).count(), self.max_subject_chars);
        let message =
            format!("The subject, {}, has {length} characters; {limit} is the limit.", phrase::quoted(&subject.text));
        let finding = Finding::new(
            "long_subject",
            cx.severity::<Self>("max_subject_chars"),
            message,
            "Shorten it, or inboxes will cut it off.",
        );
        let finding = finding.on_line(subject.line()).quoting(&subject.text);
        (length > limit).then(|| finding.against(phrase::count(length, "character"), phrase::count(limit, "character")))
    }

    fn preheader(&self, cx: &Context, copy: &CopyText) -> Option<Finding> {
        let first = copy
            .blocks
            .iter()
            .find(|block| matches!(block.role, BlockRole::Hidden | BlockRole::Body | BlockRole::Heading(_)));
        if !self.needs_preheader || copy.html.is_none() || first.is_some_and(|block| block.role == BlockRole::Hidden) {
            return None;
        }
        let preview = first.map_or("nothing".to_owned(), |block| phrase::quoted(&block.text));
        let message = format!("The email has no preheader, so inboxes will preview {preview}.");
        let fix = "Open the body with a hidden line that sums the email up.";
        Some(Finding {
            line: first.map(|block| block.line()),
            ..Finding::new("no_preheader", cx.severity::<Self>("needs_preheader"), message, fix)
        })
    }

    fn clipping(&self, cx: &Context, html_bytes: u64) -> Option<Finding> {
        let (size, limit) = (phrase::bytes(html_bytes), phrase::bytes(self.max_html_bytes));
        let message = format!("The HTML is {size}; Gmail clips a message past {limit}, and hides its end.");
        let finding = Finding::new(
            "clipped",
            cx.severity::<Self>("max_html_bytes"),
            message,
            "Remove unused styles, comments and inline pictures, or shorten it.",
        );
        (html_bytes > self.max_html_bytes).then(|| finding.against(size, limit))
    }

    fn gifs(&self, cx: &Context, copy: &CopyText) -> Vec<Finding> {
        let shown = creative::gifs_shown(cx, copy);
        let missing =
            shown.iter().filter(|gif| gif.file.is_none()).map(|gif| creative::not_given(gif, Severity::Uncertain));
        let mut findings: Vec<Finding> = missing.collect();
        let given = match shown.is_empty() {
            true => creative::accompanying(cx)
                .into_iter()
                .filter(|file| file.asset.format() == Some(Format::Gif))
                .map(|file| (file, None))
                .collect(),
            false => shown.into_iter().filter_map(|gif| Some((gif.file?, gif.line))).collect::<Vec<_>>(),
        };
        for (file, line) in given {
            let faults = [creative::not_examined(&file), self.heavy(cx, &file), opens_blank(&file)];
            findings.extend(faults.into_iter().flatten().map(|finding| Finding { line, ..finding }));
        }
        findings
    }

    fn heavy(&self, cx: &Context, gif: &Context) -> Option<Finding> {
        let (size, limit) = (phrase::bytes(gif.asset.bytes), phrase::bytes(self.max_gif_bytes));
        let message = format!("The GIF {} is {size}; {limit} is the limit.", gif.asset.name);
        let finding = Finding::new(
            "heavy_gif",
            cx.severity::<Self>("max_gif_bytes"),
            message,
            "Use fewer frames or colours, or a smaller picture.",
        );
        (gif.asset.bytes > self.max_gif_bytes).then(|| finding.about(&gif.asset.name).against(size, limit))
    }
}

fn opens_blank(gif: &Context) -> Option<Finding> {
    gif.asset.readings.image.done().filter(|image| image.is_animated() && image.opens_blank())?;
    let message = format!("The first frame of {} is blank, and older Outlook shows only that frame.", gif.asset.name);
    Some(
        Finding::new(
            "blank_first_frame",
            Severity::Warn,
            message,
            "Start the GIF on a frame that carries the message.",
        )
        .about(&gif.asset.name),
    )
}

fn missing_blocks(copy: &CopyText) -> Vec<Finding> {
    let findings = copy.unfilled.iter().map(|UnfilledBlock { selector, is_empty }| {
        let state = if *is_empty { "empty" } else { "missing" };
        let message = format!("The block {}, which the plan requires, is {state}.", phrase::quoted(selector));
        let fix = "Add the block with its content, or correct the plan's list of blocks.";
        Finding::new("missing_block", Severity::Fail, message, fix).about(selector)
    });
    findings.collect()
}

fn missing_alt_text(copy: &CopyText) -> Vec<Finding> {
    let findings = copy.images.iter().filter(|image| image.alt.is_none() && !image.is_speck).map(|image| {
        let message = format!("The picture {} on line {} has no alt text.", phrase::quoted(&image.address), image.line);
        let fix =
            "Describe it in alt=\"…\" for readers whose pictures are off, or write alt=\"\" if it only decorates.";
        Finding::new("no_alt_text", Severity::Warn, message, fix).on_line(image.line).quoting(&image.address)
    });
    findings.collect()
}

fn empty_links(copy: &CopyText) -> Vec<Finding> {
    let pictured: HashSet<usize> = copy.images.iter().filter_map(|image| image.link).collect();
    let findings = copy.links.iter().enumerate().filter_map(|(index, link)| {
        let (line, address) = (link.line, link.address.to_lowercase());
        let leads_nowhere = matches!(address.as_str(), "" | "#" | "http://" | "https://" | "mailto:" | "tel:")
            || address.starts_with("javascript:");
        let finding = if leads_nowhere {
            let name = if link.text.is_empty() {
                "A link".to_owned()
            } else {
                format!("The link {}", phrase::quoted(&link.text))
            };
            Finding::new(
                "link_without_address",
                Severity::Warn,
                format!("{name} on line {line} is empty: it leads nowhere."),
                "Give it its address.",
            )
            .quoting(&link.text)
        } else if link.text.is_empty() && !pictured.contains(&index) {
            let message = format!(
                "The link to {} on line {line} is empty: it has nothing to click.",
                phrase::quoted(&link.address)
            );
            Finding::new("link_without_content", Severity::Warn, message, "Give it words or a picture, or remove it.")
                .quoting(&link.address)
        } else {
            return None;
        };
        Some(finding.on_line(line))
    });
    findings.collect()
}

#[cfg(test)]
mod tests {
    use vera_model::report::RowResult;

    use super::*;
    use crate::testing::Fixture;
    use crate::testing::copy::*;

    fn email(body: &str) -> Fixture {
        let head = "<title>Spring rides</title><div style='DISPLAY: none !important'>Routes for April</div>\n";
        copy("mail.html", &format!("{head}{body}")).profile("email")
    }

    #[test]
    fn a_complete_email_passes() {
        let body = "<p id=hero><a href=https://example.com><img src=a.png alt=Ride></a><img src=t.gif width=1><a name=top></a>";
        assert_says(&email(body).requiring_blocks(&["#hero"]).row::<Email>(), &[]);
    }

    #[test]
    fn each_gap_is_named() {
        assert_says(
            &email("<img src=a.png>\n<a href='#'>Shop</a>\n<a href=/x> </a>").row::<Email>(),
            &[(2, "alt text"), (3, "“Shop”"), (4, "nothing to click")],
        );
        assert_says(
            &copy("a.eml", "Content-Type: text/html\n\n<p>View online").row::<Email>(),
            &[(0, "no subject"), (3, "preview “View online”")],
        );
        assert_says(&email(&"<p>Ride</p>".repeat(10_000)).row::<Email>(), &[(0, "Gmail clips")]);
        let row = email("<div id=hero> </div>").requiring_blocks(&["#hero", ".footer"]).row::<Email>();
        assert_says(&row, &[(0, "“#hero”, which the plan requires, is empty"), (0, "is missing")]);
        assert_eq!(row.result, RowResult::Fail);
    }

    #[test]
    fn the_email_and_its_gif_are_one_job() {
        let mail = || email("<img alt=Ride src='https://example.com/My%20Hero.GIF?v=2'>");
        assert_eq!(mail().row::<Email>().result, RowResult::Uncertain);
        assert_says(&mail().and("other.gif", gif(false)).row::<Email>(), &[(2, "“My Hero.GIF”, which was not given")]);
        assert_says(&mail().and("my hero.gif", gif(false)).row::<Email>(), &[]);
        assert_says(&mail().and("my hero.gif", |_| {}).row::<Email>(), &[(2, "not been examined")]);
        assert_says(
            &mail().and("my hero.gif", gif(true)).bytes(2_000_000).row::<Email>(),
            &[(2, "2 MB"), (2, "first frame")],
        );
        assert_eq!(Fixture::of("hero.gif", gif(false)).profile("email").row::<Email>().result, RowResult::NotRun);
    }

    #[test]
    fn html_is_an_email_only_by_its_profile_or_its_marks() {
        assert!(copy("a.html", "<p>Ride").try_row::<Email>().is_none());
        assert!(copy("a.html", "<p>Ride <a href=/u>Unsubscribe</a>").try_row::<Email>().is_some());
    }
}
