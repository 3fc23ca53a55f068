//! Students, their hand-ins, and the zips that those come in.

use credence::lab::hand_in::{HandIn, Stamp};
use credence::lab::marking::{Outcome, judge};
use credence::lab::{Action, Bench, Content, Exhibit, Lab, Work};
use credence::project::{Report, Spec, threads};
use futures::FutureExt;
use std::io::{Cursor, Write};
use std::rc::Rc;

pub const STARTER: &str = include_str!("../../../src/ui/teach/starter.md");

pub const HOSTILE: [&str; 12] = [
    "<script>window.hacked = 1</script>",
    "\"><img src=x onerror=\"window.hacked = 1\">",
    "<meta name=\"credence-hand-in\" content=\"AAAA\">",
    "[here](javascript:window.hacked=1)",
    "![](missing.png)",
    "$\\text{<svg onload=window.hacked=1>}$",
    "=1+1",
    "-2+3",
    ";\"@SUM(A1)",
    "\t+1",
    "\r\n=1,`",
    "Points Possible",
];

pub fn lab() -> Rc<Lab> {
    Rc::new(Lab::parse(STARTER).unwrap())
}

fn fit(spec: Spec) -> Result<Report, String> {
    threads::fit(&spec, 1, true).map_err(|failure| failure.describe(&spec.text))
}

/// Answers every question rightly, by a fit of their own data.
pub fn diligent(name: &str) -> Work {
    let (lab, mut work) = (lab(), Work::new("spring", name));
    work.apply(Action::Submit("extension".into(), "g * m / k".into()));
    work.apply(Action::Write("why".into(), "It doubles, as $\\sigma_k \\propto \\sigma$.".into()));
    work.apply(Action::State("fit".into(), serde_json::json!({ "made": {} })));
    let Content::Widget(widget) = &lab.block("fit").unwrap().content else { panic!("`fit` is a widget") };
    let bench = Bench::new(lab.clone(), Rc::new(work.clone()));
    let reports =
        Vec::from_iter(widget.specs("fit", &bench).unwrap().into_iter().map(|spec| fit(spec).unwrap()));
    let numbers = widget.numbers("fit", &bench, &Vec::from_iter(&reports)).unwrap();
    work.apply(Action::Found("fit".into(), numbers.clone()));
    work.apply(Action::SubmitNumber("stiffness".into(), format!("{:.1}", numbers["k.mean"])));
    work
}

pub fn judged(lab: &Rc<Lab>, work: &Work, question: &str) -> Outcome {
    let bench = Bench::new(lab.clone(), Rc::new(work.clone()));
    judge(&bench, question, &|spec| async { fit(spec) }.boxed_local()).now_or_never().unwrap()
}

pub fn file(work: &Work, time: &str) -> String {
    file_for(&lab(), work, time)
}

pub fn file_for(lab: &Rc<Lab>, work: &Work, time: &str) -> String {
    let bench = Bench::new(lab.clone(), Rc::new(work.clone()));
    let stamp = Stamp { time: time.to_owned(), ..Stamp::default() };
    let svg = "<svg xmlns=\"http://www.w3.org/2000/svg\"/>".to_owned();
    let exhibits = |_: &str| vec![Exhibit::Figure { caption: work.student.clone(), svg: svg.clone() }];
    let hand_in = HandIn { work: bench.work.clone(), lab_text: lab.source.clone(), stamp };
    hand_in.parts(&bench, &exhibits).unwrap().collect()
}

pub fn zipped(files: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        let options = zip::write::SimpleFileOptions::default().compression_level(Some(1));
        zip.start_file(path, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
