//! The distributions that are not of one number, or not proper, and so have their own lowering.

pub struct Special {
    pub signature: &'static str,
    pub density_signature: Option<&'static str>,
    pub help: &'static str,
}

pub static SPECIAL_DISTRIBUTIONS: [Special; 4] = [
    Special {
        signature: "dirichlet(alpha)",
        density_signature: Some("dirichlet_lpdf(value, alpha)"),
        help: "Shares that add up to 1, with an entry of the list alpha for each.",
    },
    Special {
        signature: "flat()",
        density_signature: Some("flat_lpdf(value)"),
        help: "Every value is equally likely. It is improper, so there is no evidence.",
    },
    Special {
        signature: "measured(mean, sd)",
        density_signature: None,
        help: "An input with an uncertainty, which the data need not inform.",
    },
    Special {
        signature: "poisson_process(rate, total)",
        density_signature: None,
        help: "Event times with this rate, whose integral over the window is total.",
    },
];

impl Special {
    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }
}
