//! Which names are data, and which rows of them take part.
//!
//! A row with a missing cell is left out of every column that the model lines up with that cell's
//! column. Columns that never meet, such as two event lists side by side, keep their own rows.

use crate::data::{Column, Table};
use crate::model::parts::{DataColumn, Likelihood, Parts};
use crate::model::syntax::{Statement, Term, TermKind};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

/// A table that a model may use.
#[derive(Clone)]
pub struct Source<'d> {
    pub name: &'d str,
    pub table: &'d Table,
    /// The rows that the user has not excluded, in order.
    pub rows: Rc<[usize]>,
}

impl<'d> Source<'d> {
    pub fn whole(name: &'d str, table: &'d Table) -> Self {
        Self { name, table, rows: (0..table.n_rows()).collect() }
    }
}

impl Parts {
    /// None if the likelihood observes something that the model computes.
    pub fn observed_column(&self, likelihood: &Likelihood) -> Option<&DataColumn> {
        self.columns.iter().find(|column| column.node == likelihood.observed)
    }
}

/// The positions of a table, and of a column in it.
pub type ColumnId = (usize, usize);
type Group = BTreeSet<ColumnId>;

pub struct Columns<'d> {
    pub sources: &'d [Source<'d>],
    by_name: BTreeMap<String, Vec<ColumnId>>,
    rows: HashMap<ColumnId, Rc<[usize]>>,
}

impl<'d> Columns<'d> {
    pub fn new(sources: &'d [Source<'d>], statements: &[Statement]) -> Self {
        let mut by_name: BTreeMap<String, Vec<ColumnId>> = BTreeMap::new();
        for (table_idx, source) in sources.iter().enumerate() {
            for (column_idx, column) in source.table.columns.iter().enumerate() {
                let mut names = vec![column.name.clone(), format!("{}.{}", source.name, column.name)];
                let is_bare_list = source.table.columns.len() == 1 && column.heading.is_empty();
                if is_bare_list && source.name != column.name {
                    names.push(source.name.to_owned());
                }
                for name in names {
                    by_name.entry(name).or_default().push((table_idx, column_idx));
                }
            }
        }
        let mut columns = Self { sources, by_name, rows: HashMap::new() };
        for group in Grouping::of(&columns, statements) {
            columns.leave_out_gaps(&group);
        }
        columns
    }

    /// Tables of one length are lined up by position, so a gap in one must take that row from each.
    fn leave_out_gaps(&mut self, group: &Group) {
        let sources = self.sources;
        let n_rows = |id: &ColumnId| sources[id.0].rows.len();
        for len in group.iter().map(n_rows).collect::<BTreeSet<_>>() {
            let members: Vec<ColumnId> = group.iter().copied().filter(|id| n_rows(id) == len).collect();
            let mut is_whole = vec![true; len];
            for &id in &members {
                let values = &self.column(id).values;
                for (is_whole, &row) in is_whole.iter_mut().zip(&*sources[id.0].rows) {
                    *is_whole &= !values.is_missing(row);
                }
            }
            if is_whole.contains(&false) {
                for table in members.chunk_by(|a, b| a.0 == b.0) {
                    let rows = sources[table[0].0].rows.iter().zip(&is_whole);
                    let rows: Rc<[usize]> =
                        rows.filter_map(|(&row, &is_whole)| is_whole.then_some(row)).collect();
                    self.rows.extend(table.iter().map(|&id| (id, rows.clone())));
                }
            }
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    /// More than one means that the name is ambiguous.
    pub fn find(&self, name: &str) -> &[ColumnId] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn column(&self, id: ColumnId) -> &'d Column {
        &self.sources[id.0].table.columns[id.1]
    }

    pub fn rows(&self, id: ColumnId) -> Rc<[usize]> {
        self.rows.get(&id).unwrap_or(&self.sources[id.0].rows).clone()
    }

    pub fn all(&self) -> impl Iterator<Item = &'d Column> {
        self.sources.iter().flat_map(|source| &source.table.columns)
    }
}

struct Grouping<'a, 't> {
    columns: &'a Columns<'a>,
    /// The columns whose rows each definition or function ranges over.
    defined: HashMap<&'t str, Group>,
    groups: Vec<Group>,
}

impl<'a, 't> Grouping<'a, 't> {
    fn of(columns: &'a Columns, statements: &[Statement<'t>]) -> Vec<Group> {
        let mut grouping = Self { columns, defined: HashMap::new(), groups: Vec::new() };
        for statement in statements {
            let open = match statement {
                Statement::Define { value, .. } | Statement::Loglike(value) => grouping.open(value, &[]),
                Statement::Function { parameters, body, .. } => {
                    grouping.open(body, &parameters.iter().map(|name| name.text).collect::<Vec<_>>())
                }
                Statement::Draw(draw) => {
                    let mut open = grouping.named(draw.name.text);
                    for term in draw.terms() {
                        open.extend(grouping.open(term, &[]));
                    }
                    open
                }
                Statement::Hold(hold) => grouping.open(&hold.value, &[]),
                Statement::Broken(_) => Group::new(),
            };
            if let Statement::Define { name, .. } | Statement::Function { name, .. } = statement {
                grouping.defined.entry(name.text).or_default().extend(&open);
            }
            grouping.join(open);
        }
        grouping.groups
    }

    fn named(&self, name: &str) -> Group {
        self.columns.find(name).iter().chain(self.defined.get(name).into_iter().flatten()).copied().collect()
    }

    /// The columns whose rows the term ranges over. Those that it sums away form their own group.
    fn open(&mut self, term: &Term, hidden: &[&str]) -> Group {
        let mut parts: Vec<Group> =
            term.children().into_iter().map(|child| self.open(child, hidden)).collect();
        match &term.kind {
            TermKind::Name(name) if !hidden.contains(name) => parts.push(self.named(name)),
            TermKind::Call(name, _)
                if matches!(name.text, "sum" | "size" | "count_between") && !parts.is_empty() =>
            {
                let summed = parts.remove(0);
                self.join(summed);
            }
            TermKind::Call(name, _) => parts.extend(self.defined.get(name.text).cloned()),
            _ => {}
        }
        parts.into_iter().flatten().collect()
    }

    fn join(&mut self, mut group: Group) {
        if group.is_empty() {
            return;
        }
        let touching: Vec<Group> = self.groups.extract_if(.., |other| !other.is_disjoint(&group)).collect();
        group.extend(touching.into_iter().flatten());
        self.groups.push(group);
    }
}
