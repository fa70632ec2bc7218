//! XML as a tree. Watches and phones bend the rules, so namespaces and schemas are not checked.

use std::collections::HashMap;

use encoding_rs::Encoding;
use quick_xml::Reader;
use quick_xml::escape::{resolve_predefined_entity, unescape_with};
use quick_xml::events::{BytesStart, Event};

use crate::Error;

/// Far more than any folders of a KML, and few enough for a walk by recursion.
const MOST_DEPTH: usize = 256;
/// Bytes of an entity that is expanded, so that a small file cannot fill the memory.
const LONGEST_ENTITY: usize = 256;

#[derive(Default)]
pub struct Element {
    /// Without its prefix.
    pub name: String,
    /// All that stands directly in it, round any comments and children.
    pub text: String,
    pub children: Vec<Element>,
    attributes: Vec<(String, String)>,
}

/// Those that a document's type declares, by name.
#[derive(Default)]
struct Entities(HashMap<String, String>);

/// The encoding that the XML declaration at the start of `bytes` names, if there is one.
pub fn declared_encoding(bytes: &[u8]) -> Result<Option<&'static Encoding>, Error> {
    let start = bytes.trim_ascii_start();
    if !start.starts_with(b"<?xml") {
        return Ok(None);
    }
    let Ok(Event::Decl(declaration)) = Reader::from_reader(start).read_event() else {
        return Ok(None);
    };
    let Some(Ok(label)) = declaration.encoding() else { return Ok(None) };
    match Encoding::for_label_no_replacement(&label) {
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        Some(encoding) => Ok(Some(encoding.output_encoding())),
        None => Err(Error::Encoding(String::from_utf8_lossy(&label).into())),
    }
}

/// The root. Whatever follows it is not read.
pub fn parse(text: &str) -> Result<Element, Error> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut entities = Entities::default();
    let mut open: Vec<Element> = Vec::new();
    loop {
        let event = reader.read_event().map_err(|error| {
            let before = text.bytes().take(reader.error_position() as usize);
            let line = before.filter(|byte| *byte == b'\n').count() + 1;
            Error::Damaged(format!("{error}, at line {line}"))
        })?;
        let content = match event {
            Event::Start(_) if open.len() == MOST_DEPTH => {
                return Err(Error::damaged("its elements are nested over 256 deep"));
            }
            Event::Start(tag) => {
                open.push(Element::of(&tag, &entities));
                continue;
            }
            Event::End(_) => {
                let element = open.pop().unwrap_or_default();
                let Some(parent) = open.last_mut() else { return Ok(element) };
                parent.children.push(element);
                continue;
            }
            Event::DocType(declaration) => {
                entities = Entities::declared_in(&string(&declaration));
                continue;
            }
            Event::Text(content) => string(&content),
            Event::CData(content) => string(&content),
            Event::GeneralRef(name) => entities.expand(&format!("&{};", string(&name))),
            Event::Eof => return Err(Error::damaged("it ends before its last element does")),
            _ => continue,
        };
        if let Some(element) = open.last_mut() {
            element.text.push_str(&content);
        }
    }
}

fn string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

impl Element {
    fn of(tag: &BytesStart<'_>, entities: &Entities) -> Self {
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false).flatten() {
            let value = entities.expand(&string(&attribute.value));
            attributes.push((string(attribute.key.local_name().as_ref()), value));
        }
        Self { name: string(tag.local_name().as_ref()), attributes, ..Self::default() }
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// Itself and all that it holds, in the file's order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children.iter().rev());
            Some(next)
        })
    }

    /// Those of [`Element::descendants`] that have this name.
    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.descendants().filter(move |element| element.name == name)
    }

    /// The name and the text of each child that holds only text.
    pub fn plain_children(&self) -> impl Iterator<Item = (String, String)> {
        let is_plain = |child: &&Self| child.children.is_empty() && !child.text.is_empty();
        self.children.iter().filter(is_plain).map(|own| (own.name.clone(), own.text.trim().into()))
    }
}

impl Entities {
    /// Only those whose text is given in place. No other file is ever read.
    fn declared_in(document_type: &str) -> Self {
        let entity = |declaration: &str| {
            let (name, rest) = declaration.trim_start().split_once(char::is_whitespace)?;
            let rest = rest.trim_start();
            let quote = rest.chars().next().filter(|first| matches!(first, '"' | '\''))?;
            let (value, _) = rest[1..].split_once(quote)?;
            (value.len() <= LONGEST_ENTITY).then(|| (name.into(), Self::default().expand(value)))
        };
        Self(document_type.split("<!ENTITY").skip(1).filter_map(entity).collect())
    }

    /// Text with a reference that is not known stays as it is written.
    fn expand(&self, text: &str) -> String {
        let resolve = |name: &str| {
            resolve_predefined_entity(name).or_else(|| self.0.get(name).map(String::as_str))
        };
        unescape_with(text, resolve).map_or_else(|_| text.into(), String::from)
    }
}
