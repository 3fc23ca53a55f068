//! The syntax tree.

use crate::model::Span;

#[derive(Debug, Clone, Copy)]
pub struct Name<'t> {
    pub text: &'t str,
    pub span: Span,
}

#[derive(Debug)]
pub enum Statement<'t> {
    Draw(Draw<'t>),
    Define {
        name: Name<'t>,
        value: Term<'t>,
    },
    /// `name[index] = value`, which holds one entry of a vector parameter.
    Hold(Hold<'t>),
    Function {
        name: Name<'t>,
        parameters: Vec<Name<'t>>,
        body: Term<'t>,
    },
    /// `loglike += term`.
    Loglike(Term<'t>),
    /// A line that did not parse. The name it began with is kept, so that its uses raise no more errors.
    Broken(Option<Name<'t>>),
}

#[derive(Debug)]
pub struct Hold<'t> {
    pub name: Name<'t>,
    pub index: Term<'t>,
    pub value: Term<'t>,
    /// Everything to the left of the `=`.
    pub left_side: Span,
}

/// `name[size] ~ distribution(arguments) in [from, to] periodic weight formula`.
#[derive(Debug)]
pub struct Draw<'t> {
    pub name: Name<'t>,
    pub size: Option<Term<'t>>,
    pub distribution: Name<'t>,
    pub arguments: Vec<Term<'t>>,
    pub bounds: Option<Box<[Term<'t>; 2]>>,
    pub periodic: Option<Span>,
    pub weight: Option<Term<'t>>,
    /// Everything to the right of the `~`.
    pub right_side: Span,
}

#[derive(Debug)]
pub struct Term<'t> {
    pub kind: TermKind<'t>,
    pub span: Span,
}

#[derive(Debug)]
pub enum TermKind<'t> {
    Number(f64),
    Quoted(&'t str),
    Name(&'t str),
    Call(Name<'t>, Vec<Term<'t>>),
    Index(Box<Term<'t>>, Box<Term<'t>>),
    List(Vec<Term<'t>>),
    Negate(Box<Term<'t>>),
    Power(Box<Term<'t>>, Box<Term<'t>>),
    /// Operators of one precedence, from left to right. A long sum is wide, not deep.
    Chain(Box<Term<'t>>, Vec<(Operator, Term<'t>)>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Equal,
    NotEqual,
}

impl Operator {
    /// Comparisons are 0, sums 1 and products 2.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Add | Self::Subtract => 1,
            Self::Multiply | Self::Divide => 2,
            _ => 0,
        }
    }
}

impl<'t> Statement<'t> {
    pub fn name(&self) -> Option<Name<'t>> {
        match self {
            Self::Draw(Draw { name, .. }) | Self::Define { name, .. } | Self::Function { name, .. } => {
                Some(*name)
            }
            Self::Broken(name) => *name,
            Self::Loglike(_) | Self::Hold(_) => None,
        }
    }
}

impl<'t> Draw<'t> {
    pub fn terms(&self) -> impl Iterator<Item = &Term<'t>> {
        let ends = self.bounds.iter().flat_map(|ends| ends.iter());
        self.arguments.iter().chain(&self.size).chain(ends).chain(&self.weight)
    }
}

impl<'t> Term<'t> {
    pub fn children(&self) -> Vec<&Self> {
        match &self.kind {
            TermKind::Number(_) | TermKind::Quoted(_) | TermKind::Name(_) => Vec::new(),
            TermKind::Call(_, terms) | TermKind::List(terms) => terms.iter().collect(),
            TermKind::Index(a, b) | TermKind::Power(a, b) => vec![a, b],
            TermKind::Negate(term) => vec![term],
            TermKind::Chain(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, term)| term)).collect()
            }
        }
    }
}
