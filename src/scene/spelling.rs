//! Other ways to write the same value, which people and scripts use and serde would refuse.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::Value;

use super::Scene;

/// Each field that takes one of a few words, with each of those. The schema knows them, and knows them from free text.
static KEYWORDS: LazyLock<HashSet<(String, String)>> = LazyLock::new(|| {
    let (schema, mut keywords) = (schemars::schema_for!(Scene).to_value(), HashSet::new());
    find_keywords(&schema, &schema, None, &mut keywords);
    keywords
});

/// Rewrites `24.0` as 24 and `"Linear"` as `"linear"`, all through the value of `field`.
pub(super) fn standardise(field: &str, value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| standardise(field, item)),
        Value::Object(fields) => fields.iter_mut().for_each(|(field, value)| standardise(field, value)),
        Value::Number(number) if number.is_f64() => {
            // Bit for bit, so that -0.0 stays as it was saved.
            let is_whole = |real: &f64| real.abs() < 1e15 && (*real as i64 as f64).to_bits() == real.to_bits();
            number.as_f64().filter(is_whole).into_iter().for_each(|whole| *number = (whole as i64).into());
        }
        Value::String(word) if KEYWORDS.contains(&(field.into(), word.to_ascii_lowercase())) => {
            word.make_ascii_lowercase();
        }
        _ => {}
    }
}

/// `part` of the `schema` describes the value of `field`.
fn find_keywords(schema: &Value, part: &Value, field: Option<&str>, found: &mut HashSet<(String, String)>) {
    for (rule, value) in part.as_object().into_iter().flatten() {
        let each = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        match (rule.as_str(), field) {
            ("enum" | "const", Some(field)) => {
                found.extend(each.iter().filter_map(|word| Some((field.into(), word.as_str()?.into()))));
            }
            ("properties", _) => {
                let fields = value.as_object().into_iter().flatten();
                fields.for_each(|(field, part)| find_keywords(schema, part, Some(field), found));
            }
            ("$ref", _) => {
                let target = value.as_str().and_then(|link| schema.pointer(link.trim_start_matches('#')));
                target.into_iter().for_each(|part| find_keywords(schema, part, field, found));
            }
            ("items" | "anyOf" | "oneOf" | "allOf" | "then", _) => {
                each.iter().for_each(|part| find_keywords(schema, part, field, found));
            }
            _ => {}
        }
    }
}
