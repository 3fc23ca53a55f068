//! The worker that reads workbooks. The page loads it only when it is given one.

fn main() {}
