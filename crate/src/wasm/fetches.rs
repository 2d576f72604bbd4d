//! Bindings for the fetches stage.
