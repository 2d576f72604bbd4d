//! Bindings for the tracks stage.
