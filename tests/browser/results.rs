//! Figures, runs and exports.
