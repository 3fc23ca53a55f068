//! A web worker, which leads fits or helps with them as it is asked.

fn main() {
    credence::worker::serve();
}
