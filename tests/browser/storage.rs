//! Storage that is blocked, full, damaged, or written by another release.

use crate::driver::{Ability, Site};
use crate::host::LAB;
use crate::keeping::{FLAT, TITLE, downloaded, lists, open_file, request, with_rows};
use crate::page::{MODEL, Page, blank_page, home};
use credence::lab::hand_in::HandIn;
use credence::project::Project;

pub const BLOCK_STORAGE: &str = "
    const refuse = () => { throw new DOMException('Denied', 'SecurityError'); };
    IDBFactory.prototype.open = refuse;
    Object.defineProperty(window, 'localStorage', { get: refuse });
    Object.defineProperty(navigator, 'serviceWorker', { get: refuse });";

/// Fills the storage from the fixture `saved`.
const RESTORE: &str = "new Promise(done => {
    Object.assign(localStorage, saved.local);
    const opening = indexedDB.open('credence', 1);
    opening.onupgradeneeded = () => {
        const [versions, parts] = ['versions', 'parts'].map(name => opening.result.createObjectStore(name));
        saved.versions.forEach(([key, text]) => versions.put(text, key));
        saved.parts.forEach(([key, bytes]) => parts.put(new Uint8Array(bytes), key));
    };
    opening.onsuccess = () => done(opening.result.close());
})";

#[test]
fn blocked_storage_warns_and_loses_nothing() {
    let site = Site::with_script("dist", BLOCK_STORAGE);
    let page = Page::at(&(site.url() + "#/workbench"));
    page.settles_as("done");
    page.set_value(MODEL, FLAT);
    page.shows(".banner", "storage is blocked");
    page.click_button("New");
    page.holds(MODEL, "");
    page.back();
    page.holds(MODEL, FLAT);
    assert_eq!(downloaded(&page, "Download the project").model().text, FLAT);
    page.assert_no_errors();
}

#[test]
fn full_or_damaged_storage_warns_and_offers_a_download() {
    // As on a host without HTTPS. The copy for offline use would otherwise compete for the little room.
    let site = Site::with_script("dist", "delete Navigator.prototype.serviceWorker");
    let page = Page::at(&site.blank_url());
    let is_limited = page.can(Ability::LimitStorage);
    if is_limited {
        page.limit_storage(400);
    }
    page.open(&(site.url() + "#/workbench"));
    page.set_value(TITLE, "Small");
    lists(&page, &["Small"]);
    let large = with_rows("Large", 100_000);
    open_file(&page, &large);
    if is_limited {
        page.shows(".banner", "storage is full");
        assert_eq!(downloaded(&page, "Download the project"), large);
        page.wait_until("!document.querySelector('.banner')");
        page.type_into(TITLE, "r");
        page.shows(".banner", "“Larger” is not saved");
        lists(&page, &["Small"]);
        page.limit_storage(100_000);
        page.click_button("Try again");
    } else {
        page.type_into(TITLE, "r");
    }
    lists(&page, &["Larger", "Small"]);
    page.wait_until("!document.querySelector('.banner')");

    page.eval(&request("parts", "clear()"));
    page.reload();
    page.shows(".banner", "The cells of x are missing");
    assert_eq!(downloaded(&page, "Download what is left").title, "Larger");
    page.eval(&request("versions", "put('{\"tit', ['workbench', 'a', 'b', 1])"));
    page.eval("localStorage['credence-save-b'] = '{\"vers'");
    page.click_button("Open");
    page.click_button("A damaged project");
    page.shows(".banner", "It is damaged");
    assert_eq!(page.download("Download what is left"), b"{\"tit");
    page.click_button("Open");
    page.click(".recent li:nth-child(2) a");
    page.holds(TITLE, "Small");
}

/// The fixture is all that a browser held after the first release had saved one thing of each kind.
#[test]
fn what_the_first_release_saved_opens_whole_and_a_newer_one_is_left_alone() {
    let page = Page::at(&blank_page());
    page.eval(&format!("(saved => {RESTORE})({})", include_str!("../fixtures/storage-1.json")));
    page.open(&(home() + "#/workbench"));
    let stored = Project::from_file(include_bytes!("../fixtures/project-1.json")).expect("a project");
    page.shows(".engine-note", "another version of Credence (0.1.0)");
    assert_eq!(downloaded(&page, "Save"), Project { other_engine: None, ..stored });

    page.open(&format!("{}#/labs?lab={}", home(), include_str!("../fixtures/lab-link-1.txt").trim()));
    page.sign_in("Ada");
    page.is_judged("noise", "right");
    page.open(&(home() + "#/teach"));
    page.click(".recent a");
    page.holds(".author-source textarea", LAB);
    let hand_in = include_str!("../fixtures/hand-in-1.html");
    let lab = HandIn::read(&mut hand_in.as_bytes()).expect("a hand-in").lab_text;
    page.open(&(home() + "#/teach/mark"));
    page.drop_file("main", "spring.md", lab.as_bytes());
    page.drop_file("main", "ada.html", hand_in.as_bytes());
    page.holds(".marking-mark > :first-child input", "1.5");
    page.assert_no_errors();

    // A newer release, in another tab, changes both formats.
    page.open(&(home() + "#/workbench"));
    page.holds(TITLE, "Stored <b>work</b>");
    page.eval("new Promise(done => indexedDB.open('credence', 2).onsuccess = () => done(0))");
    page.eval("localStorage['credence-teaching-format'] = 2");
    page.set_value(TITLE, "Too late");
    page.shows(".banner.warning", "A newer Credence");
    assert_eq!(downloaded(&page, "Download the project").title, "Too late");
    page.open(&(home() + "#/teach"));
    page.shows(".banner", "A newer Credence");
    page.click(".recent a");
    page.set_value(".author-source textarea", "Too late");
    page.shows("header", "This draft is not saved");
    assert_eq!(page.eval("Object.values(localStorage).some(text => text.includes('Too late'))"), false);
}
