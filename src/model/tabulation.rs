//! A model's own functions of one argument, worked out on a grid.

use super::engine::Machine;
use super::{Model, Problem, Source};
use crate::data::write_number;

impl Model {
    /// For each function, a machine that maps the parameters to its values on the grid. One that is
    /// constant gives a single value.
    pub fn tabulate(
        text: &str,
        sources: &[Source],
        functions: &[&str],
        grid: &[f64],
    ) -> Result<Vec<Machine>, Vec<Problem>> {
        let points: Vec<String> = grid.iter().map(|&x| write_number(x)).collect();
        let mut text = format!("{text}\n_grid = [{}]", points.join(", "));
        for (idx, function) in functions.iter().enumerate() {
            text += &format!("\n_tabulated{idx} = {function}(_grid)");
        }
        let model = Self::compile(&text, sources)?;
        let definitions = &model.parts.definitions;
        let calls = &definitions[definitions.len() - functions.len()..];
        Ok(calls.iter().map(|&(_, node)| model.by_parameters(&[node])).collect())
    }
}
