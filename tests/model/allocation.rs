//! Evaluating allocates nothing, and compiling allocates in proportion to the rows.

use crate::support::*;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

thread_local! {
    /// Each test has its own thread, and so its own count.
    static N_BYTES: Cell<usize> = const { Cell::new(0) };
}

// SAFETY: Every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        N_BYTES.set(N_BYTES.get().wrapping_add(layout.size()));
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn bytes_allocated(work: impl FnOnce()) -> usize {
    let before = N_BYTES.get();
    work();
    N_BYTES.get() - before
}

#[test]
fn an_evaluation_allocates_nothing() {
    let text = "t ~ dirichlet([1, 2])\nz[tel] ~ normal(0, 1)\nmu = z[tel] + t[1] * exp(-x^2 * t[2])\n\
                y ~ normal(mu - sum(mu), dy) in [0, inf]\nloglike += count_between(y, z['a'], 3)";
    let mut target = target(text, &small_table());
    let (u, mut gradient) = ([0.1; 4], [0.0; 4]);
    let mut evaluate = || {
        target.density(&u);
        target.gradient(&u, &mut gradient);
        target.objective(&u);
        target.objective_gradient(&u, &mut gradient);
        target.quantities(&u);
    };
    assert!(bytes_allocated(&mut evaluate) > 0, "the first call builds the tapes");
    assert_eq!(bytes_allocated(&mut evaluate), 0);
}

#[test]
fn a_million_rows_are_copied_only_a_few_times() {
    const N_ROWS: usize = 1_000_000;
    let x: Vec<f64> = (0..N_ROWS).map(|row| (1 + row % 7) as f64).collect();
    let table = table(&[("x", &x), ("y", &x), ("dy", &x)]);
    for text in
        ["a ~ flat()\nb ~ flat()\ny ~ normal(a + b * (x - x[1]), dy)", "z[x] ~ flat()\ny ~ poisson(z[x])"]
    {
        let n_bytes = bytes_allocated(|| {
            target(text, &table).cost();
        });
        let n_copies = n_bytes / (8 * N_ROWS);
        assert!(n_copies <= 16, "{text} allocates {n_copies} columns in all");
    }
}
