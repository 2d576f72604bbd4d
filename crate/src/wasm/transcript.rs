//! Bindings for the transcript stage.
