//! One of a project's models.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NamedModel {
    pub name: String,
    pub text: String,
    /// The column to plot against, where the user has chosen one.
    pub x: Option<String>,
}

impl NamedModel {
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.to_owned(), x: None }
    }
}
