//! Bindings for the voice stage.
