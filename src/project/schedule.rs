//! Which of many wanted fits goes next, and the results that need not be found again.

use super::runs::Fitted;
use super::{Gallery, Spec};
use std::collections::VecDeque;
use std::ops::Deref;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    /// Nobody is looking at it.
    Background,
    /// A button was pressed for it.
    Asked,
    /// It follows something that is being moved.
    Live,
}

pub type Ticket = u32;

/// The fits that are wanted. One at a time has the turn.
#[derive(Default)]
pub struct Line {
    /// In order of arrival.
    places: Vec<(Ticket, Urgency, Spec)>,
    turn: Option<Ticket>,
    last_ticket: Ticket,
}

impl Line {
    pub fn join(&mut self, spec: Spec, urgency: Urgency) -> Ticket {
        self.last_ticket += 1;
        self.places.push((self.last_ticket, urgency, spec));
        self.last_ticket
    }

    pub fn leave(&mut self, ticket: Ticket) {
        self.places.retain(|place| place.0 != ticket);
        self.turn.take_if(|turn| *turn == ticket);
    }

    /// Gives the turn to the first of the most urgent, if it is at least as urgent as `least`. A fit
    /// under way loses its turn only to a more urgent one that wants a different result.
    pub fn advance(&mut self, least: Urgency) {
        let running = self.places.iter().find(|place| Some(place.0) == self.turn);
        let first = self.places.iter().rev().filter(|place| place.1 >= least).max_by_key(|place| place.1);
        let takes_over = |first: &&(_, _, _)| running.is_none_or(|now| first.1 > now.1 && first.2 != now.2);
        self.turn = first.filter(takes_over).map(|first| first.0).or(self.turn);
    }

    pub fn has_turn(&self, ticket: Ticket) -> bool {
        self.turn == Some(ticket)
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }
}

/// The results that were used last, each with whether its gallery was asked for.
pub struct Recent<F>(VecDeque<(F, bool)>);

impl<F> Default for Recent<F> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<F: Clone + Deref<Target = Fitted>> Recent<F> {
    const MAX_RESULTS: usize = 200;
    /// About 100 MB.
    const MAX_NUMBERS: usize = 12_000_000;

    pub fn get(&mut self, spec: &Spec, needs_gallery: bool) -> Option<F> {
        let suits = |(fitted, is_whole): &(F, bool)| *is_whole >= needs_gallery && fitted.spec == *spec;
        let found = self.0.remove(self.0.iter().position(suits)?)?;
        self.0.push_front(found.clone());
        Some(found.0)
    }

    pub fn put(&mut self, fitted: F, is_whole: bool) {
        self.0.push_front((fitted, is_whole));
        let mut total = 0;
        let has_room = |(fitted, _): &&(F, bool)| {
            total += n_numbers(fitted);
            total <= Self::MAX_NUMBERS
        };
        self.0.truncate(self.0.iter().take_while(has_room).count().clamp(1, Self::MAX_RESULTS));
    }
}

/// Roughly, in its draws, its smoothed densities and the model's copy of the data.
fn n_numbers(Fitted { model, report, .. }: &Fitted) -> usize {
    let drawn = |gallery: &Gallery| gallery.draws.columns.iter().map(|column| column.len() + 20_000).sum();
    let n_cells: usize = model.parts.columns.iter().map(|column| column.rows.len()).sum();
    report.gallery.as_ref().map_or(0, drawn) + 3 * n_cells
}

#[cfg(test)]
mod tests {
    use super::Urgency::{Asked, Background, Live};
    use super::*;
    use crate::project::Project;
    use proptest::prelude::*;

    fn spec(seed: u64) -> Spec {
        let mut spec = Project::default().spec(0);
        spec.settings.seed = seed;
        spec
    }

    #[test]
    fn only_a_more_urgent_and_different_fit_interrupts() {
        let mut line = Line::default();
        let join = |line: &mut Line, seed, urgency| {
            let ticket = line.join(spec(seed), urgency);
            line.advance(Background);
            ticket
        };
        let first = join(&mut line, 1, Background);
        let twin = join(&mut line, 1, Asked);
        assert!(line.has_turn(first));
        let live = join(&mut line, 2, Live);
        let rival = join(&mut line, 3, Live);
        assert!(line.has_turn(live));
        for (done, next) in [(live, rival), (rival, twin)] {
            line.leave(done);
            line.advance(Asked);
            assert!(line.has_turn(next));
        }
        line.leave(twin);
        line.advance(Asked);
        assert!(!line.has_turn(first));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn all_are_served_by_urgency_and_then_by_arrival(ranks in prop::collection::vec(0..3usize, 0..12)) {
            let mut line = Line::default();
            let join = |(idx, &rank): (usize, &usize)| (rank, line.join(spec(idx as u64), [Live, Asked, Background][rank]));
            let mut expected: Vec<_> = ranks.iter().enumerate().map(join).collect();
            expected.sort();
            for (_, ticket) in expected {
                line.advance(Background);
                prop_assert!(line.has_turn(ticket));
                line.leave(ticket);
            }
            prop_assert!(line.is_empty());
        }
    }
}
