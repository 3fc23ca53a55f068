//! Trying a model against the data by hand, before any fit.
