//! A bound on work that is spread over many calls, such as all that opening a link asks for.
//!
//! Amounts are estimated nanoseconds. No clock is read, so the same work is refused on every machine. Whatever
//! a short text can make costly calls [`spend`] first, and gives up if that says no.

use std::cell::Cell;

thread_local! {
    static LEFT: Cell<f64> = const { Cell::new(f64::INFINITY) };
}

/// None if the work asks for more than `amount`, or than is left of an allowance around this one.
pub fn within<T>(amount: f64, work: impl FnOnce() -> T) -> Option<T> {
    let outer = LEFT.get();
    let granted = amount.min(outer);
    LEFT.set(granted);
    let result = work();
    let left = LEFT.get();
    LEFT.set(outer - (granted - left));
    (left >= 0.0).then_some(result)
}

/// Whether the work may go ahead. It always may outside [`within`], which discards what comes of a no.
pub fn spend(amount: f64) -> bool {
    LEFT.set(LEFT.get() - amount);
    LEFT.get() >= 0.0
}

/// The same, where a no is an error.
pub fn require(amount: f64) -> Result<(), String> {
    if spend(amount) { Ok(()) } else { Err("This asks for too much work.".to_owned()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inner_allowance_draws_on_the_outer_one_and_none_outlasts_its_work() {
        assert_eq!(within(10.0, || within(8.0, || spend(6.0))), Some(Some(true)));
        assert_eq!(within(10.0, || within(5.0, || spend(6.0))), Some(None));
        assert_eq!(within(10.0, || [(); 2].map(|()| within(8.0, || spend(6.0)))), None);
        assert!(spend(1e300));
    }
}
