//! A small cache. Every block asks for its models and tables again at each frame of a drag.

use std::cell::RefCell;

const N_REMEMBERED: usize = 24;

/// The results for the keys that were last asked for.
pub struct Recent<K, V>(RefCell<Vec<(K, V)>>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<K: PartialEq, V: Clone> Recent<K, V> {
    pub fn get(&self, key: K, work_out: impl FnOnce(&K) -> V) -> V {
        let mut entries = self.0.borrow_mut();
        let known = entries.iter().position(|(known, _)| *known == key).map(|at| entries.remove(at).1);
        let value = known.unwrap_or_else(|| work_out(&key));
        entries.truncate(N_REMEMBERED - 1);
        entries.insert(0, (key, value.clone()));
        value
    }
}
