//! Hand-ins, publishing and marking, on the small lab that the authoring page starts from.

mod class;
mod marking;

use class::{HOSTILE, STARTER, diligent, file, file_for, lab};
use credence::lab::hand_in::HandIn;
use credence::lab::{Action, Bench, Lab, Verdict, Work, publish, rehearse};
use credence::project::store::{pack, unpack};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::rc::Rc;

fn read(file: &str) -> Result<HandIn, String> {
    HandIn::read(&mut file.as_bytes())
}

fn carried(file: &str) -> &str {
    file.split("name=\"credence-hand-in\" content=\"").nth(1).unwrap().split('"').next().unwrap()
}

#[test]
fn a_hand_in_shows_the_work_and_carries_it() {
    let mut work = diligent("Ada Lovelace");
    work.apply(Action::TakeWorked("extension".into(), "m * g / k".into()));
    work.answers.remove("stiffness");
    let html = file(&work, "2027-01-04T09:30:00.000Z");
    for shown in [
        "Ada Lovelace",
        "2027-01-04 09:30 UTC",
        "<dt>Questions unanswered</dt>\n<dd>2</dd>",
        "<dt>Questions with the worked answer</dt>\n<dd>1</dd>",
        "x ~ normal((m * g / k), dx)",
        "<img src=\"data:image/svg+xml;base64,",
        "<math",
        "m,dx,x\n0.1,0.01,",
        concat!("Credence ", env!("CARGO_PKG_VERSION")),
    ] {
        assert!(html.contains(shown), "{shown}");
    }
    assert!(!html.contains("roughly doubles"), "the model answer is for the marker");
    let restored = read(&html).unwrap();
    assert_eq!((&*restored.work, &*restored.lab_text), (&work, STARTER));
}

#[test]
fn a_hand_in_gives_away_nothing_behind_a_reveal() {
    let text = STARTER
        .replace("```number stiffness", "```reveal later\nafter: extension\n```\n\n```number stiffness");
    let (lab, mut work) = (Rc::new(Lab::parse(&text).unwrap()), Work::new("spring", ""));
    let html = file_for(&lab, &work, "");
    assert!(
        html.contains("No name was given")
            && html.contains("Not reached")
            && !html.contains("posterior mean")
    );
    work.apply(Action::Reveal("later".into()));
    assert!(file_for(&lab, &work, "").contains("posterior mean"));
}

#[test]
fn the_first_format_still_opens() {
    let HandIn { work, lab_text, stamp } = read(include_str!("../fixtures/hand-in-1.html")).unwrap();
    assert_eq!((&*work.student, &*stamp.when()), ("Ada Lovelace", "2027-01-04 09:49 UTC"));
    let bench = Bench::new(Rc::new(Lab::parse(&lab_text).unwrap()), work.clone());
    assert_eq!(["extension", "stiffness"].map(|name| bench.judge(name)), [Verdict::Right, Verdict::Right]);
    let outcome = class::judged(&bench.lab, &work, "stiffness");
    assert_eq!(outcome, credence::lab::marking::Outcome::Right, "her data are simulated as they were");
}

#[test]
fn files_that_are_no_hand_ins_are_told_apart() {
    let html = file(&diligent("Ada"), "");
    let code = carried(&html);
    let refusal = |file: &str| read(file).err().unwrap();
    assert!(refusal("").contains("not a Credence hand-in"));
    assert!(refusal(&html.replace("credence-hand-in", "other")).contains("not a Credence hand-in"));
    assert!(HandIn::read(&mut std::io::repeat(b'"')).is_err(), "an endless file is not read to its end");
    assert!(refusal(&html.replace(code, &code[..code.len() - 8])).contains("damaged"));
    let text = String::from_utf8(unpack(code, 1 << 20).unwrap()).unwrap();
    let later = pack(text.replacen("\"format\":1", "\"format\":2", 1).as_bytes());
    assert!(refusal(&html.replace(code, &later)).contains("newer Credence"));
    assert!(
        read(&html[..html.find("<title>").unwrap()]).is_ok(),
        "the work comes before what may be cut off"
    );
}

#[test]
fn mangled_work_is_refused_or_marked() {
    let fixture = crate::support::lab(crate::support::FIXTURE);
    for (lab, work) in
        [(fixture, include_str!("../fixtures/work-1.json")), (lab(), &diligent("Ada").to_json())]
    {
        let opens = |&seed: &u64| {
            let work = crate::json::mangled(serde_json::from_str(work).unwrap(), seed).to_string();
            println!("{work}");
            crate::exercise::hand_in(crate::exercise::carrying(&work).as_bytes(), &lab)
        };
        assert!((20..60).contains(&(0..60).filter(opens).count()));
    }
}

#[test]
fn stripping_removes_the_answers_and_changes_no_data() {
    let full = lab();
    assert_eq!(rehearse(&full), []);
    let names = ["extension", "stiffness", "why"].map(String::from);
    let text = publish::stripped(&full, &names);
    for secret in ["m * g / k", "stiffer", "fit.k.mean", "2%", "doubles"] {
        assert!(STARTER.contains(secret) && !text.contains(secret), "{secret}");
    }
    let bare = Rc::new(Lab::parse(&publish::from_code(&publish::to_code(&text)).unwrap()).unwrap());
    assert!(rehearse(&bare).is_empty() && !bare.blocks.iter().any(publish::has_secrets));
    let work = Rc::new(diligent("Ada"));
    let [before, after] = [&full, &bare].map(|lab| Bench::new(lab.clone(), work.clone()));
    assert_eq!(
        (before.dataset("hang"), before.model("hooke")),
        (after.dataset("hang"), after.model("hooke"))
    );
    assert_eq!(after.judge("extension"), Verdict::ForInstructor);
    assert_eq!(publish::stripped(&full, &[]), STARTER);
    assert_eq!(publish::users(&full, "extension"), ["hooke"]);
    assert!(
        publish::users(&full, "stiffness").is_empty()
            && publish::leaks(&full, "extension", &names).is_empty()
    );

    let wordy = STARTER.replace("points: 2\n", "points: 2\nhint: Start from\n  m*g/k\n\n  and go on.\n");
    let wordy = Lab::parse(&wordy).unwrap();
    assert_eq!(publish::leaks(&wordy, "extension", &names[..1]).len(), 1);
    assert_eq!(publish::stripped(&wordy, &names), text, "a hint goes, with all of its lines");
}

#[test]
fn a_copy_has_its_own_id_and_only_labs_pass_for_labs() {
    assert_eq!(Lab::parse(&publish::copy_of(STARTER, "a1")).unwrap().id, "spring-a1");
    let windows = format!("\u{feff}{}", STARTER.replace('\n', "\r\n"));
    assert_eq!(
        Lab::parse(&publish::from_file(windows.as_bytes()).unwrap().unwrap()).unwrap().source,
        STARTER
    );
    assert!(publish::from_file(b"---\nsample: 3\n---\nformat: 1\nx,y\n1,2").is_none());
    assert!(publish::from_file(STARTER.repeat(1000).as_bytes()).unwrap().is_err());
    assert!(publish::from_code(&publish::to_code(STARTER)[..200]).unwrap_err().contains("cut short"));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn whatever_is_typed_stays_text_and_comes_back(pieces in prop::collection::vec(prop::sample::select(&HOSTILE[..]), 1..5)) {
        let text = pieces.concat();
        let mut work = Work::new("spring", &text);
        for name in ["extension", "stiffness", "why"] {
            work.apply(Action::Write(name.into(), text.clone()));
            work.apply(Action::Draft(name.into(), text.repeat(2)));
        }
        let html = file(&work, &text);
        prop_assert_eq!(&*read(&html).unwrap().work, &work);
        let body = html.split_once("<body>").unwrap().1;
        for tag in body.split('<').skip(1).map(|rest| rest.split('>').next().unwrap()) {
            let outside_values: String = tag.split('"').step_by(2).collect();
            prop_assert!(!["script", "meta", "svg", "iframe"].iter().any(|name| tag.starts_with(name)), "{}", tag);
            prop_assert!(!outside_values.contains(" on") && !tag.contains("=\"javascript:"), "{}", tag);
            prop_assert!(!outside_values.contains("src") || tag.starts_with("img src=\"data:image/"), "{}", tag);
        }
    }
}
