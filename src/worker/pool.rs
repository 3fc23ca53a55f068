//! Workers that each do one whole piece of work at a time, such as reading a spectrum or fitting a region of it.

use super::peer::Peer;
use super::protocol::{self, Reply, Request};
use crate::data::spectrum::Spectrum;
use crate::project::spectrum::{Finding, Task};
use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedReceiver};
use serde_bytes::ByteBuf;
use std::cell::RefCell;

/// A piece of work takes an idle worker, or else starts one. Dropping its future ends that worker, so it stops at once.
#[derive(Default)]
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
            peer: Peer::spawn(&protocol::worker_url(), move |reply| _ = sender.unbounded_send(reply))?,
            replies,
        })
    }
}

impl Pool {
    /// With some workers loading already. One that cannot start is reported when it is needed.
    pub fn warm(n_workers: usize) -> Self {
        Self { idle: RefCell::new((0..n_workers).filter_map(|_| Hand::spawn().ok()).collect()) }
    }

    /// Every spectrum in the file.
    pub async fn read(&self, file_name: &str, bytes: &[u8]) -> Result<Vec<Spectrum>, String> {
        match self.ask(&Request::Read(file_name.to_owned(), ByteBuf::from(bytes))).await? {
            Reply::Read(spectra) => spectra,
            _ => unreachable!("a worker answers what it was asked"),
        }
    }

    pub async fn perform(&self, task: Task) -> Result<Finding, String> {
        match self.ask(&Request::Analyse(task)).await? {
            Reply::Analysed(finding) => Ok(finding),
            _ => unreachable!("a worker answers what it was asked"),
        }
    }

    async fn ask(&self, request: &Request) -> Result<Reply, String> {
        let idle = self.idle.borrow_mut().pop();
        let mut hand = idle.map_or_else(Hand::spawn, Ok)?;
        hand.peer.send(request);
        loop {
            match hand.replies.next().await.expect("the peer holds the sender") {
                Reply::Ready(_) => {}
                Reply::Broken(message) => return Err(message),
                reply => {
                    self.idle.borrow_mut().push(hand);
                    return Ok(reply);
                }
            }
        }
    }
}
