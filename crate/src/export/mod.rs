//! A report in the forms that people pass on.
