//! Changes to stored JSON that leave it well formed, and so get past its parser.

use credence::math::random::{index, stream};
use serde_json::{Value, json};

const NUMBERS: &str =
    "0 1 2 -1 0.5 255 100000 2147483648 4294967295 18446744073709551615 1e-320 1e308 -1e308";
const TEXTS: [&str; 9] = ["", " ", "x", "é", "1e308", "NaN", "-inf", "18446744073709551615", "{x}"];

/// One value is made extreme, or a list is made longer or shorter.
pub fn mangled(mut stored: Value, seed: u64) -> Value {
    let mut rng = stream(seed, &[]);
    let mut pick = |count: usize| index(&mut rng, count);
    let mut pointers = Vec::new();
    list(&stored, String::new(), &mut pointers);
    let Some(value) = stored.pointer_mut(&pointers[pick(pointers.len())]) else { return stored };
    let numbers: Vec<&str> = NUMBERS.split(' ').collect();
    match value {
        Value::Null | Value::Number(_) => *value = numbers[pick(numbers.len())].parse().unwrap(),
        Value::Bool(truth) => *truth = !*truth,
        Value::String(_) => *value = json!(TEXTS[pick(TEXTS.len())]),
        Value::Array(items) if !items.is_empty() && pick(2) == 0 => {
            items.push(items[pick(items.len())].clone())
        }
        Value::Array(items) => items.truncate(pick(items.len() + 1)),
        Value::Object(fields) => {
            let gone = fields.keys().nth(pick(fields.len() + 1)).cloned();
            fields.retain(|key, _| Some(key) != gone.as_ref());
        }
    }
    stored
}

/// Of a long list, only the first few items count.
fn list(value: &Value, pointer: String, pointers: &mut Vec<String>) {
    for (key, field) in value.as_object().into_iter().flatten() {
        list(field, format!("{pointer}/{key}"), pointers);
    }
    for (idx, item) in value.as_array().into_iter().flatten().take(4).enumerate() {
        list(item, format!("{pointer}/{idx}"), pointers);
    }
    pointers.push(pointer);
}
