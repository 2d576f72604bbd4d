//! The work before and after the text-reading models.
