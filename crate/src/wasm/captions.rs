//! Bindings for the captions stage.
