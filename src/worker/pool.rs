//! Workers that each do one whole piece of work at a time, such as fitting a region of a spectrum.

use super::peer::Peer;
use super::protocol::{self, Reply, Request};
use crate::project::spectrum::{Finding, Task};
use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedReceiver};
use std::cell::RefCell;

/// A piece of work takes an idle worker, or else starts one. Dropping its future ends that worker, so it stops at once.
pub struct Pool {
    idle: RefCell<Vec<Hand>>,
}

struct Hand {
    peer: Peer,
    replies: UnboundedReceiver<Reply>,
}

impl Hand {
    fn spawn() -> Result<Self, String> {
        let (sender, replies) = mpsc::unbounded();
        Ok(Self {
            peer: Peer::spawn(&protocol::url_of("worker"), move |reply| _ = sender.unbounded_send(reply))?,
            replies,
        })
    }
}

impl Pool {
    /// With some workers loading already. One that cannot start is reported when it is needed.
    pub fn warm(n_workers: usize) -> Self {
        Self { idle: RefCell::new((0..n_workers).filter_map(|_| Hand::spawn().ok()).collect()) }
    }

    pub async fn perform(&self, task: Task) -> Result<Finding, String> {
        let idle = self.idle.borrow_mut().pop();
        let mut hand = idle.map_or_else(Hand::spawn, Ok)?;
        hand.peer.send(&Request::Analyse(task));
        loop {
            match hand.replies.next().await.expect("the peer holds the sender") {
                Reply::Broken(message) => return Err(message),
                Reply::Analysed(finding) => {
                    self.idle.borrow_mut().push(hand);
                    return Ok(finding);
                }
                _ => {}
            }
        }
    }
}
