//! Bindings for the container stage.
