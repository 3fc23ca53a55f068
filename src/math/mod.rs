//! Vector kernels, special functions and small dense linear algebra. Knows nothing of models.
