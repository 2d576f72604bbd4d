//! Bindings for the copy stage.
