//! The project value, and running it.
