//! Keeps what was costly to make for as long as it is asked for.

use std::sync::Arc;

/// Values must be pure functions of their keys: a take may not depend on what is remembered.
pub struct Memo<K, V> {
    fresh: Vec<(K, Arc<V>)>,
    stale: Vec<(K, Arc<V>)>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { fresh: Vec::new(), stale: Vec::new() }
    }
}

impl<K: PartialEq, V> Memo<K, V> {
    pub fn get(&mut self, key: K, make: impl FnOnce(&K) -> V) -> Arc<V> {
        if let Some((_, value)) = self.fresh.iter().find(|entry| entry.0 == key) {
            return value.clone();
        }
        let kept = self.stale.iter().position(|entry| entry.0 == key).map(|index| self.stale.swap_remove(index).1);
        let value = kept.unwrap_or_else(|| Arc::new(make(&key)));
        self.fresh.push((key, value.clone()));
        value
    }

    /// Forgets whatever was not asked for since the last call.
    pub fn age(&mut self) {
        self.stale = std::mem::take(&mut self.fresh);
    }
}
