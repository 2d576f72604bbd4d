//! Speech: where it is, and its pitch, energy and timbre.
