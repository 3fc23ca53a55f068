//! The web worker that reads files.

fn main() {
    credence::worker::reading::serve();
}
