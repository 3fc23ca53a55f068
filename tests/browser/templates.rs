//! From a raw file to a result, with no typing.
