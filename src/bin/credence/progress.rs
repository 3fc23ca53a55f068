//! Progress on standard error. It is drawn only on a terminal, and is cleared when it is dropped.

use credence::infer::Progress;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::Duration;

const N_STEPS: u64 = 1000;

fn ticking(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    let bar = ProgressBar::new(N_STEPS).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}

/// For work whose length is not known beforehand.
pub fn spinner(what: &'static str) -> ProgressBar {
    ticking("{spinner} {elapsed:>3}  {wide_msg}").with_message(what)
}

/// None if nobody would see it.
pub fn bar() -> Option<Box<dyn Fn(Progress)>> {
    let bar =
        Some(ticking("{bar:30} {percent:>3}% {elapsed:>3}  {wide_msg}")).filter(|bar| !bar.is_hidden())?;
    Some(Box::new(move |Progress { stage, share }| {
        bar.set_position((share * N_STEPS as f64) as u64);
        if bar.message() != stage {
            bar.set_message(stage);
        }
    }))
}
