//! The colours and dials of the cel look, and the ready styles.

use std::sync::LazyLock;

use schemars::{JsonSchema, Schema};
use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value, json};

use super::channel::{FRACTION, Spec, channels};
use super::color::Color;
use super::keys::{Keyed, Pair};

/// The ready styles by name. The first is the default.
const READY: [(&str, &str); 6] = [
    ("anime water", include_str!("../../presets/styles/anime-water.plashstyle")),
    ("flat cartoon", include_str!("../../presets/styles/flat-cartoon.plashstyle")),
    ("ink", include_str!("../../presets/styles/ink.plashstyle")),
    ("lava", include_str!("../../presets/styles/lava.plashstyle")),
    ("slime", include_str!("../../presets/styles/slime.plashstyle")),
    ("pixel art", include_str!("../../presets/styles/pixel-art.plashstyle")),
];

/// In a file, `"style": NAME` starts from a ready style, and any field given beside it wins.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(remote = "Self", deny_unknown_fields)]
#[schemars(rename = "Style", transform = allow_a_ready_style)]
pub struct Style {
    pub fill: Color,
    pub shade: Color,
    pub lit: Color,
    pub highlight: Color,
    pub froth: Color,
    pub ink: Color,
    /// Where the light is, in fractions of the canvas: `[0, 0]` is its top left and `[1, 1]` its bottom right.
    pub light: Keyed<Pair>,
    /// Scales every mark.
    pub size: Keyed<f64>,
    pub smoothness: Keyed<f64>,
    pub stretch: Keyed<f64>,
    pub tear: Keyed<f64>,
    pub shadow: Keyed<f64>,
    pub rim: Keyed<f64>,
    pub shine: Keyed<f64>,
    /// The ink line's width, in pixels at 1080p.
    pub line: Keyed<f64>,
    pub foam: Keyed<f64>,
    pub flow_lines: Keyed<f64>,
    pub drops: Keyed<f64>,
    pub crown: Keyed<f64>,
    pub boil: Keyed<f64>,
    /// The side of a pixel of pixel art, in canvas pixels; below 1 the drawing stays smooth.
    pub pixel: Keyed<f64>,
}

channels! {
    Style {
        light => Spec::new("Light", -10.0..=10.0)
            .tooltip("In fractions of the canvas. Drag the sun on the canvas to place it."),
        size => Spec::new("Size of marks", 0.25..=4.0).tooltip("Scales what the liquid is drawn with."),
        smoothness => Spec::new("Smoothness", FRACTION).tooltip("How long and simple the outline's curves are."),
        stretch => Spec::new("Stretch", FRACTION).tooltip("How far speed draws shapes out."),
        tear => Spec::new("Tear", FRACTION).tooltip("Hooks, scallops and holes in fast liquid."),
        shadow => Spec::new("Shadow", FRACTION).tooltip("The dark tone, away from the light."),
        rim => Spec::new("Lit rim", FRACTION).tooltip("The light tone, towards the light."),
        shine => Spec::new("Shine", FRACTION).tooltip("Highlights that travel with the flow."),
        line => Spec::new("Line", 0.0..=20.0).tooltip("The outline's width."),
        foam => Spec::new("Foam", FRACTION).tooltip("At impacts and crests."),
        flow_lines => Spec::new("Flow lines", FRACTION).tooltip("Streaks in fast liquid."),
        drops => Spec::new("Drops", FRACTION).tooltip("How much of the spray is drawn."),
        crown => Spec::new("Crown", FRACTION).tooltip("The far wall behind a splash."),
        boil => Spec::new("Line boil", FRACTION).tooltip("A wobble from drawing to drawing."),
        pixel => Spec::new("Pixel size", 0.0..=32.0).tooltip("For pixel art. At 0 the drawing is smooth."),
    }
}

impl Style {
    pub const EXTENSION: &str = "plashstyle";

    /// Each ready style with its name.
    pub fn ready() -> impl Iterator<Item = (&'static str, Self)> {
        READY.into_iter().map(|(name, json)| (name, serde_json::from_str(json).expect("a test reads every style")))
    }

    pub fn colors(&mut self) -> Vec<(&'static str, &mut Color)> {
        let Self { fill, shade, lit, highlight, froth, ink, .. } = self;
        vec![("fill", fill), ("shade", shade), ("lit", lit), ("highlight", highlight), ("froth", froth), ("ink", ink)]
    }
}

/// Any field of a style may be left to the ready style that it names.
fn allow_a_ready_style(schema: &mut Schema) {
    schema.remove("required");
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert("style".into(), json!({ "enum": READY.map(|(name, _)| name) }));
    }
}

impl Default for Style {
    fn default() -> Self {
        static FIRST: LazyLock<Style> = LazyLock::new(|| Style::ready().next().expect("there are ready styles").1);
        FIRST.clone()
    }
}

impl Serialize for Style {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Style {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Style;

            fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str("a style, such as { \"style\": \"lava\", \"line\": 2 }")
            }

            fn visit_map<A: MapAccess<'de>>(self, given: A) -> Result<Style, A::Error> {
                let fields = Completed { given, base: READY[0].1, seen: Vec::new(), lacking: None };
                Style::deserialize(de::value::MapAccessDeserializer::new(fields))
            }
        }
        deserializer.deserialize_map(Visitor)
    }
}

/// The given fields, then those that they lack from their ready style. Passing the given ones straight through,
/// rather than merging two JSON objects, keeps the place of an error.
struct Completed<A> {
    given: A,
    base: &'static str,
    seen: Vec<String>,
    lacking: Option<Vec<(String, Value)>>,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Completed<A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        let name = loop {
            if let Some(lacking) = &self.lacking {
                break lacking.last().map(|(name, _)| name.clone());
            }
            match self.given.next_key::<String>()? {
                Some(name) if name == "style" => self.base = ready_json(&self.given.next_value::<String>()?)?,
                Some(name) => {
                    self.seen.push(name.clone());
                    break Some(name);
                }
                None => {
                    let base: Map<String, Value> = serde_json::from_str(self.base).map_err(de::Error::custom)?;
                    self.lacking = Some(base.into_iter().filter(|(name, _)| !self.seen.contains(name)).collect());
                }
            }
        };
        name.map(|name| seed.deserialize(name.into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        match self.lacking.as_mut().and_then(Vec::pop) {
            Some((_, value)) => seed.deserialize(value).map_err(de::Error::custom),
            None => self.given.next_value_seed(seed),
        }
    }
}

fn ready_json<E: de::Error>(wanted: &str) -> Result<&'static str, E> {
    let found = READY.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, json)| *json);
    found.ok_or_else(|| E::custom(format!("no style is named {wanted:?}; there are {:?}", READY.map(|(name, _)| name))))
}
