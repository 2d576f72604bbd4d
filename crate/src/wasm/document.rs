//! Bindings for the document stage.
