//! The runs that a project keeps, so that they can be compared.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KeptRun {
    pub name: String,
}
