//! Plain text, Markdown, HTML, email and text messages.
