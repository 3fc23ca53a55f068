//! The keys `graph`, `across` and `up`, with which a widget draws its model's own functions.

use crate::data::require_name;
use crate::lab::Options;
use crate::lab::options::range;
use crate::plot::Axis;
use crate::plot::graphs::Plan;

const MAX_GRAPHS: usize = 12;
/// There are no more colours than this.
const MAX_FUNCTIONS: usize = 6;

/// None if there is no `graph`.
pub fn read(options: &mut Options) -> Option<Plan> {
    let graphs = options.each("graph", graph);
    let (across, up) = (options.parsed("across", axis), options.parsed("up", axis));
    if graphs.len() > MAX_GRAPHS {
        options.complain("graph", format!("A widget is limited to {MAX_GRAPHS} graphs."));
    }
    if !options.has("graph") {
        for key in ["across", "up"] {
            if options.has(key) {
                options.complain(key, format!("`{key}:` is an axis of a `graph`, and there is none."));
            }
        }
        return None;
    }
    options.require("across");
    let across = across?;
    if across.range.is_none() {
        options.complain("across", "Give the range too, as in `across: x from 0 to 1`.");
    }
    Some(Plan { axes: [across, up.unwrap_or_else(|| Axis::new("Value"))], graphs })
}

/// Reads `Title: f, g`, in which the title is optional.
fn graph(text: &str) -> Result<(String, Vec<String>), String> {
    let (title, names) = text.rsplit_once(':').unwrap_or((text, text));
    let names: Vec<String> = names.split(',').map(|name| name.trim().to_owned()).collect();
    if names.len() > MAX_FUNCTIONS || names.iter().any(|name| require_name(name).is_err()) {
        return Err(format!(
            "Write a title and the names of up to {MAX_FUNCTIONS} of the model's functions, as in `Peaks: f, g`."
        ));
    }
    Ok((title.trim().to_owned(), names))
}

/// Reads `label from 0 to 1, log`, in which all but the label is optional.
fn axis(text: &str) -> Result<Axis, String> {
    let (text, is_log) = text.strip_suffix(", log").map_or((text, false), |rest| (rest, true));
    let (label, ends) = match text.rsplit_once(" from ").filter(|(_, ends)| ends.contains(" to ")) {
        Some((label, ends)) => (label, Some(range(ends)?)),
        None => (text, None),
    };
    if is_log && ends.is_some_and(|(low, _)| low <= 0.0) {
        return Err("A log axis must start above zero.".to_owned());
    }
    Ok(Axis { is_log, range: ends, ..Axis::new(label.trim()) })
}
