//! All that is done with a lab's file or a hand-in, short of a fit. None of it can panic.

use credence::lab::hand_in::HandIn;
use credence::lab::marking::{Gradebook, Pile, Row, judge};
use credence::lab::{Bench, Content, Item, Lab, Mistake, Work, publish, rehearse};
use credence::project::store::pack;
use futures::FutureExt;
use std::rc::Rc;

pub fn lab(text: &str) {
    let _ = Lab::cover(text);
    publish::from_file(text.as_bytes());
    if !publish::is_light(text) {
        return;
    }
    let mistakes = Lab::parse(text).map_or_else(|mistakes| mistakes, |lab| open(&Rc::new(lab)));
    let n_lines = text.split(['\n', '\r']).count();
    assert!(mistakes.iter().all(|mistake| (1..=n_lines).contains(&mistake.line)), "{mistakes:?}");
}

fn open(lab: &Rc<Lab>) -> Vec<Mistake> {
    for item in lab.steps.iter().flat_map(|step| &step.items) {
        if let Item::Prose(prose) = item {
            prose.to_html();
        }
    }
    publish::stripped(lab, &Vec::from_iter(lab.questions().map(|(block, _)| block.name.clone())));
    let work = Rc::new(Work::worked(lab, "Ada"));
    written(lab, &HandIn { work, lab_text: String::new(), stamp: Default::default() });
    rehearse(lab)
}

/// Restores and marks it as a hand-in for this lab. Gives whether it opened.
pub fn hand_in(mut file: &[u8], lab: &Rc<Lab>) -> bool {
    let Ok(hand_in) = HandIn::read(&mut file) else { return false };
    written(lab, &hand_in);
    let bench = Bench::new(lab.clone(), hand_in.work.clone());
    for block in &lab.blocks {
        match &block.content {
            Content::Question(_) => {
                judge(&bench, &block.name, &|_| async { Err(String::new()) }.boxed_local()).now_or_never();
            }
            Content::Widget(widget)
                if widget.specs(&block.name, &bench).is_ok_and(|specs| specs.is_empty()) =>
            {
                let _ = widget.numbers(&block.name, &bench, &[]);
            }
            _ => {}
        }
    }
    let (mut pile, id) = (Pile::default(), hand_in.work.lab.clone());
    pile.add(hand_in.work.student.clone(), Ok(hand_in));
    let marks = Vec::from_iter(lab.questions().map(|_| (None, String::new())));
    let rows = pile.sorted(&id).0.into_iter().map(|script| Row { script, marks: marks.clone() }).collect();
    Gradebook { lab, rows }.detailed();
    true
}

/// What is written can be read again.
fn written(lab: &Rc<Lab>, hand_in: &HandIn) {
    let bench = Bench::new(lab.clone(), hand_in.work.clone());
    let file: String = hand_in.parts(&bench, &|_| Vec::new()).unwrap().collect();
    assert_eq!(HandIn::read(&mut file.as_bytes()).unwrap().work.to_json(), hand_in.work.to_json());
}

/// A hand-in around any text, in place of the work's JSON.
pub fn carrying(work: &str) -> String {
    let carried = format!("{{\"format\":1,\"engine\":\"\"}}\n{work}");
    format!("<meta name=\"credence-hand-in\" content=\"{}\">", pack(carried.as_bytes()))
}
