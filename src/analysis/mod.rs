//! What the draws say, and how far to trust it.
