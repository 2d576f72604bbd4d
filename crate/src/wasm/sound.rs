//! Bindings for the sound stage.
