//! Bindings for the vision stage.
