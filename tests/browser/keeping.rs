//! Saved work, undo and sharing.
