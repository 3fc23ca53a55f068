//! A lab that a host has added to the built site: its questions, and keeping the work on it.

use crate::accessibility::audit;
use crate::host::{Host, LAB};
use crate::lab::block;
use crate::page::Page;
use crate::storage::BLOCK_STORAGE;
use credence::lab::{Bench, Lab, Work};
use std::rc::Rc;

#[test]
fn a_student_answers_every_kind_of_question() {
    let (host, page) = (Host::new(), Page::at("about:blank"));
    page.open(&(host.site.url() + "#/labs"));
    page.shows(".lab-list", "Every kind of block");
    audit(&page, "the list of labs");
    page.click_button("Counts and waves");
    page.click_button("Start");
    page.shows(".sign-in [role=alert]", "Type your name");
    audit(&page, "the name form");
    page.sign_in("Ada Lovelace");
    page.settles_as("done");
    assert_eq!(page.n_unanswered(), 8);

    // The browser simulates the very data that native code does.
    let lab = Rc::new(Lab::parse(LAB).expect("the fixture is a lab"));
    let bench = Bench::new(lab, Rc::new(Work::new("fixture", "adalovelace")));
    let n_events = bench.number("size(day.t)").expect("a count");
    page.shows(&block("day"), &format!("{n_events} rows of t, simulated for you"));

    assert!(page.answer("total", "r * (100 + z)", "invalid").contains("You can use r, s and d"));
    assert!(page.answer("total", "100 * r", "wrong").contains("leaves out the burst"));
    page.shows(&block("counts"), "lambda = 100 * r");
    page.set_value(&(block("total") + " input"), "");
    page.type_into(&(block("total") + " input"), "d*s*r + r/0.01");
    page.wait_until("document.querySelector('[data-block=total] .typed mfrac') instanceof MathMLElement");
    page.type_into(&(block("total") + " input"), "\n");
    page.is_judged("total", "right");
    assert!(page.choose("none", &["s", "r"], "wrong").contains("no events at all"));
    assert!(page.choose("none", &["s"], "wrong").contains("there is more"));
    page.choose("none", &["s", "d"], "right");
    page.take_worked("loglike");
    page.shows(&block("counts"), "loglike += poisson_lpmf(n, lambda)");
    assert!(page.answer("rate", &(100.0 / n_events).to_string(), "wrong").contains("mean gap"));
    page.answer("rate", &format!("{n_events} / 100"), "right");

    page.answer("noise", "0.25", "right");
    page.set_knob("sigma", "2");
    page.press("spacing", "Uneven");
    page.click_button("Go to question 8");
    assert_eq!(page.eval("document.activeElement.dataset.block"), "see");
    assert!(!page.text("main").contains("in proportion to the noise"));
    page.pick("guess", &["same"]);
    page.pick("guess", &["double"]);
    page.reveal("see");
    assert!(page.is_judged("guess", "locked").contains("nearly linear"));
    assert_eq!(page.eval("document.querySelector('[data-block=guess] input').matches(':disabled')"), true);
    page.write("why", "<img src=x onerror=alert(1)> [a](javascript:alert(1)) $\\sigma < 1$ $\\oops$");
    page.shows(&(block("why") + " .typed"), "<img src=x onerror=alert(1)> a σ<1");
    assert_eq!(page.eval("document.querySelectorAll('.typed :is(a, img)').length"), 0);
    assert!(page.answer("stripped", "5", "recorded").contains("instructor will mark"));
    assert_eq!(page.n_unanswered(), 0);

    page.reload();
    page.shows(".student", "Ada Lovelace");
    page.is_judged("noise", "right");
    page.holds(&(block("sigma") + " .field input"), "2");
    assert!(page.is_judged("loglike", "right").contains("worked answer"));
    assert_eq!(page.n_unanswered(), 0);
    page.load_file("day", "events.txt", b"1.5\n2.5\n70\n");
    page.is_judged("rate", "right");
    page.answer("rate", "0.03", "right");
    page.answer("total", "r", "wrong");
    page.eval("document.querySelectorAll('details').forEach(details => details.open = true)");
    audit(&page, "a lab");
    page.reload();
    page.shows(&block("day"), "3 rows of t, from events.txt");
    page.press("day", "Back to the lab's data");
    page.shows(&block("day"), &format!("{n_events} rows"));
    page.is_judged("rate", "wrong");
    page.take_worked("rate");
    assert!(page.is_judged("rate", "right").contains("worked answer"));
    page.assert_no_errors();
}

#[test]
fn work_is_kept_apart_and_outlasts_a_closed_tab_and_an_edit_of_the_lab() {
    let host = Host::new();
    let page = Page::at("about:blank");
    let first = page.tab();
    page.new_tab();
    page.open(&host.lab());
    page.set_value(".sign-in label:nth-of-type(2) input", "Bo Li");
    page.sign_in("Ada");
    page.answer("total", "r * (100 + s * d)", "right");
    page.click_button("Change student");
    page.sign_in("Cy");
    assert_eq!(page.n_unanswered(), 8);
    page.set_value(&(block("total") + " input"), "half a thought");
    page.close_tab();
    page.switch_to(&first);

    page.open(&host.lab());
    page.sign_in(" cY ");
    page.holds(&(block("total") + " input"), "half a thought");
    page.click_button("Labs");
    host.put("labs/ours.md", &LAB.replace("formula total", "formula sum").replace("{total}", "{sum}"));
    page.click_button("Counts and waves");
    page.sign_in("boli and ADA");
    page.shows(".student", "Ada & Bo Li");
    page.is_judged("sum", "unanswered");
    page.answer("noise", "1", "wrong");
    host.put("labs/ours.md", &LAB.replace("How many", "Just how many"));
    page.reload();
    page.shows(&block("total"), "Just how many");
    page.is_judged("total", "right");
    page.is_judged("noise", "wrong");

    // Two tabs that start from one copy leave two, and neither is lost.
    let second = page.new_tab();
    page.open(&host.lab());
    page.sign_in("Ada & Bo Li");
    page.answer("noise", "2", "wrong");
    page.reload();
    page.switch_to(&first);
    page.answer("noise", "3", "wrong");
    page.reload();
    page.holds(&(block("noise") + " input"), "3");
    page.click_button("Open that copy");
    page.holds(&(block("noise") + " input"), "2");
    page.click_button("Delete that copy");
    page.click_button("Delete it for good");
    page.wait_until("!document.querySelector('.banner')");
    page.assert_no_errors();

    page.switch_to(&second);
    host.put("labs/ours.md", &LAB.replace("hint:", "hnit:"));
    page.reload();
    page.shows("main", "Line 37: There is no key called hnit. Did you mean hint?");
    page.settles_as("failed");
    page.open(&(host.site.url() + "#/labs/absent"));
    page.shows("main", "no lab called absent");
}

#[test]
fn blocked_storage_is_reported_and_the_lab_still_works() {
    let host = Host::with_script(BLOCK_STORAGE);
    let page = Page::at(&host.lab());
    page.sign_in("Ada");
    page.answer("noise", "0.25", "right");
    page.shows(".banner", "Download the hand-in before you leave");
    page.click_button("Labs");
    page.click_button("Counts and waves");
    page.sign_in("Ada");
    page.is_judged("noise", "right");
}

#[test]
fn a_name_is_the_same_however_its_accents_are_typed() {
    let host = Host::new();
    let page = Page::at(&(host.site.url() + "#/labs"));
    page.click_button("Counts and waves");
    page.sign_in("Rene\u{301}e");
    page.shows(".student", "Ren\u{e9}e");
}
