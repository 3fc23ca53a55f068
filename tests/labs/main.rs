//! The lab format, and the labs that are written in it.

mod teaching;
