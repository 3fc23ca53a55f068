//! Playing a lab as a student would. Blocks are found by their names.

use crate::page::{Page, home};

/// The selector of a block.
pub fn block(name: &str) -> String {
    format!("[data-block={name}]")
}

impl Page {
    /// Opens one of the site's labs in a fresh profile, and signs in.
    pub fn lab(name: &str, student: &str) -> Self {
        let page = Self::at(&format!("{}#/labs/{name}", home()));
        page.sign_in(student);
        page
    }

    pub fn sign_in(&self, student: &str) {
        self.set_value(".sign-in input", student);
        self.click_button("Start");
        self.wait_until("document.querySelector('.lab-bar')");
    }

    /// Waits for the verdict on a question, which is `right`, `wrong`, `invalid`, `waiting`, `recorded`,
    /// `locked` or `unanswered`. Gives what the page says with it.
    pub fn is_judged(&self, question: &str, verdict: &str) -> String {
        let response = block(question) + " .response";
        self.wait_until(&format!("document.querySelector({response:?}).dataset.verdict === {verdict:?}"));
        self.text(&response)
    }

    fn check(&self, question: &str, verdict: &str) -> String {
        self.click(&(block(question) + " form button:enabled"));
        let found = format!("document.querySelector('{} .response')", block(question));
        self.wait_until(&format!("{found}.dataset.verdict !== 'unanswered'"));
        let said = self.eval(&format!("{found}.textContent"));
        assert_eq!(self.eval(&format!("{found}.dataset.verdict")), verdict, "{question}: {said}");
        said.as_str().expect("text").to_owned()
    }

    /// Types a formula or a number and has it checked.
    pub fn answer(&self, question: &str, text: &str, verdict: &str) -> String {
        self.set_value(&(block(question) + " input"), text);
        self.check(question, verdict)
    }

    /// Leaves just these options ticked, which is all that a prediction needs.
    pub fn pick(&self, question: &str, ids: &[&str]) {
        let options = block(question) + " input";
        self.wait_until(&format!("document.querySelector({options:?})"));
        let to_click = self.eval(&format!(
            "[...document.querySelectorAll({options:?})].filter(box => {ids:?}.includes(box.value) \
             ? !box.checked : box.checked && box.type === 'checkbox').map(box => box.value)"
        ));
        for id in to_click.as_array().expect("a list") {
            self.click(&format!("{options}[value={id}]"));
        }
    }

    pub fn choose(&self, question: &str, ids: &[&str], verdict: &str) -> String {
        self.pick(question, ids);
        self.check(question, verdict)
    }

    pub fn write(&self, question: &str, text: &str) {
        self.set_value(&(block(question) + " textarea"), text);
    }

    pub fn take_worked(&self, question: &str) {
        self.click(&(block(question) + " summary"));
        self.press(question, "Use the worked answer");
        self.is_judged(question, "right");
    }

    pub fn reveal(&self, name: &str) {
        self.click(&(block(name) + " button:enabled"));
        self.wait_until(&format!("document.querySelector('{} hr')", block(name)));
    }

    /// Clicks the enabled button of this name within a block.
    pub fn press(&self, name: &str, button: &str) {
        let buttons = block(name) + " :is(button:enabled, summary)";
        self.wait_until(&format!(
            "(found => {{
                document.querySelector('[data-wanted]')?.removeAttribute('data-wanted');
                return found.toggleAttribute('data-wanted');
            }})([...document.querySelectorAll({buttons:?})]
                .find(button => (button.ariaLabel ?? button.textContent).trim() === {button:?}))"
        ));
        self.click("[data-wanted]");
    }

    /// Types the value of the first numeric knob in a block.
    pub fn set_knob(&self, name: &str, value: &str) {
        self.set_value(&(block(name) + " .knob .field input"), value);
    }

    /// Chooses a file for some data. It lasts as long as the folder.
    pub fn offer_file(&self, data: &str, file_name: &str, bytes: &[u8]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().expect("a temporary folder");
        std::fs::write(folder.path().join(file_name), bytes).expect("a file");
        self.upload(&(block(data) + " input[type=file]"), folder.path().join(file_name));
        folder
    }

    /// Loads a file in place of some data, with its columns as the page guesses them.
    pub fn load_file(&self, data: &str, file_name: &str, bytes: &[u8]) {
        let _folder = self.offer_file(data, file_name, bytes);
        self.press(data, "Use these data");
        self.shows(&block(data), &format!("from {file_name}"));
    }

    /// The number that starts a cell, once there is one.
    pub fn cell(&self, widget: &str, row: &str, column: usize) -> (f64, Option<f64>) {
        let rows = block(widget) + " tbody tr";
        let text = format!(
            "[...document.querySelectorAll({rows:?})].find(tr => tr.cells[0].textContent === {row:?}).cells[{column}].textContent"
        );
        self.wait_until(&format!("/\\d/.test({text})"));
        let text = self.eval(&text).as_str().unwrap().replace('−', "-");
        let mut numbers = text.split(" ± ").map(|number| number.trim_end_matches('%').parse().unwrap());
        (numbers.next().unwrap(), numbers.next())
    }

    pub fn n_unanswered(&self) -> u64 {
        self.eval("document.querySelectorAll('.unanswered li').length").as_u64().expect("a count")
    }

    /// Waits until no fit is wanted.
    pub fn outwait_fits(&self) {
        self.wait_until("document.documentElement.dataset.fits === 'idle' && !document.querySelector('.run[aria-busy=true]')");
    }

    pub fn readout(&self, name: &str) -> String {
        self.outwait_fits();
        self.text(&(block(name) + " .run-readout"))
    }

    pub fn ran(&self, name: &str) -> String {
        self.press(name, "Run");
        self.readout(name)
    }

    /// Loads the data of one of `tests/cases/`.
    pub fn load_case(&self, data: &str, case: &str) {
        let path = format!("{}/tests/cases/{case}/data.csv", env!("CARGO_MANIFEST_DIR"));
        self.load_file(data, "data.csv", &std::fs::read(path).unwrap());
    }

    pub fn predict(&self, question: &str, id: &str, reveal: &str) {
        self.pick(question, &[id]);
        self.reveal(reveal);
    }

    pub fn choose_after(&self, question: &str, wrong: &str, right: &str) {
        self.choose(question, &[wrong], "wrong");
        self.choose(question, &[right], "right");
    }

    /// The slip must get a response with this in it.
    pub fn answer_after(&self, question: &str, (slip, advice): (&str, &str), right: &str) {
        let response = self.answer(question, slip, "wrong");
        assert!(response.contains(advice), "{question}: {response}");
        self.answer(question, right, "right");
    }
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part} in {text}"));
}

/// The first number after a label.
pub fn after(text: &str, label: &str) -> f64 {
    let rest = text.split_once(label).unwrap_or_else(|| panic!("no {label} in {text}")).1.trim_start();
    rest.split(['%', ' ', '\n', '\t']).next().unwrap().parse().unwrap()
}
