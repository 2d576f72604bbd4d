//! Bindings for the published stage.
