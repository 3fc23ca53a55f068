//! The file that a student hands in: a page for people to read, which carries the work for Credence to read.
//!
//! Restoring and marking use only what is carried, so editing the visible page changes neither.

mod page;

use super::Work;
use crate::plot::document::Document;
use crate::project::store::{ENGINE, Packing, file_stem, pack, unpack};
use serde::{Deserialize, Serialize};
use std::io::{BufRead, BufReader, Read};
use std::rc::Rc;

const FORMAT_VERSION: u32 = 1;
const CARRIED_AS: &str = "credence-hand-in";
/// What is carried starts within this many bytes, so the rest of any other file is never read.
const MAX_PREAMBLE: u64 = 64 << 10;
/// The most that a hand-in may carry, packed or not.
pub const MAX_CARRIED: usize = 64 << 20;

pub const NOT_ONE: &str = "This is not a Credence hand-in.";
const DAMAGED: &str = "This hand-in is damaged or cut short. Download it from the lab again.";

#[derive(Clone)]
pub struct HandIn {
    pub work: Rc<Work>,
    /// The lab as the student had it. It is good for reopening the work, and never for marking it.
    pub lab_text: String,
    pub stamp: Stamp,
}

/// Where and when it was made, by the student's computer.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    /// In UTC, as in `2027-01-04T09:30:00.000Z`, so later times sort later.
    pub time: String,
    /// The site's address. It and `name` are empty unless the lab came from the site's own folder.
    pub site: String,
    pub name: String,
}

/// The first line of what is carried. The second is the work, which has a version of its own.
#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    engine: String,
    #[serde(default)]
    lab: String,
    #[serde(default)]
    stamp: Stamp,
}

impl Stamp {
    pub fn when(&self) -> String {
        self.time.get(..16).map_or_default(|minute| minute.replace('T', " ") + " UTC")
    }
}

impl HandIn {
    pub fn file_name(&self) -> String {
        format!("{}.html", file_stem(&format!("{} {}", self.work.lab, self.work.student)))
    }

    /// Reads no further than the end of what is carried, which comes before the figures.
    pub fn read(file: &mut dyn Read) -> Result<Self, String> {
        let (mut file, opening) = (BufReader::new(file), Document::opening_of(CARRIED_AS));
        let mut read_to_quote = |bytes: &mut Vec<u8>, limit: u64| {
            (&mut file).take(limit).read_until(b'"', bytes).map_err(|_| DAMAGED)
        };
        let (mut preamble, mut code) = (Vec::new(), Vec::new());
        while !preamble.ends_with(opening.as_bytes()) {
            let room = MAX_PREAMBLE - preamble.len() as u64;
            if read_to_quote(&mut preamble, room)? == 0 {
                return Err(NOT_ONE.to_owned());
            }
        }
        read_to_quote(&mut code, MAX_CARRIED as u64)?;
        let carried = unpack(&String::from_utf8_lossy(&code), MAX_CARRIED).map_err(|fault| match fault {
            Packing::Damaged => DAMAGED.to_owned(),
            Packing::TooLarge => {
                format!("Unpacked, this hand-in passes the limit of {} MB.", MAX_CARRIED >> 20)
            }
        })?;
        let (header, work) =
            str::from_utf8(&carried).ok().and_then(|text| text.split_once('\n')).ok_or(DAMAGED)?;
        let Header { format, engine, lab, stamp } = serde_json::from_str(header).map_err(|_| DAMAGED)?;
        if format > FORMAT_VERSION {
            return Err(format!(
                "This hand-in was made by a newer Credence ({engine}). Reload the page to open it."
            ));
        }
        Ok(Self { work: Rc::new(Work::from_json(work)?), lab_text: lab, stamp })
    }

    fn carried(&self) -> Result<String, String> {
        let (engine, lab) = (ENGINE.to_owned(), self.lab_text.clone());
        let header = Header { format: FORMAT_VERSION, engine, lab, stamp: self.stamp.clone() };
        let text =
            serde_json::to_string(&header).expect("a header is plain data") + "\n" + &self.work.to_json();
        match text.len() {
            ..=MAX_CARRIED => Ok(pack(text.as_bytes())),
            _ => Err(format!(
                "Your own data files come to more than the {} MB that a hand-in holds. Load smaller ones.",
                MAX_CARRIED >> 20
            )),
        }
    }
}
