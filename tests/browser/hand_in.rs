//! Handing a lab in, restoring it and marking it, as the tests of every lab do.

use crate::page::{Page, home};
use std::collections::BTreeMap;

/// The text of a hand-in, and the number of its figures that are pictures of something.
const READING: &str =
    "[document.body.innerText, [...document.images].filter(image => image.naturalWidth > 0).length,
    document.images.length + document.scripts.length + performance.getEntriesByType('resource').length]";

pub struct HandedIn {
    pub html: String,
    /// What a reader sees.
    pub text: String,
    pub n_figures: usize,
}

impl Page {
    /// Downloads the hand-in and reads it in another tab, where it must ask for nothing.
    pub fn hand_in(&self) -> HandedIn {
        let html = String::from_utf8(self.download("Download hand-in")).expect("a hand-in is UTF-8");
        assert!(html.trim_end().ends_with("</html>"), "a hand-in is whole");
        let (lab, folder) = (self.tab(), tempfile::tempdir().expect("a temporary folder"));
        let path = folder.path().join("hand-in.html");
        std::fs::write(&path, &html).expect("room for a hand-in");
        self.new_tab();
        self.open(&format!("file://{}", path.display()));
        // WebKit's driver may answer while the blank page is still the one that is complete.
        self.wait_until("location.protocol === 'file:' && document.readyState === 'complete'");
        let (text, n_figures, n_things): (String, usize, usize) =
            serde_json::from_value(self.eval(READING)).expect("a reading");
        assert_eq!(n_things, n_figures, "a hand-in has no script, no request and no broken figure");
        self.close_tab();
        self.switch_to(&lab);
        HandedIn { html, text, n_figures }
    }

    /// A fresh profile, once the hand-in that was dropped on its home page has opened its lab.
    pub fn restored(hand_in: &HandedIn) -> Self {
        let page = Self::at(&home());
        page.drop_file("main", "hand-in.html", hand_in.html.as_bytes());
        page.wait_until("document.querySelector('[data-block]')");
        page
    }

    /// Reloads a finished lab, hands it in, restores it in a fresh profile and marks it there. The readouts of `runs`
    /// must stay as they are, and every question but the `written` ones must get its point.
    pub fn see_through(&self, runs: &[&str], n_questions: usize, written: &[&str]) -> HandedIn {
        let readouts = |page: &Self| Vec::from_iter(runs.iter().map(|name| page.readout(name)));
        let played = readouts(self);
        self.reload();
        assert_eq!(readouts(self), played);
        let handed = self.hand_in();
        self.assert_no_errors();

        let fresh = Self::restored(&handed);
        assert_eq!(readouts(&fresh), played);
        let points = fresh.mark(&handed);
        assert_eq!(points.len(), n_questions);
        for (question, points) in points {
            assert_eq!(points, (!written.contains(&question.as_str())).then_some(1.0), "{question}");
        }
        fresh.assert_no_errors();
        handed
    }

    /// Marks the hand-in against the site's own lab. Gives each question's points, or None if it is left to be read.
    pub fn mark(&self, hand_in: &HandedIn) -> BTreeMap<String, Option<f64>> {
        self.load(&(home() + "#/teach/mark"));
        self.drop_file("main", "student_1_2_hand-in.html", hand_in.html.as_bytes());
        self.shows("#marking-status", "1 hand-in, all checked");
        let [header, row] = &self.export("Export all marks (CSV)")[..] else {
            panic!("one student was marked")
        };
        let points = |(column, cell): (&String, &String)| match column.split(' ').collect::<Vec<_>>()[..] {
            [number, name] if number.starts_with('Q') => Some((name.to_owned(), cell.parse().ok())),
            _ => None,
        };
        header.iter().zip(row).filter_map(points).collect()
    }

    /// The records of one of the marking page's files.
    pub fn export(&self, button: &str) -> Vec<Vec<String>> {
        self.click_button("Totals and export");
        let csv = self.download(button);
        let records = csv::ReaderBuilder::new().has_headers(false).from_reader(&csv[..]).into_records();
        records.map(|record| record.expect("a CSV record").iter().map(str::to_owned).collect()).collect()
    }
}
