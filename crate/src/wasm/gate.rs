//! Bindings for the gate.
