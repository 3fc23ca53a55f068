//! Bringing in and editing tables.
