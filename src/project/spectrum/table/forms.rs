//! The table of peaks as it is shown, and as text for other programs.

use super::{Areas, LimitRow, PeakTable, Row};
use crate::data::{Column, Table, Values};
use crate::infer::Estimate;
use crate::math::stats::{Rounded, significant};
use crate::project::export;
use crate::project::spectrum::fitting::LIMIT_LEVEL;
use crate::project::wording::Cells;
use serde_json::{Value, json};

const NOTHING: &str = "–";

impl Areas {
    fn named(&self) -> [(&'static str, Option<Estimate>); 4] {
        [
            ("net_area", Some(self.net)),
            ("gross_area", Some(self.gross)),
            ("rate", self.rate),
            ("background_rate", self.background_rate),
        ]
    }
}

impl Row {
    fn named(&self) -> impl Iterator<Item = (&'static str, Option<Estimate>)> {
        [("energy", Some(self.energy)), ("fwhm", Some(self.fwhm))].into_iter().chain(self.areas.named())
    }
}

fn shown(estimate: Option<Estimate>) -> String {
    estimate.map_or(NOTHING.to_owned(), |Estimate { value, error }| Rounded::new(value, error).to_string())
}

impl PeakTable {
    /// A row for each of `rows`, then the total, then one for each of `limits`.
    pub fn cells(&self) -> Cells {
        let unit = self.unit();
        let mut header =
            vec![if self.is_calibrated { "Energy (keV)".to_owned() } else { "Channel".to_owned() }];
        header.extend([&format!("FWHM ({unit})"), "Net area", "Gross area"].map(str::to_owned));
        match (self.total.rate, self.total.background_rate) {
            (Some(_), Some(_)) => {
                header.extend(["Rate less background (1/s)", "Background (1/s)"].map(str::to_owned))
            }
            (Some(_), None) => header.push("Rate (1/s)".to_owned()),
            (None, _) => {}
        }
        let n_numeric = header.len();
        let line = |cells: &mut dyn Iterator<Item = String>, name: &str, note: &str| -> Vec<String> {
            let numbers = cells.chain(std::iter::repeat(NOTHING.to_owned())).take(n_numeric);
            numbers.chain([name, note].map(str::to_owned)).collect()
        };
        let peak = |row: &Row| {
            let note = if row.is_flagged { "In doubt" } else { "" };
            line(
                &mut row.named().map(|(_, estimate)| shown(estimate)),
                row.line.as_deref().unwrap_or(""),
                note,
            )
        };
        let limit = |row: &LimitRow| {
            let below = |limit: f64| format!("< {}", significant(limit, 2));
            let cells = [significant(row.energy, 5), NOTHING.to_owned(), below(row.area), NOTHING.to_owned()];
            let note = format!("{:.0}% upper limit", 100.0 * LIMIT_LEVEL);
            line(&mut cells.into_iter().chain(row.rate.map(below)), row.line.as_deref().unwrap_or(""), &note)
        };
        let mut total = ["Total", NOTHING]
            .map(str::to_owned)
            .into_iter()
            .chain(self.total.named().map(|(_, at)| shown(at)));
        let rows =
            self.rows.iter().map(peak).chain([line(&mut total, "", "")]).chain(self.limits.iter().map(limit));
        let rows = rows.collect();
        header.extend(["Likely line", "Note"].map(str::to_owned));
        (header, rows)
    }

    pub fn to_json(&self) -> Value {
        let object = |named: &mut dyn Iterator<Item = (&str, Option<Estimate>)>| -> Value {
            let moments = |Estimate { value, error }| json!({"mean": value, "sd": error});
            Value::Object(
                named
                    .map(|(name, estimate)| (name.to_owned(), estimate.map_or(Value::Null, moments)))
                    .collect(),
            )
        };
        let peak = |row: &Row| {
            let mut peak = object(&mut row.named());
            (peak["channel"], peak["line"], peak["flagged"]) =
                (json!(row.channel), json!(row.line), json!(row.is_flagged));
            peak
        };
        let limit = |row: &LimitRow| json!({"energy": row.energy, "net_area": row.area, "rate": row.rate, "line": row.line});
        json!({
            "unit": self.unit(),
            "peaks": self.rows.iter().map(peak).collect::<Vec<_>>(),
            "total": object(&mut self.total.named().into_iter()),
            "notes": self.notes,
            "upper_limits": self.limits.iter().map(limit).collect::<Vec<_>>(),
        })
    }

    /// Unrounded, with a column for each value and each sd. The `kind` of a row is peak, total or limit.
    pub fn csv(&self) -> Vec<u8> {
        type Record<'a> = (&'a str, Vec<Option<Estimate>>, Option<&'a String>, bool);
        let exact = |value| Estimate { value, error: f64::NAN };
        let mut records: Vec<Record> = Vec::new();
        for row in &self.rows {
            records.push((
                "peak",
                row.named().map(|named| named.1).collect(),
                row.line.as_ref(),
                row.is_flagged,
            ));
        }
        records.push((
            "total",
            [None, None].into_iter().chain(self.total.named().map(|named| named.1)).collect(),
            None,
            false,
        ));
        for row in &self.limits {
            let cells = [Some(row.energy), None, Some(row.area), None, row.rate, None];
            records.push(("limit", cells.map(|cell| cell.map(exact)).to_vec(), row.line.as_ref(), false));
        }
        let text = |name: &str, cell: &dyn Fn(&Record) -> String| Column {
            values: Values::Text(records.iter().map(cell).collect()),
            ..Column::numbers(name, Vec::new())
        };
        let mut columns = vec![text("kind", &|record| record.0.to_owned())];
        let places =
            if self.is_calibrated { ["energy_keV", "fwhm_keV"] } else { ["channel", "fwhm_channels"] };
        for (idx, name) in places.into_iter().chain(self.total.named().map(|named| named.0)).enumerate() {
            let part = |part: fn(Estimate) -> f64| {
                records.iter().map(|record| record.1[idx].map_or(f64::NAN, part)).collect()
            };
            columns.push(Column::numbers(name, part(|estimate| estimate.value)));
            columns.push(Column::numbers(&format!("{name}_sd"), part(|estimate| estimate.error)));
        }
        columns.push(text("line", &|record| record.2.cloned().unwrap_or_default()));
        columns.push(text("flagged", &|record| record.3.to_string()));
        export::table_csv(&Table { columns })
    }

    pub fn markdown(&self) -> String {
        export::cells_markdown(&self.cells())
    }

    pub fn latex(&self) -> String {
        let cells = self.cells();
        export::cells_latex(&cells, 0..cells.0.len() - 2)
    }
}
