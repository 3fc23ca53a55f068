//! Where a link between files of the repository leads in the app.

use crate::lab::options::is_id;

/// A page of the help, and perhaps a heading on it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    /// Its file under `docs/`, without `.md`.
    pub page: String,
    /// Empty for the top.
    pub anchor: String,
}

impl Place {
    /// The page that lists the others.
    pub const INDEX: &str = "README";

    pub fn top(page: &str) -> Self {
        Self { page: page.to_owned(), anchor: String::new() }
    }

    pub fn href(&self) -> String {
        let path = if self.page == Self::INDEX { String::new() } else { format!("/{}", self.page) };
        let query = if self.anchor.is_empty() { String::new() } else { format!("?at={}", self.anchor) };
        format!("#/help{path}{query}")
    }

    /// From the site's root. None if the name, which may come from any address, would lead out of `docs/`.
    pub fn file(&self) -> Option<String> {
        self.page.split('/').all(is_id).then(|| format!("docs/{}.md", self.page))
    }

    /// None if the link, written on page `from`, is not to a page.
    pub fn linked(from: &str, link: &str) -> Option<Self> {
        let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
        let page = match path {
            "" => from.to_owned(),
            _ => file(from, path).strip_prefix("docs/")?.strip_suffix(".md")?.to_owned(),
        };
        Some(Self { page, anchor: anchor.to_owned() }).filter(|place| place.file().is_some())
    }
}

/// The file that a relative path on page `from` names, from the root.
pub fn file(from: &str, path: &str) -> String {
    let mut segments: Vec<&str> = ["docs"].into_iter().chain(from.split('/')).collect();
    segments.pop();
    for segment in path.split('/') {
        match segment {
            ".." => _ = segments.pop(),
            "." => {}
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}

/// The app's address for a link to a page, or to a lab's file.
pub fn address(from: &str, link: &str) -> Option<String> {
    let lab = || Some(format!("#/labs/{}", file(from, link).strip_prefix("labs/")?.strip_suffix(".md")?));
    Place::linked(from, link).map(|place| place.href()).or_else(lab)
}
