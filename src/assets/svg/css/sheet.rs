//! Reads style sheets and `style` attributes, and fills in their variables.

use std::collections::BTreeMap;
use std::rc::Rc;

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, Delimiter, Parser, ParserState, QualifiedRuleParser, RuleBodyItemParser,
    RuleBodyParser, StyleSheetParser, Token, parse_important,
};

use super::Unused;

/// Variables that name each other can double in length at every step.
const MAX_VARIABLE_BYTES: usize = 1 << 16;

pub type Parsed<T> = Result<T, cssparser::ParseError<()>>;
/// Custom properties by name, with no `var()` left in them.
pub type Variables = BTreeMap<String, String>;

#[derive(Clone)]
pub struct Declaration {
    pub name: String,
    pub value: String,
    pub important: bool,
}

pub struct Rule {
    /// One selector, with no comma.
    pub selector: String,
    pub declarations: Rc<[Declaration]>,
}

pub fn rules(sheet: &str, unused: &mut Unused) -> Vec<Rule> {
    SheetParser(unused).read(&mut Parser::new(sheet))
}

pub fn declarations(style: &str, unused: &mut Unused) -> Vec<Declaration> {
    read_block(&mut Parser::new(style), unused)
}

fn read_block(input: &mut Parser, unused: &mut Unused) -> Vec<Declaration> {
    let mut block = BlockParser;
    RuleBodyParser::new(input, &mut block)
        .filter_map(|item| item.map_err(|(_, text, _)| unused.add(text)).ok())
        .collect()
}

/// Consumes all that is left.
fn rest<'i>(input: &mut Parser<'i>) -> Parsed<&'i str> {
    let start = input.position();
    while input.next().is_ok() {}
    Ok(input.slice_from(start).trim())
}

struct BlockParser;

impl<'i> DeclarationParser<'i> for BlockParser {
    type Declaration = Declaration;
    type Error = ();

    fn parse_value(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>, _: &ParserState) -> Parsed<Declaration> {
        let name = if name.starts_with("--") { name.to_string() } else { name.to_ascii_lowercase() };
        let value = input.parse_until_before(Delimiter::Bang, rest)?.into();
        Ok(Declaration { name, value, important: input.try_parse(parse_important).is_ok() })
    }
}

impl AtRuleParser<'_> for BlockParser {
    type Prelude = ();
    type AtRule = Declaration;
    type Error = ();
}

impl QualifiedRuleParser<'_> for BlockParser {
    type Prelude = ();
    type QualifiedRule = Declaration;
    type Error = ();
}

impl RuleBodyItemParser<'_, Declaration, ()> for BlockParser {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        false
    }
}

struct SheetParser<'a>(&'a mut Unused);

impl SheetParser<'_> {
    fn read(&mut self, input: &mut Parser) -> Vec<Rule> {
        let items: Vec<_> = StyleSheetParser::new(input, self).collect();
        let name = |text: &str| text.split('{').next().unwrap_or_default().to_owned();
        items.into_iter().flat_map(|item| item.map_err(|(_, text, _)| self.0.add(&name(text)))).flatten().collect()
    }
}

impl<'i> QualifiedRuleParser<'i> for SheetParser<'_> {
    type Prelude = Vec<&'i str>;
    type QualifiedRule = Vec<Rule>;
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<Vec<&'i str>> {
        input.parse_comma_separated(rest)
    }

    fn parse_block(&mut self, selectors: Vec<&'i str>, _: &ParserState, input: &mut Parser<'i>) -> Parsed<Vec<Rule>> {
        let declarations: Rc<[Declaration]> = read_block(input, self.0).into();
        let rule = |selector: &str| Rule { selector: selector.into(), declarations: declarations.clone() };
        Ok(selectors.into_iter().map(rule).collect())
    }
}

impl<'i> AtRuleParser<'i> for SheetParser<'_> {
    /// Whether the rules inside apply to a screen in light mode.
    type Prelude = bool;
    type AtRule = Vec<Rule>;
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<bool> {
        let condition = rest(input)?.to_ascii_lowercase().replace(char::is_whitespace, "");
        match (name.to_ascii_lowercase().as_str(), condition.as_str()) {
            ("media", "all" | "screen" | "(prefers-color-scheme:light)") => Ok(true),
            ("media", "print" | "(prefers-color-scheme:dark)") | ("font-face" | "keyframes", _) => Ok(false),
            _ => Err(cssparser::ParseError::unexpected_token()),
        }
    }

    fn parse_block(&mut self, applies: bool, _: &ParserState, input: &mut Parser<'i>) -> Parsed<Vec<Rule>> {
        if applies { Ok(self.read(input)) } else { rest(input).map(|_| Vec::new()) }
    }
}

/// Adds an element's own custom properties to those that it inherits. They may name each other in any order, and those
/// that do so in a circle have no value.
pub fn define(variables: &mut Variables, mut own: BTreeMap<&str, &str>) {
    own.keys().for_each(|name| drop(variables.remove(*name)));
    let is_ready = |value: &str, own: &BTreeMap<&str, &str>| {
        !value.split(|letter: char| letter.is_whitespace() || "(),".contains(letter)).any(|word| own.contains_key(word))
    };
    while let Some((name, value)) = own.iter().map(|(name, value)| (*name, *value)).find(|it| is_ready(it.1, &own)) {
        own.remove(name);
        let value = substitute(value, variables);
        variables.extend(value.map(|value| (name.into(), value)));
    }
}

/// `value` with each `var()` filled in, the light side of each `light-dark()`, and no comments. `None` if a variable
/// has no value and no fallback.
pub fn substitute(value: &str, variables: &Variables) -> Option<String> {
    let mut text = String::new();
    copy(&mut Parser::new(value), variables, &mut text).ok().map(|()| text.trim().into())
}

fn copy(input: &mut Parser, variables: &Variables, text: &mut String) -> Parsed<()> {
    loop {
        let start = input.position();
        let Ok(token) = input.next_including_whitespace_and_comments().cloned() else { return Ok(()) };
        match token {
            Token::Function(name) if name.eq_ignore_ascii_case("var") => input.parse_nested_block(|input| {
                let Some(value) = variables.get(&*input.expect_ident_cloned()?) else {
                    input.expect_comma()?;
                    return copy(input, variables, text);
                };
                if text.len() + value.len() > MAX_VARIABLE_BYTES {
                    return Err(cssparser::ParseError::unexpected_token());
                }
                text.push_str(value);
                rest(input).map(drop)
            })?,
            Token::Function(name) if name.eq_ignore_ascii_case("light-dark") => input.parse_nested_block(|input| {
                input.parse_until_before(Delimiter::Comma, |input| copy(input, variables, text))?;
                rest(input).map(drop)
            })?,
            Token::Function(_) | Token::ParenthesisBlock => {
                text.push_str(input.slice_from(start));
                input.parse_nested_block(|input| copy(input, variables, text))?;
                text.push(')');
            }
            Token::Comment(_) => text.push(' '),
            _ => text.push_str(input.slice_from(start)),
        }
    }
}
