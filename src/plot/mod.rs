//! Each figure once, over any plotters backend.
