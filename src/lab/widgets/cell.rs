//! One of a fit's numbers with its uncertainty, for tables that have a row for each of several fits.

use super::run::numbers::{OF_FIT, OF_QUANTITY};
use super::run::require_among;
use crate::lab::{Hitch, Numbers};
use crate::math::stats::{Rounded, significant};
use crate::model::Model;

/// The value and the error may each be NaN.
#[derive(Clone)]
pub struct Cell {
    pub name: String,
    pub value: f64,
    pub error: f64,
}

impl Cell {
    /// The name is that of a quantity, or of a number such as `w.sd` or `log_evidence`.
    pub fn of(name: &str, found: &Numbers) -> Self {
        let first = |endings: &[&str]| {
            *endings.iter().find_map(|ending| found.get(&format!("{name}{ending}"))).unwrap_or(&f64::NAN)
        };
        Self {
            name: name.to_owned(),
            value: first(&["", ".mean", ".best"]),
            error: first(&["_error", ".sd"]),
        }
    }

    pub fn worded(&self) -> String {
        let Self { name, value, error } = self;
        match name.as_str() {
            _ if value.is_nan() => "–".to_owned(),
            _ if error.is_finite() => Rounded::new(*value, *error).to_string(),
            "log_likelihood" | "chi_squared" => format!("{value:.2}"),
            "dof" | "n_modes" | "n_stuck" => format!("{value:.0}"),
            _ => significant(*value, 5),
        }
    }
}

/// An error unless a fit of the model can have a cell of this name.
pub fn require(name: &str, model: &Model) -> Result<(), Hitch> {
    let quantity = match name.rsplit_once('.') {
        _ if OF_FIT.contains(&name) => return Ok(()),
        Some((quantity, number)) if OF_QUANTITY.contains(&number) => quantity,
        _ => name,
    };
    require_among([&quantity.to_owned()], &model.quantity_names())
}
