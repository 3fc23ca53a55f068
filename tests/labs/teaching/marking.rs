//! From a zip of hand-ins to a gradebook.

use super::class::{HOSTILE, STARTER, diligent, file, judged, lab, zipped};
use credence::lab::hand_in::HandIn;
use credence::lab::marking::{Archive, Gradebook, Mark, Outcome, Pile, Platform, Row, Sender};
use credence::lab::{Action, Bench, Lab, Verdict, Work, publish};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::io::Cursor;
use std::rc::Rc;

fn pile(files: &[(String, String)]) -> Pile {
    let mut pile = Pile::default();
    Archive::open(Box::new(Cursor::new(zipped(files))))
        .unwrap()
        .for_each(|(path, read)| pile.add(path, read));
    pile
}

fn records(csv: &[u8], delimiter: u8) -> Vec<Vec<String>> {
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(csv);
    reader.into_records().map(|record| record.unwrap().iter().map(str::to_owned).collect()).collect()
}

#[test]
fn results_in_the_file_count_for_nothing() {
    let (lab, honest) = (lab(), diligent("Ada"));
    let outcomes = |lab, work| ["extension", "stiffness", "why"].map(|name| judged(lab, work, name));
    assert_eq!(outcomes(&lab, &honest), [Outcome::Right, Outcome::Right, Outcome::ToRead]);

    let mut forged = honest.clone();
    forged.apply(Action::Found("fit".into(), [("k.mean".to_owned(), 99.0)].into()));
    forged.apply(Action::SubmitNumber("stiffness".into(), "99".into()));
    assert_eq!(Bench::new(lab.clone(), Rc::new(forged.clone())).judge("stiffness"), Verdict::Right);
    assert_eq!(judged(&lab, &forged, "stiffness"), Outcome::Wrong);

    let copied = Work { student: "Grace".into(), ..honest.clone() };
    assert_eq!(judged(&lab, &copied, "stiffness"), Outcome::Wrong, "her spring is another");

    let mut playful = honest.clone();
    playful.apply(Action::Knob("sigma".into(), "0.05".into()));
    playful.apply(Action::TakeWorked("extension".into(), "m * g / k".into()));
    assert_eq!(outcomes(&lab, &playful), [Outcome::Worked, Outcome::Right, Outcome::ToRead]);

    let corrected =
        Rc::new(Lab::parse(&STARTER.replace("answer: m * g / k", "answer: 2 * m * g / k")).unwrap());
    assert_eq!(judged(&corrected, &honest, "extension"), Outcome::Wrong);
    let bare = Rc::new(Lab::parse(&publish::stripped(&lab, &["stiffness".into()])).unwrap());
    assert_eq!(judged(&bare, &honest, "stiffness"), Outcome::ToRead);

    let mut stuck = honest.clone();
    stuck.answers.remove("extension");
    assert!(matches!(outcomes(&lab, &stuck), [Outcome::Unanswered, Outcome::Unchecked(_), _]));
}

#[test]
fn ids_come_from_the_part_of_a_name_that_the_platform_wrote() {
    use Platform::{Canvas, Moodle};
    for (path, expected) in [
        ("lovelaceada_1234_98765_spring-Ada.html", Some((Canvas, "1234", "lovelaceada", false))),
        ("submissions/de_la_cruz_LATE_7_8_lab.html", Some((Canvas, "7", "de_la_cruz", true))),
        ("eve_12_34_Ada_99_assignsubmission_file_.html", Some((Canvas, "12", "eve", false))),
        ("Ada Lovelace_55_assignsubmission_file/eve_1_2_x.html", Some((Moodle, "55", "Ada Lovelace", false))),
        ("Zoë Ü_56_assignsubmission_file_spring.html", Some((Moodle, "56", "Zoë Ü", false))),
        ("anon_Ab3de_98765_12_34_x.html", None),
        ("spring-Ada.html", None),
        ("lab_3_final.html", None),
    ] {
        let expected = expected.map(|(platform, id, name, is_late)| Sender {
            platform,
            id: id.into(),
            name: name.into(),
            is_late,
        });
        assert_eq!(Sender::of(path), expected, "{path}");
    }
}

#[test]
fn bad_files_are_reported_and_the_rest_are_kept() {
    let (ada, pair) = (Work::new("spring", "Ada"), Work::new("spring", "Bo & Cy"));
    let mut later = Work::new("spring", " ADA");
    later.apply(Action::Write("why".into(), "Noise.".into()));
    let files = [
        ("ada_1_11_second.html", file(&later, "2027-01-05")),
        ("ada_1_10_first.html", file(&ada, "2027-01-04")),
        ("bo_2_12_lab.html", file(&pair, "")),
        ("bo_2_13_lab-1.html", file(&pair, "")),
        ("cy_LATE_3_14_lab.html", file(&pair, "")),
        ("di_4_15_lab.html", file(&Work::new("cosine", "Di"), "")),
        ("ed_5_16_lab.html", file(&ada, "").replacen("content=\"eJ", "content=\"eX", 1)),
        ("fi_6_17_essay.pdf", "%PDF".repeat(100_000)),
        ("gu_7_18_lab.html", file(&Work::new("spring", ""), "")),
        ("__MACOSX/._ada_1_11_second.html", String::new()),
    ];
    let pile = pile(&files.map(|(path, text)| (path.to_owned(), text)));
    assert_eq!(pile.commonest_lab(), Some("spring"));
    let (class, refused) = pile.sorted("spring");
    assert_eq!(
        Vec::from_iter(class.iter().map(|script| &script.path[..5])),
        ["ada_1", "bo_2_", "cy_LA", "gu_7_"]
    );
    assert_eq!((class[3].name(), &*class[0].work), ("gu", &later));
    let reasons = [
        ("ed", "damaged"),
        ("fi", "not a Credence"),
        ("ada", "earlier"),
        ("bo", "duplicate"),
        ("di", "“cosine”"),
    ];
    assert_eq!(refused.len(), reasons.len());
    for (refused, (who, why)) in refused.iter().zip(reasons) {
        assert!(refused.path.starts_with(who) && refused.reason.contains(why), "{refused:?}");
    }
    assert_eq!(class[2].remarks(&class), ["Late.", "Same name as in bo_2_12_lab.html."]);
    assert_eq!(class[1].mark_id("why"), class[2].mark_id("why"), "a pair is marked once");
    assert_ne!(class[0].mark_id("extension"), class[1].mark_id("extension"));

    let zip = zipped(&[("a.html".into(), file(&ada, ""))]);
    assert!(Archive::open(Box::new(Cursor::new(zip[..zip.len() / 2].to_vec()))).is_err());
}

#[test]
fn gradebooks_have_the_columns_that_their_importers_look_for() {
    let files =
        [("ada_1_10_a.html", "Ada"), ("Bo B_22_assignsubmission_file/b.html", "Bo"), ("c.html", "Cy")];
    let (class, _) = pile(&files.map(|(path, name)| (path.to_owned(), file(&Work::new("spring", name), ""))))
        .sorted("spring");
    let marks =
        |last| vec![(Some(0.1), String::new()), (Some(0.2), "k < 30".to_owned()), (last, String::new())];
    let rows = class
        .into_iter()
        .zip([Some(2.0), Some(0.0), None])
        .map(|(script, last)| Row { script, marks: marks(last) });
    let book = Gradebook { lab: &lab(), rows: rows.collect() };
    assert_eq!(
        String::from_utf8(book.for_canvas()).unwrap(),
        "Student,ID,SIS User ID,SIS Login ID,Section,Weighing a spring\nPoints Possible,,,,,4\nAda,1,,,,2.3\nBo,,,,,0.3\nCy,,,,,\n"
    );
    assert_eq!(
        String::from_utf8(book.for_moodle()).unwrap(),
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade),Feedback comments\nParticipant 22,Bo,0.3,4,,Q2: k &lt; 30\n"
    );
    assert_eq!(records(&book.detailed(), b',')[1][5..], ["2.3", "4", "0.1", "", "0.2", "k < 30", "2", ""]);

    assert_eq!(
        [" 1,5", "", "-0"].map(|text| Mark::parse_points(text, 2.0)),
        [Ok(Some(1.5)), Ok(None), Ok(Some(0.0))]
    );
    assert!(["2.5", "-1", "NaN", "two"].iter().all(|text| Mark::parse_points(text, 2.0).is_err()));
    let mark = Mark { points: Some(1.5), ..Mark::default() };
    assert_eq!([2.0, 1.0].map(|most| mark.score(Some(&Outcome::ToRead), most)), [Some(1.5), None]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_cell_is_a_formula(pieces in prop::collection::vec(prop::sample::select(&HOSTILE[..]), 1..4)) {
        let (text, mut pile) = (pieces.concat(), Pile::default());
        let hand_in = HandIn::read(&mut file(&Work::new("spring", &text), &text).as_bytes());
        pile.add(format!("{text}_1_assignsubmission_file"), hand_in);
        let row = Row { script: pile.sorted("spring").0.remove(0), marks: vec![(Some(1.0), text.clone()); 3] };
        let lab = Lab { title: text, ..Lab::parse(STARTER).unwrap() };
        let book = Gradebook { lab: &lab, rows: vec![row] };
        for csv in [book.detailed(), book.for_canvas(), book.for_moodle()] {
            for cell in b",;\t".iter().flat_map(|&delimiter| records(&csv, delimiter)).flatten() {
                prop_assert!(!cell.trim_start().starts_with(['=', '+', '-', '@']), "{}", cell);
            }
        }
        prop_assert!(!records(&book.for_canvas(), b',')[2][0].contains("Points Possible"));
    }
}
