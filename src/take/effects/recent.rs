//! A map that forgets what was used least recently.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub struct Recent<K, V> {
    items: BTreeMap<K, Item<V>>,
    /// The keys by their last use.
    order: BTreeMap<u64, K>,
    uses: u64,
    size: usize,
}

struct Item<V> {
    value: V,
    size: usize,
    used: u64,
}

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self { items: BTreeMap::new(), order: BTreeMap::new(), uses: 0, size: 0 }
    }
}

impl<K: Ord + Copy, V> Recent<K, V> {
    /// The sum of the sizes of its items.
    pub fn size(&self) -> usize {
        self.size
    }

    /// It counts as a use.
    pub fn get(&mut self, key: K) -> Option<&V> {
        let item = self.items.get_mut(&key)?;
        self.order.remove(&item.used);
        self.uses += 1;
        item.used = self.uses;
        self.order.insert(item.used, key);
        Some(&item.value)
    }

    pub fn range(&self, keys: RangeInclusive<K>) -> impl DoubleEndedIterator<Item = (K, &V)> {
        self.items.range(keys).map(|(&key, item)| (key, &item.value))
    }

    pub fn insert(&mut self, key: K, value: V, size: usize) {
        self.remove(key);
        self.uses += 1;
        self.size += size;
        self.order.insert(self.uses, key);
        self.items.insert(key, Item { value, size, used: self.uses });
    }

    pub fn remove(&mut self, key: K) -> Option<V> {
        let item = self.items.remove(&key)?;
        self.order.remove(&item.used);
        self.size -= item.size;
        Some(item.value)
    }

    /// Takes out items until the rest fit in `budget`. The latest stays, however large it is.
    pub fn trim(&mut self, budget: usize) -> Vec<(K, V)> {
        let mut dropped = Vec::new();
        while self.size > budget
            && self.items.len() > 1
            && let Some((_, &key)) = self.order.first_key_value()
        {
            dropped.extend(self.remove(key).map(|value| (key, value)));
        }
        dropped
    }
}
