//! Any list as columns of its numbers. Names are kept, but only once for all the rows that are built alike, so a field
//! may be added to a row as freely as if each were stored by itself.

use ciborium::Value;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The bytes of a real number, which has 32 bits, and of a whole one.
const REAL: usize = 4;
const WHOLE: usize = 8;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Rows {
    /// For each row, the index of its layout.
    order: Vec<u32>,
    layouts: Vec<Layout>,
}

#[derive(Serialize, Deserialize)]
struct Layout {
    /// A row with all its numbers at zero.
    blank: Value,
    /// The first byte of every row's numbers, then the next, and so on: like bytes together pack well.
    planes: Value,
}

/// Gives `visit` each number of `value` that a column holds, always in the same order.
fn numbers(value: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| numbers(item, visit)),
        Value::Map(fields) => fields.iter_mut().for_each(|(_, field)| numbers(field, visit)),
        Value::Integer(whole) if u64::try_from(*whole).is_err() => {}
        Value::Integer(_) | Value::Float(_) => visit(value),
        _ => {}
    }
}

impl Rows {
    pub fn of<T: Serialize>(rows: &[T]) -> Self {
        // Each blank row, with the bytes of its rows and their count.
        let (mut groups, mut order) = (Vec::<(Value, Vec<u8>, usize)>::new(), Vec::new());
        for row in rows {
            let (mut blank, mut bytes) = (Value::serialized(row).expect("a row is plain data"), Vec::new());
            numbers(&mut blank, &mut |number| match number {
                Value::Float(real) => bytes.extend((std::mem::take(real) as f32).to_le_bytes()),
                Value::Integer(whole) => {
                    bytes.extend((i128::from(std::mem::replace(whole, 0.into())) as u64).to_le_bytes());
                }
                _ => {}
            });
            let index = groups.iter().position(|group| group.0 == blank).unwrap_or(groups.len());
            groups.extend((index == groups.len()).then_some((blank, Vec::new(), 0)));
            groups[index].1.extend(bytes);
            groups[index].2 += 1;
            order.push(index as u32);
        }
        let layout = |(blank, bytes, count): (Value, Vec<u8>, usize)| {
            let width = bytes.len() / count;
            let planes = (0..width).flat_map(|plane| bytes[plane..].iter().step_by(width).copied());
            Layout { blank, planes: Value::Bytes(planes.collect()) }
        };
        Self { order, layouts: groups.into_iter().map(layout).collect() }
    }

    /// `None` if a column has the wrong length, or a row can't be understood.
    pub fn rows<T: DeserializeOwned>(mut self) -> Option<Vec<T>> {
        let mut counts = vec![0_usize; self.layouts.len()];
        let rank = |&index: &u32| counts.get_mut(index as usize).map(|count| std::mem::replace(count, *count + 1));
        let ranks: Vec<usize> = self.order.iter().map(rank).collect::<Option<_>>()?;
        let row = |(&index, rank): (&u32, usize)| {
            let (Layout { blank, planes }, count) = (&mut self.layouts[index as usize], counts[index as usize]);
            let planes = planes.as_bytes().filter(|bytes| bytes.len().is_multiple_of(count))?;
            let (mut bytes, mut is_short) = (planes.iter().skip(rank).step_by(count), false);
            let mut next = || bytes.next().copied().unwrap_or_else(|| (is_short = true, 0).1);
            numbers(blank, &mut |number| match number {
                Value::Float(real) => *real = f32::from_le_bytes([(); REAL].map(|()| next())).into(),
                _ => *number = u64::from_le_bytes([(); WHOLE].map(|()| next())).into(),
            });
            (!is_short && bytes.next().is_none()).then(|| blank.deserialized().ok())?
        };
        self.order.iter().zip(ranks).map(row).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(default)]
    struct Old {
        id: u64,
        at: Option<[f32; 2]>,
        gone: i8,
    }

    #[derive(Debug, Default, PartialEq, Deserialize)]
    #[serde(default)]
    struct New {
        added: f32,
        at: Option<[f32; 2]>,
        id: u64,
    }

    fn sample() -> [Old; 3] {
        [(u64::MAX, Some([0.1, -3e9]), 4), (7, None, -4), (0, Some([f32::MIN_POSITIVE, 2.0]), 0)]
            .map(|(id, at, gone)| Old { id, at, gone })
    }

    #[test]
    fn rows_come_back_in_order_even_to_a_reader_with_other_fields() {
        assert_eq!(Rows::of(&sample()).rows::<Old>().unwrap(), sample());
        assert_eq!(
            Rows::of(&sample()).rows::<New>().unwrap(),
            sample().map(|Old { id, at, .. }| New { added: 0.0, at, id })
        );
    }

    #[test]
    fn rows_that_don_t_fit_their_columns_are_refused() {
        let damages: [fn(&mut Rows); 5] = [
            |rows| rows.order.push(0),
            |rows| rows.order[0] = 9,
            |rows| rows.layouts[0].planes = Value::Null,
            |rows| rows.layouts[1].planes.as_bytes_mut().unwrap().clear(),
            |rows| rows.layouts[1].planes.as_bytes_mut().unwrap().push(1),
        ];
        for damage in damages {
            let mut rows = Rows::of(&sample());
            damage(&mut rows);
            assert!(rows.rows::<Old>().is_none());
        }
    }
}
