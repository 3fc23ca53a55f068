//! Every screen under axe-core.
