//! A lab's round trip: written, published, worked, handed in, restored and marked.

#[path = "../labs/teaching/class.rs"]
pub mod class;

use crate::accessibility::audit;
use crate::lab::block;
use crate::page::{Page, home};
use class::{HOSTILE, STARTER, diligent, file, zipped};
use credence::lab::{Action, Work};

const SOURCE: &str = ".author-source textarea";
const POINTS: &str = ".marking-mark > :first-child input";

fn assert_unharmed(page: &Page) {
    let harm =
        "[window.hacked, document.querySelector('main :is(script, img, [onload], a[href^=javascript])')]";
    assert_eq!(page.eval(harm), serde_json::json!([null, null]));
    page.assert_no_errors();
}

#[test]
fn a_lab_is_written_published_worked_restored_and_marked() {
    let teacher = Page::at(&(home() + "#/labs"));
    teacher.click("a[href='#/teach']");
    teacher.click_button("Start from a small example");
    teacher.shows(".author-preview", "Weighing a spring");
    let original = teacher.value(SOURCE);
    assert!(original.contains("id: spring-"), "a copy has its own id");

    teacher.set_value(SOURCE, &original.replace("tolerance: 2%", "tolerance: 2%\ntolerence: 1"));
    teacher.shows(".problems", "tolerence");
    teacher.click(".problems button");
    let selected =
        "(area => area.value.slice(area.selectionStart, area.selectionEnd))(document.activeElement)";
    assert_eq!(teacher.eval(selected), "tolerence: 1");
    audit(&teacher, "a draft with a mistake");
    let (title, markup) = (HOSTILE[..2].concat(), format!("See {}", HOSTILE[..6].join(" ")));
    let text =
        original.replace("Weighing a spring", &title).replace("You hang", &format!("{markup} You hang"));
    teacher.set_value(SOURCE, &text);
    teacher.reload();
    teacher.holds(SOURCE, &text);
    teacher.shows(".author-preview h1", &title);

    teacher.click_button("Publish");
    teacher.click(".stripping summary");
    teacher.click_button("Strip all");
    teacher.shows(".stripping .warning", "needed by hooke");
    audit(&teacher, "publishing");
    let link = teacher.value(".share input[type=text]");
    teacher.click_button("File");
    let published = String::from_utf8(teacher.download("Download for students")).unwrap();
    assert!(!published.contains("answer:") && !published.contains("slip:"));
    teacher.click_button("Close");
    teacher.click_button("For instructors");
    teacher.shows(".recent", &title);
    audit(&teacher, "the instructors' page");

    let (name, student) = ("=1+1 <b>Ada</b>", Page::at(&link));
    assert!(student.hand_in().text.contains("No name was given"));
    student.sign_in(name);
    student.answer("extension", "g * m / k", "recorded");
    student.write("why", &markup);
    student.press("fit", "Run");
    let early = student.hand_in();
    assert_eq!(early.n_figures, 1, "the hand-in waits for the fit");
    assert!(
        [name, HOSTILE[0], "normal((g * m / k), dx)"].iter().all(|text| early.text.contains(text)),
        "{}",
        early.text
    );
    let summary = student.text(&(block("fit") + " tbody td"));
    student.answer("stiffness", summary.split(' ').next().unwrap(), "recorded");
    let complete = student.hand_in();

    // An older hand-in does not cost the newer work, and the lab's file leads to the same work as its link.
    student.drop_file("main", "early.html", early.html.as_bytes());
    student.shows(".banner", "another copy");
    student.is_judged("stiffness", "unanswered");
    student.click_button("Open that copy");
    student.is_judged("stiffness", "recorded");
    student.drop_file("main", &title, &early.html.as_bytes()[..early.html.find("<title>").unwrap() - 99]);
    student.shows(".opener-complaint", &format!("{title} was not opened. This hand-in is damaged"));
    student.open(&(home() + "#/workbench?new"));
    student.drop_file(".workbench", "lab.md", published.as_bytes());
    student.sign_in(name);
    student.is_judged("extension", "recorded");
    assert_unharmed(&student);
    drop(student);

    let elsewhere = Page::restored(&complete);
    elsewhere.is_judged("stiffness", "recorded");
    elsewhere.reload();
    elsewhere.shows(&block("fit"), &summary);
    assert_unharmed(&elsewhere);
    drop(elsewhere);

    let points = teacher.mark(&complete);
    assert_eq!(["extension", "stiffness", "why"].map(|name| points[name]), [Some(1.0), Some(1.0), None]);
    assert_eq!(teacher.export("Export for Canvas")[2][..2], [&format!("'{name}"), "1"]);
    assert_unharmed(&teacher);
}

#[test]
fn a_class_is_marked_from_its_zip_over_two_sittings() {
    let ada = diligent("Ada");
    let mut forger = Work { student: "Bo".into(), ..ada.clone() };
    forger.apply(Action::Found("fit".into(), [("k.mean".to_owned(), 99.0)].into()));
    forger.apply(Action::SubmitNumber("stiffness".into(), "99".into()));
    let mut files = vec![
        ("ada_1_1_lab.html".to_owned(), file(&ada, "")),
        ("ada_1_2_again.html".to_owned(), file(&ada, "")),
        ("bo_2_3_lab.html".to_owned(), file(&forger, "")),
        ("cy_3_4_lab.html".to_owned(), file(&Work::new(HOSTILE[1], "Cy"), "")),
        (HOSTILE[1].to_owned(), "An essay".to_owned()),
    ];
    for id in 100..298 {
        let hostile = HOSTILE[id % HOSTILE.len()];
        let mut work = Work::new("spring", &format!("Z{id} {hostile}"));
        work.apply(Action::Write("why".into(), if id < 112 { hostile.to_owned() } else { String::new() }));
        files.push((format!("z_{id}_9_{hostile}.html"), file(&work, "")));
    }
    let folder = tempfile::tempdir().unwrap();
    let zip = folder.path().join("submissions.zip");
    std::fs::write(&zip, zipped(&files)).unwrap();

    let page = Page::at("about:blank");
    let sit = || {
        page.load(&(home() + "#/teach/mark"));
        page.upload("input[multiple]", &zip);
        page.shows(".marking-setup", "for the lab “spring”");
        page.drop_file("main", "spring.md", STARTER.as_bytes());
        page.shows("#marking-status", "200 hand-ins, all checked");
        page.wait_until("document.querySelectorAll('.marking-answers > li').length === 200");
    };
    sit();
    let left_out = page.text("[aria-label=Marks] .left-out");
    assert!(
        ["3 files", "duplicate", "not “spring”", HOSTILE[1]].iter().all(|text| left_out.contains(text)),
        "{left_out}"
    );
    page.shows("#marking-question", "why: 14 to mark");
    page.type_into(POINTS, "3");
    page.shows(".field-error", "Give 0 to 2");
    page.set_value(POINTS, "");
    page.type_into(POINTS, "1.5\u{E004}=Good, \"mostly\"");
    page.set_value(&format!("li:nth-child(2) > {POINTS}"), "0");
    page.shows("#marking-question", "why: 12 to mark");
    assert_unharmed(&page);

    sit();
    page.holds(POINTS, "1.5");
    let canvas = page.export("Export for Canvas");
    let totals = [1, 2, 3, 4, 201].map(|row| [&*canvas[row][1], &canvas[row][5]]);
    assert_eq!(totals, [["", "4"], ["1", "3.5"], ["2", "1"], ["100", ""], ["297", "0"]]);
    assert_eq!(page.export("Export all marks (CSV)")[1].last().unwrap(), "'=Good, \"mostly\"");
    page.click_button("Forget these marks");
    page.click_button("Forget them for good");
    page.shows(".marking-totals", "14 students");

    page.load(&(home() + "#/teach/mark"));
    page.drop_file("main", "spring.md", STARTER.as_bytes());
    page.drop_file("main", "few.zip", &zipped(&files[..8]));
    page.shows("#marking-status", "5 hand-ins, all checked");
    audit(&page, "marking a question");
    page.click_button("Totals and export");
    audit(&page, "the totals");
    page.click_button("Ada");
    page.shows("dialog[open] [data-block=fit]", "±");
    assert_unharmed(&page);
}
