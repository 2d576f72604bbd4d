//! Bindings for the picture stage.
