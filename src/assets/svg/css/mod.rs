//! Applies a file's CSS as a browser does, and writes the result as plain SVG 1.1 attributes.
//!
//! usvg reads only CSS 2. It knows no variables, newer colours or CSS transforms, and where a browser drops a value
//! that it can't read and takes the one before, usvg paints black or nothing.

mod property;
mod sheet;
mod transform;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::rc::Rc;
use std::str::FromStr;

use kurbo::{Affine, Rect, Size};
use simplecss::{AttributeOperator, PseudoClass, Selector};
use svgtypes::{Length, LengthUnit};
use usvg::roxmltree::{Document, Node, NodeId};

use super::document::{MAX_DEPTH, MAX_XML_NODES, TOO_NESTED};
use property::{Property, Syntax};
use sheet::{Declaration, Variables};

const SVG: &str = "http://www.w3.org/2000/svg";
const XLINK: &str = "http://www.w3.org/1999/xlink";
/// simplecss lacks `:root`, so that is matched as an attribute of this name, which has the same specificity.
const ROOT: &str = "plash-root";
/// The most letters that are quoted of any CSS that was not used.
const MAX_QUOTE: usize = 60;

/// CSS that was not understood, as it is written in the file.
#[derive(Default)]
pub struct Unused(pub BTreeSet<String>);

impl Unused {
    fn add(&mut self, text: &str) {
        self.0.insert(text.trim().trim_end_matches(';').chars().take(MAX_QUOTE).collect());
    }
}

/// What some CSS needs to know of an element, and only usvg can tell.
#[derive(Clone, Copy, PartialEq)]
pub struct Measure {
    pub fill_box: Rect,
    pub stroke_box: Rect,
    /// Pixels of the page for each of its own units.
    pub scale: f64,
}

/// By id. `None` for an element that is yet to be measured, or that can't be.
pub type Measures = BTreeMap<String, Option<Measure>>;

/// The document with no CSS left in it. Elements that need a measure are added to `measures`, and written as if they
/// had no such CSS until they have one.
pub fn resolve(xml: &Document, measures: &mut Measures) -> Result<(String, Unused), String> {
    let mut unused = Unused::default();
    let sheets = xml.descendants().filter(|node| node.has_tag_name("style"));
    let sheets = sheets.filter(|node| node.attribute("type").is_none_or(|it| it.is_empty() || it == "text/css"));
    let text = |sheet: Node| sheet.children().filter(Node::is_text).filter_map(|it| it.text()).collect::<String>();
    let rules: Vec<sheet::Rule> = sheets.flat_map(|sheet| sheet::rules(&text(sheet), &mut unused)).collect();
    let selectors: Vec<String> = rules.iter().map(|it| it.selector.replace(":root", &format!("[{ROOT}]"))).collect();
    let mut matchers = Vec::new();
    for (rule, selector) in rules.iter().zip(&selectors) {
        match Selector::parse(selector) {
            Some(selector) => matchers.push((selector, &*rule.declarations)),
            None => unused.add(&rule.selector),
        }
    }
    matchers.sort_by_key(|(selector, _)| selector.specificity());
    let mut by_id = BTreeMap::new();
    xml.descendants().filter_map(|node| Some((node.attribute("id")?, node))).for_each(|(id, node)| {
        by_id.entry(id).or_insert(node);
    });
    let mut writer =
        PlainWriter { rules: matchers, by_id, measures, unused, copying: Vec::new(), count: 0, text: String::new() };
    writer.element(xml.root_element(), &Scope::default(), None)?;
    Ok((writer.text, writer.unused))
}

type Attributes<'a> = BTreeMap<&'a str, String>;

/// What an element takes from those around it. usvg sees to the rest of inheritance.
#[derive(Clone, Default)]
struct Scope {
    variables: Rc<Variables>,
    viewport: Size,
    stroke_width: Option<Length>,
    depth: u32,
}

struct PlainWriter<'a> {
    /// From the weakest to the strongest.
    rules: Vec<(Selector<'a>, &'a [Declaration])>,
    by_id: BTreeMap<&'a str, Node<'a, 'a>>,
    measures: &'a mut Measures,
    unused: Unused,
    /// The targets of the `use` elements that are being written.
    copying: Vec<NodeId>,
    /// Of the elements written so far.
    count: u32,
    text: String,
}

impl<'a> PlainWriter<'a> {
    fn element(&mut self, node: Node<'a, 'a>, outer: &Scope, id: Option<String>) -> Result<(), String> {
        let tag = node.tag_name().name();
        if node.tag_name().namespace().is_some_and(|it| it != SVG) || matches!(tag, "style" | "text") {
            return Ok(());
        }
        self.count += 1;
        let mut scope = Scope { depth: outer.depth + 1, ..outer.clone() };
        if scope.depth > MAX_DEPTH {
            return Err(TOO_NESTED.into());
        }
        if self.count > MAX_XML_NODES {
            return Err(format!(
                "with its clones it has over {MAX_XML_NODES} XML nodes, which is the limit; remove some"
            ));
        }
        let copy = self.start_tag(node, &mut scope, id);
        if let Some((target, id)) = copy {
            self.copying.push(target.id());
            self.element(target, &scope, Some(id))?;
            self.copying.pop();
        }
        node.children().filter(Node::is_element).try_for_each(|child| self.element(child, &scope, None))?;
        _ = write!(self.text, "</{tag}>");
        Ok(())
    }

    /// Variables pass from a `use` to what it shows, so then it needs a copy of its own: this returns the element to
    /// copy, and the copy's id. The copy goes inside the `use`, where usvg finds it but doesn't draw it.
    fn start_tag(
        &mut self,
        node: Node<'a, 'a>,
        scope: &mut Scope,
        id: Option<String>,
    ) -> Option<(Node<'a, 'a>, String)> {
        let mut attributes = other_attributes(node);
        if !self.copying.is_empty() {
            attributes.remove("id");
        }
        attributes.extend(id.map(|id| ("id", id)));
        attributes.append(&mut self.cascade(node, scope));
        self.place(&mut attributes, scope);
        self.keep_stroke_width(node, &mut attributes, scope);
        if matches!(node.tag_name().name(), "svg" | "symbol") {
            scope.viewport = viewport(node).unwrap_or(scope.viewport);
        }
        // usvg reads these two only from a style.
        let style = ["mix-blend-mode", "isolation"].map(|name| Some(format!("{name}:{};", attributes.remove(name)?)));
        attributes.insert("style", style.into_iter().flatten().collect());

        let link = attributes.get("href").filter(|_| node.has_tag_name("use") && !scope.variables.is_empty());
        let target = link.and_then(|link| self.by_id.get(link.trim().strip_prefix('#')?)).copied();
        let target = target.filter(|it| !self.copying.contains(&it.id()) && !node.ancestors().any(|up| up == *it));
        let copy = target.map(|target| (target, format!("plash-copy-{}", self.count)));
        attributes.extend(copy.as_ref().map(|(_, id)| ("href", format!("#{id}"))));

        _ = write!(self.text, "<{} xmlns=\"{SVG}\"", node.tag_name().name());
        for (name, value) in attributes {
            let value = value.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
            _ = write!(self.text, " {name}=\"{value}\"");
        }
        self.text.push('>');
        copy
    }

    /// Each property that the element sets, by the strongest of its declarations that is understood.
    fn cascade(&mut self, node: Node, scope: &mut Scope) -> Attributes<'static> {
        let inline = sheet::declarations(node.attribute("style").unwrap_or_default(), &mut self.unused);
        let presentation = presentation_attributes(node);
        let matching = self.rules.iter().filter(|(selector, _)| selector.matches(&Styled(node)));
        let mut declarations: Vec<&Declaration> =
            presentation.iter().chain(matching.flat_map(|(_, declarations)| *declarations)).chain(&inline).collect();
        declarations.sort_by_key(|declaration| declaration.important);

        let custom = declarations.iter().filter(|declaration| declaration.name.starts_with("--"));
        let custom: BTreeMap<&str, &str> = custom.map(|it| (it.name.as_str(), it.value.as_str())).collect();
        if !custom.is_empty() {
            sheet::define(Rc::make_mut(&mut scope.variables), custom);
        }

        let is_shape = matches!(node.tag_name().name(), "rect" | "circle" | "ellipse" | "image");
        let applies = |property: &&Property| match property.syntax {
            Syntax::Geometry => is_shape,
            _ => property.name != "background-color" || node.parent_element().is_none(),
        };
        // `None` for one that is settled as not set.
        let mut settled = BTreeMap::<&str, Option<String>>::new();
        for Declaration { name, value, .. } in declarations.into_iter().rev().filter(|it| !it.value.is_empty()) {
            for property in property::set_by(name).filter(applies) {
                if settled.contains_key(property.name) {
                    continue;
                }
                let full = sheet::substitute(value, &scope.variables).unwrap_or_else(|| "unset".into());
                let plain = match full.to_ascii_lowercase().as_str() {
                    "inherit" if property.initial.is_none() => Some(Some("inherit".into())),
                    "inherit" | "unset" | "revert" | "" => Some(None),
                    "initial" => Some(property.initial.map(String::from)),
                    _ => property.plain(&full).map(Some),
                };
                match plain {
                    Some(plain) => _ = settled.insert(property.name, plain),
                    None => self.unused.add(&format!("{name}: {value}")),
                }
            }
        }
        settled.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }

    /// Turns the transform properties into one matrix, and an origin that needs no box.
    fn place(&mut self, attributes: &mut Attributes, scope: &Scope) {
        let parts = ["translate", "rotate", "scale", "transform"].map(|name| {
            // `scale` is also an attribute of `feDisplacementMap`, and there it is a bare number.
            attributes.get(name).is_some_and(|value| value.contains('(')).then(|| attributes.remove(name)).flatten()
        });
        attributes.remove("transform");
        if parts.iter().all(Option::is_none) {
            return;
        }
        let mut reference = scope.viewport;
        if let Some(name) = attributes.remove("transform-box").filter(|name| name != "view-box") {
            let Some(measure) = self.measure(attributes, &format!("transform-box: {name}")) else { return };
            let area = if matches!(&*name, "fill-box" | "content-box") { measure.fill_box } else { measure.stroke_box };
            let origin = attributes.get("transform-origin").and_then(|it| svgtypes::TransformOrigin::from_str(it).ok());
            let offsets = origin.map_or([Length::zero(); 2], |origin| [origin.x_offset, origin.y_offset]);
            let along = |offset: Length, whole: f64| match offset.unit {
                LengthUnit::Percent => offset.number / 100.0 * whole,
                _ => offset.number,
            };
            let (x, y) = (area.x0 + along(offsets[0], area.width()), area.y0 + along(offsets[1], area.height()));
            attributes.insert("transform-origin", format!("{x}px {y}px"));
            reference = area.size();
        }
        let matrices = parts.iter().flatten().filter_map(|part| transform::matrix(part, reference));
        attributes.insert("transform", matrix_text(matrices.fold(Affine::IDENTITY, |product, next| product * next)));
    }

    /// A `non-scaling-stroke` has its width in pixels of the page.
    fn keep_stroke_width(&mut self, node: Node, attributes: &mut Attributes, scope: &mut Scope) {
        scope.stroke_width = attributes.get("stroke-width").and_then(|it| it.parse().ok()).or(scope.stroke_width);
        let is_shape = ["path", "line", "polyline", "polygon", "rect", "circle", "ellipse"];
        if attributes.get("vector-effect").is_some_and(|effect| effect == "non-scaling-stroke")
            && is_shape.contains(&node.tag_name().name())
            && let Some(Measure { scale, .. }) = self.measure(attributes, "vector-effect: non-scaling-stroke")
        {
            let width = scope.stroke_width.map_or(1.0, |width| width.number);
            attributes.insert("stroke-width", (width / scale).to_string());
        }
    }

    /// Gives the element an id if it has none. `need` is the CSS that goes unused without the measure.
    fn measure(&mut self, attributes: &mut Attributes, need: &str) -> Option<Measure> {
        let id = attributes.entry("id").or_insert_with(|| format!("plash-{}", self.count));
        let measure = *self.measures.entry(id.clone()).or_default();
        if measure.is_none() {
            self.unused.add(need);
        }
        measure
    }
}

fn is_property(name: &str) -> bool {
    property::set_by(name).any(|property| property.name == name && property.is_attribute())
}

/// The attributes that are CSS declarations, and the weakest of all.
fn presentation_attributes(node: Node) -> Vec<Declaration> {
    let attributes = node.attributes().filter(|it| it.namespace().is_none() && is_property(it.name()));
    let declarations = attributes.map(|attribute| {
        let (name, value) = (attribute.name(), attribute.value().trim());
        let matrix = Some(value).filter(|_| name == "transform").and_then(|it| svgtypes::Transform::from_str(it).ok());
        let matrix =
            matrix.map(|svgtypes::Transform { a, b, c, d, e, f }| matrix_text(Affine::new([a, b, c, d, e, f])));
        Declaration { name: name.into(), value: matrix.unwrap_or_else(|| value.into()), important: false }
    });
    declarations.collect()
}

fn other_attributes<'a>(node: Node<'a, 'a>) -> Attributes<'a> {
    let old_link = node.attribute((XLINK, "href")).map(|link| ("href", link));
    let plain = node.attributes().filter(|it| it.namespace().is_none() && !is_property(it.name()));
    old_link.into_iter().chain(plain.map(|it| (it.name(), it.value()))).map(|(name, it)| (name, it.into())).collect()
}

/// Both CSS and SVG read this.
fn matrix_text(matrix: Affine) -> String {
    format!("matrix({})", matrix.as_coeffs().map(|number| number.to_string()).join(","))
}

fn viewport(node: Node) -> Option<Size> {
    let view_box = node.attribute("viewBox").and_then(|it| svgtypes::ViewBox::from_str(it).ok());
    let side = |name: &str| Some(Length::from_str(node.attribute(name)?).ok()?.number);
    view_box.map(|it| Size::new(it.w, it.h)).or_else(|| Some(Size::new(side("width")?, side("height")?)))
}

struct Styled<'a, 'input>(Node<'a, 'input>);

impl simplecss::Element for Styled<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Styled)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Styled)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        match name {
            ROOT => self.0.parent_element().is_none(),
            _ => self.0.attribute(name).is_some_and(|value| operator.matches(value)),
        }
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
