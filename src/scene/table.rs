//! Large things by name, which copies of the table share.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Serialize, Serializer};

/// In letters. A name becomes part of a file's.
pub const MAX_NAME: usize = 48;

/// In the order of their names.
#[derive(Debug)]
pub struct Table<T>(BTreeMap<String, Arc<T>>);

impl<T> Table<T> {
    pub fn get(&self, name: &str) -> Option<&Arc<T>> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Arc<T>)> + Clone {
        self.0.iter().map(|(name, item)| (name.as_str(), item))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.0.keys().map(String::as_str)
    }

    pub fn values(&self) -> impl Iterator<Item = &Arc<T>> + Clone {
        self.0.values()
    }

    /// It copies each that it reaches, if that is shared.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T>
    where
        T: Clone,
    {
        self.0.values_mut().map(Arc::make_mut)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn insert(&mut self, name: impl Into<String>, item: impl Into<Arc<T>>) {
        self.0.insert(name.into(), item.into());
    }

    pub fn remove(&mut self, name: &str) -> Option<Arc<T>> {
        self.0.remove(name)
    }

    /// `wanted`, or if that is taken, the first of "wanted 2", "wanted 3" and so on that is free.
    pub fn fresh_name(&self, wanted: &str) -> String {
        let with = |ending: String| wanted.chars().take(MAX_NAME - ending.len()).chain(ending.chars()).collect();
        let mut names = std::iter::once(String::new()).chain((2..).map(|number| format!(" {number}"))).map(with);
        names.find(|name: &String| !self.0.contains_key(name)).expect("the numbers never run out")
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Clone for Table<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// What two tables share is not read.
impl<T: PartialEq> PartialEq for Table<T> {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = self.0.iter().zip(&other.0);
        self.len() == other.len()
            && pairs.all(|(one, other)| one.0 == other.0 && Arc::ptr_eq(one.1, other.1) || one == other)
    }
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, item)| (name, &**item)))
    }
}
