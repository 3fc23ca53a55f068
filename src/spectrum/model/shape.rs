//! The choices that make one model of a region differ from another.

#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    /// In order of channel, but for an expected line, which is last.
    pub components: Vec<Component>,
    pub background: Background,
    pub tails: Tails,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Component {
    /// What its parameters' names end in.
    pub number: usize,
    pub channel: f64,
    pub sigma: f64,
    /// As the annihilation line has, and a blend that cannot be parted.
    pub has_own_width: bool,
    pub role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// By the search.
    Found,
    /// By the user.
    Chosen,
    /// Where the others left a residual.
    Added,
    Neighbour,
    Expected,
}

/// From `Stepped` on, each has a slope and a step under every peak.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Background {
    Flat,
    Sloped,
    Stepped,
    Curved,
    Edged,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tails {
    None,
    Low,
    High,
    Both,
}

impl Component {
    /// Whether the evidence may do without it.
    pub fn is_optional(&self) -> bool {
        matches!(self.role, Role::Found | Role::Chosen | Role::Added)
    }

    pub fn name(&self, stem: &str) -> String {
        format!("{stem}{}", self.number)
    }
}

impl Tails {
    /// For each tail, its parameter, the argument that points it the right way, and a comment.
    pub(super) fn sides(self) -> &'static [(&'static str, &'static str, &'static str)] {
        const BOTH: [(&str, &str, &str); 2] = [
            ("tail", "z", "the share of each peak that is in its low tail"),
            ("high_tail", "-z", "the share of each peak that is in its high tail"),
        ];
        match self {
            Self::None => &[],
            Self::Low => &BOTH[..1],
            Self::High => &BOTH[1..],
            Self::Both => &BOTH,
        }
    }
}

impl Shape {
    pub fn optional(&self) -> impl Iterator<Item = &Component> {
        self.components.iter().filter(|component| component.is_optional())
    }

    pub fn with_own_width(&self, component: &Component, has_own_width: bool) -> Self {
        let changed = |&other: &Component| {
            if other.number == component.number { Component { has_own_width, ..other } } else { other }
        };
        Self { components: self.components.iter().map(changed).collect(), ..*self }
    }

    /// With its components numbered from 1, for people to read.
    pub fn renumbered(&self) -> Self {
        let numbered =
            self.components.iter().zip(1..).map(|(&component, number)| Component { number, ..component });
        Self { components: numbered.collect(), ..*self }
    }

    /// As in "2 peaks with a low tail on a stepped background".
    pub fn words(&self) -> String {
        let own = || self.components.iter().filter(|component| component.role != Role::Neighbour);
        let broad = own().filter(|component| component.has_own_width).count();
        let peaks = match (own().count(), broad) {
            (0, _) => "No peak".to_owned(),
            (1, 0) => "1 peak".to_owned(),
            (1, _) => "1 peak of its own width".to_owned(),
            (count, 0) => format!("{count} peaks"),
            (count, 1) => format!("{count} peaks, 1 of its own width,"),
            (count, _) => format!("{count} peaks, {broad} of their own widths,"),
        };
        let tails = match self.tails {
            Tails::None => "",
            Tails::Low => " with a low tail",
            Tails::High => " with a high tail",
            Tails::Both => " with both tails",
        };
        let background = match self.background {
            Background::Flat => "a flat background",
            Background::Sloped => "a sloped background",
            Background::Stepped => "a stepped background",
            Background::Curved => "a curved background",
            Background::Edged => "a Compton edge",
        };
        format!("{peaks}{tails} on {background}")
    }
}
