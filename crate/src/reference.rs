//! The check reference and the JSON Schemas, generated from the code.
