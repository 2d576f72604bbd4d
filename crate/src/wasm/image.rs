//! Bindings for the image stage.
