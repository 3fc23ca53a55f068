//! Stores a list of floats exactly. JSON has no NaN or infinity, so those are spelt out.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Cell {
    Finite(f64),
    /// Null for a missing cell, or "inf" or "-inf".
    Other(Option<String>),
}

pub fn serialize<S: Serializer>(values: &[f64], serializer: S) -> Result<S::Ok, S::Error> {
    if !serializer.is_human_readable() {
        // As one run of bytes, a long column is sent and saved many times faster.
        let mut bytes = vec![[0; 8]; values.len()];
        bytes.iter_mut().zip(values).for_each(|(bytes, value)| *bytes = value.to_le_bytes());
        return serializer.serialize_bytes(bytes.as_flattened());
    }
    let cell = |&x: &f64| {
        if x.is_finite() { Cell::Finite(x) } else { Cell::Other((!x.is_nan()).then(|| x.to_string())) }
    };
    serializer.collect_seq(values.iter().map(cell))
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<f64>, D::Error> {
    if !deserializer.is_human_readable() {
        let bytes: &[u8] = Deserialize::deserialize(deserializer)?;
        return Ok(bytes.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect());
    }
    let value = |cell| match cell {
        Cell::Finite(x) => Ok(x),
        Cell::Other(word) => word.map_or(Ok(f64::NAN), |word| word.parse().map_err(D::Error::custom)),
    };
    Vec::<Cell>::deserialize(deserializer)?.into_iter().map(value).collect()
}

/// The same for a list of lists.
pub mod nested {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize)]
    struct Lent<'a>(#[serde(with = "super")] &'a [f64]);

    #[derive(Deserialize)]
    struct Owned(#[serde(with = "super")] Vec<f64>);

    pub fn serialize<S: Serializer>(lists: &[Vec<f64>], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(lists.iter().map(|list| Lent(list)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Vec<f64>>, D::Error> {
        Ok(Vec::<Owned>::deserialize(deserializer)?.into_iter().map(|list| list.0).collect())
    }
}
