//! Marks as CSV files: every detail for a spreadsheet, or the totals in the form that a platform imports.

use super::{Platform, Script, points_text};
use crate::data::inert;
use crate::lab::Lab;
use crate::plot::document::escaped;
use crate::project::export::cells_csv;
use std::rc::Rc;

pub struct Gradebook<'a> {
    pub lab: &'a Lab,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub script: Rc<Script>,
    /// The points and the comment for each question, in the lab's order.
    pub marks: Vec<(Option<f64>, String)>,
}

impl Row {
    /// None until every answer has its points, so that half a total never reaches a gradebook.
    pub fn total(&self) -> Option<f64> {
        self.marks.iter().map(|mark| mark.0).sum()
    }

    pub fn id_on(&self, platform: Platform) -> Option<&str> {
        self.script.sender.as_ref().filter(|sender| sender.platform == platform).map(|sender| &*sender.id)
    }

    fn comments(&self) -> String {
        let written = self.marks.iter().enumerate().filter(|(_, mark)| !mark.1.trim().is_empty());
        Vec::from_iter(written.map(|(idx, mark)| format!("Q{}: {}", idx + 1, mark.1.trim()))).join(" | ")
    }
}

impl Gradebook<'_> {
    pub fn most(&self) -> f64 {
        self.lab.questions().map(|(_, question)| question.points).sum()
    }

    pub fn detailed(&self) -> Vec<u8> {
        let class = Vec::from_iter(self.rows.iter().map(|row| row.script.clone()));
        let mut header = cells(["Student", "ID", "File", "Downloaded", "Remarks", "Total", "Out of"]);
        for (block, _) in self.lab.questions() {
            let name = format!("Q{} {}", self.lab.question_number(&block.name), block.name);
            header.extend([name.clone(), name + " comment"]);
        }
        let line = |row: &Row| {
            let Row { script, marks } = row;
            let id = script.sender.as_ref().map_or("", |sender| &sender.id);
            let (when, remarks) = (script.stamp.when(), script.remarks(&class).join(" "));
            let (total, most) = (shown(row.total()), points_text(self.most()));
            let mut line = cells([script.name(), id, &script.path, &when, &remarks, &total, &most]);
            line.extend(marks.iter().flat_map(|(points, comment)| [shown(*points), comment.clone()]));
            line
        };
        // Without the byte order mark, Excel does not read the file as UTF-8.
        ["\u{feff}".as_bytes(), &csv(header, self.rows.iter().map(line).collect())].concat()
    }

    /// Canvas finds a student by the id, or else by the name. It takes each further column for an assignment.
    pub fn for_canvas(&self) -> Vec<u8> {
        const POINTS_ROW: &str = "Points Possible";
        let header = cells(["Student", "ID", "SIS User ID", "SIS Login ID", "Section", &self.lab.title]);
        let mut lines = vec![cells([POINTS_ROW, "", "", "", "", &points_text(self.most())])];
        for row in &self.rows {
            // Canvas would let a student of this name set what the assignment is worth.
            let name = one_line(row.script.name()).replace(POINTS_ROW, &POINTS_ROW.to_lowercase());
            lines.push(cells([
                &name,
                row.id_on(Platform::Canvas).unwrap_or(""),
                "",
                "",
                "",
                &shown(row.total()),
            ]));
        }
        csv(header, lines)
    }

    /// A grading worksheet. It has only those whose files came from Moodle, which reads comments as HTML.
    pub fn for_moodle(&self) -> Vec<u8> {
        let line = |row: &Row| {
            let id = format!("Participant {}", row.id_on(Platform::Moodle)?);
            let (total, most) = (shown(row.total()), points_text(self.most()));
            Some(cells([&id, row.script.name(), &total, &most, "", &escaped(&row.comments())]))
        };
        let header = [
            "Identifier",
            "Full name",
            "Grade",
            "Maximum Grade",
            "Last modified (grade)",
            "Feedback comments",
        ];
        csv(cells(header), self.rows.iter().filter_map(line).collect())
    }
}

fn cells<const N: usize>(texts: [&str; N]) -> Vec<String> {
    texts.map(str::to_owned).into()
}

fn shown(points: Option<f64>) -> String {
    points.map(points_text).unwrap_or_default()
}

fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
}

fn csv(header: Vec<String>, lines: Vec<Vec<String>>) -> Vec<u8> {
    let line = |line: &Vec<String>| line.iter().map(|text| inert(&one_line(text))).collect();
    cells_csv(&(line(&header), lines.iter().map(line).collect()))
}
