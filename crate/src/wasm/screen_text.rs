//! Bindings for the screen text stage.
