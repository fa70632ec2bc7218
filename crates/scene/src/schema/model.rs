//! What is known of every key: its type, unit, range, default and meaning.
//!
//! `keys!` builds this from a table's one declaration. The reader of scene files, the JSON Schema, the
//! reference page and the editor's form all walk it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use toml::{Table, Value};

use super::slider::{LandSize, Scale};

/// A type that a key may have.
pub trait KeyType {
    /// What may be written for it.
    fn value_type() -> ValueType;
}

/// What may be written for a key.
#[derive(Debug, Clone)]
pub enum ValueType {
    /// `true` or `false`.
    Flag,
    /// A number within two ends.
    Number {
        /// The least and the greatest.
        range: [f64; 2],
        /// Whether it has no fraction.
        is_whole: bool,
    },
    /// Any text.
    Text,
    /// The name of a file.
    File,
    /// Linear `[r, g, b]`, or sRGB as `"#rrggbb"`.
    Color,
    /// One of these words.
    Choice(Vec<&'static str>),
    /// A list of exactly this length.
    Tuple(Box<ValueType>, usize),
    /// A list of any length.
    List(Box<ValueType>),
    /// A table with any names.
    Map(Box<ValueType>),
    /// The first of these that fits.
    AnyOf(Vec<ValueType>),
    /// A table with these keys. It is a function, since a section may hold itself.
    Section(fn() -> &'static Section),
    /// A table whose `kind` chooses its other keys. The first kind is the default.
    Kinds(Vec<Kind>),
}

/// The keys of one type of table.
#[derive(Debug)]
pub struct Section {
    /// That of its Rust type.
    pub name: &'static str,
    /// What it is for.
    pub doc: &'static str,
    pub(crate) fields: Vec<Key>,
    pub(crate) defaults: fn() -> Table,
    pub(crate) keys: OnceLock<Vec<Key>>,
}

/// One choice for a table's `kind`.
#[derive(Debug, Clone)]
pub struct Kind {
    /// As a scene file spells it.
    pub word: &'static str,
    /// A table with no `kind` has this one if it holds any of these keys.
    pub implied_by: &'static [&'static str],
    /// Its own keys.
    pub section: fn() -> &'static Section,
}

/// One key of a [`Section`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Key {
    /// As a scene file spells it. One that starts with `$` is a group, whose keys lie in this same table.
    pub name: &'static str,
    /// Its meaning, in Markdown.
    pub doc: &'static str,
    /// What may be written for it.
    pub value_type: ValueType,
    /// Such as `m` or `°`; empty if it has none.
    pub unit: &'static str,
    /// Its value when it is left out, unless that is `fitted`.
    pub default: Option<Value>,
    /// In words, a default that follows from the land or from other keys.
    pub fitted: Option<&'static str>,
    /// Whether its table must have it.
    pub is_required: bool,
    /// Keys of its table that cannot be given together with it.
    pub replaces: &'static [&'static str],
    /// The value that it begins with in a table that an editor adds.
    pub start: Option<Value>,
    slider: Option<Slider>,
    /// Keys that a group has elsewhere, but not here.
    pub(crate) except: &'static [&'static str],
}

#[derive(Debug, Clone)]
enum Slider {
    Fixed(Scale),
    ForLand(fn(LandSize) -> Scale),
}

impl Section {
    /// All its keys, with those of its groups in their place and with their defaults.
    pub fn keys(&self) -> &[Key] {
        self.keys.get_or_init(|| self.find_keys())
    }

    /// Whether a table of it can be there only with some keys.
    pub fn needs_keys(&self) -> bool {
        self.fields
            .iter()
            .any(|key| key.is_required || key.start.is_some() && !key.replaces.is_empty())
    }

    fn find_keys(&self) -> Vec<Key> {
        let defaults = (self.defaults)();
        let mut keys: Vec<Key> = Vec::new();
        for field in &self.fields {
            match &field.value_type {
                ValueType::Section(group) if field.is_group() => {
                    let is_own = |key: &Key| self.fields.iter().any(|own| own.name == key.name);
                    let is_kept = |key: &Key| !field.except.contains(&key.name) && !is_own(key);
                    keys.extend(group().keys().iter().filter(|key| is_kept(key)).cloned());
                }
                _ if field.is_group() => {}
                value_type => {
                    let is_plain =
                        !matches!(value_type, ValueType::Section(_) | ValueType::Kinds(_));
                    let has_default = is_plain && field.fitted.is_none() && !field.is_required;
                    let default = field.default.clone().or(defaults.get(field.name).cloned());
                    keys.push(Key { default: default.filter(|_| has_default), ..field.clone() });
                }
            }
        }
        keys
    }

    /// The kinds that it must choose among, if it has more keys by its `kind`.
    pub fn kinds(&self) -> Option<&[Kind]> {
        self.fields.iter().find_map(|field| match &field.value_type {
            ValueType::Kinds(kinds) if field.is_group() => Some(&kinds[..]),
            _ => None,
        })
    }
}

impl Kind {
    /// A table of this kind; see [`ValueType::example`].
    pub fn example(&self, text: &str) -> Table {
        [("kind".into(), self.word.into())]
            .into_iter()
            .chain((self.section)().example(text))
            .collect()
    }

    /// The one of `kinds` that `table` states or implies. `None` if it does neither, or states no such word.
    pub fn of<'a>(kinds: &'a [Self], table: &Table) -> Option<&'a Self> {
        match table.get("kind") {
            Some(stated) => kinds.iter().find(|kind| stated.as_str() == Some(kind.word)),
            None => {
                kinds.iter().find(|kind| kind.implied_by.iter().any(|key| table.contains_key(*key)))
            }
        }
    }
}

impl Key {
    /// Itself, in a table that is the value of `outer`. The limits of a band take the unit and the
    /// slider of their rule.
    pub fn inside(&self, outer: &Self) -> Self {
        let mut key = self.clone();
        if let ValueType::Number { range: [least, _], .. } = self.value_type
            && self.unit.is_empty()
            && self.slider.is_none()
        {
            key.unit = outer.unit;
            key.slider = outer.slider.clone().filter(|_| least < 0.0);
        }
        key
    }

    /// How a slider for it should run on `land`.
    pub fn scale(&self, land: LandSize) -> Scale {
        /// A range is short enough for a slider to span.
        const MOST_SPANNED: f64 = 1000.0;
        let Some(([least, most], is_whole)) = self.value_type.number_range() else {
            return Scale::Open(1.0);
        };
        match &self.slider {
            Some(Slider::Fixed(Scale::Linear(range))) if is_whole => Scale::Whole(range.clone()),
            Some(Slider::Fixed(scale)) => scale.clone(),
            Some(Slider::ForLand(scale)) => scale(land),
            None if most - least > MOST_SPANNED => {
                Scale::Open(if self.unit == "m" { land.width / 1000.0 } else { 0.05 })
            }
            None if is_whole => Scale::Whole(least..=most),
            None => Scale::Linear(least..=most),
        }
    }

    pub(crate) fn is_group(&self) -> bool {
        self.name.starts_with('$')
    }
}

/// What `#[key(name = value)]` may say of a key.
impl Key {
    pub(crate) fn new<T: KeyType>(name: &'static str, doc: &'static str) -> Self {
        Self {
            name,
            doc: doc.trim(),
            value_type: T::value_type(),
            unit: "",
            default: None,
            fitted: None,
            is_required: false,
            replaces: &[],
            start: None,
            slider: None,
            except: &[],
        }
    }

    pub(crate) fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// For a key that sets no field of an engine's type, from which its default would be read.
    pub(crate) fn default(self, value: impl Into<Value>) -> Self {
        Self { default: Some(value.into()), ..self }
    }

    pub(crate) fn fitted(self, words: &'static str) -> Self {
        Self { fitted: Some(words), ..self }
    }

    pub(crate) fn required(self, is_required: bool) -> Self {
        Self { is_required, ..self }
    }

    pub(crate) fn replaces(self, replaces: &'static [&'static str]) -> Self {
        Self { replaces, ..self }
    }

    pub(crate) fn except(self, except: &'static [&'static str]) -> Self {
        Self { except, ..self }
    }

    /// From TOML.
    pub(crate) fn start(self, text: &str) -> Self {
        Self { start: text.parse().ok(), ..self }
    }

    /// A narrower range than its type has, which the engine holds it to.
    pub(crate) fn within(mut self, ends: [f64; 2]) -> Self {
        if let ValueType::Number { range, .. } = &mut self.value_type {
            *range = ends;
        }
        self
    }

    pub(crate) fn linear(self, [least, most]: [f64; 2]) -> Self {
        Self { slider: Some(Slider::Fixed(Scale::Linear(least..=most))), ..self }
    }

    pub(crate) fn log(self, [least, most]: [f64; 2]) -> Self {
        Self { slider: Some(Slider::Fixed(Scale::Log(least..=most))), ..self }
    }

    pub(crate) fn slider(self, scale: fn(LandSize) -> Scale) -> Self {
        Self { slider: Some(Slider::ForLand(scale)), ..self }
    }
}

impl ValueType {
    /// The ways in which it may be written: itself, or each of an [`AnyOf`](Self::AnyOf).
    pub fn alternatives(&self) -> Vec<&Self> {
        match self {
            Self::AnyOf(types) => types.iter().flat_map(Self::alternatives).collect(),
            other => vec![other],
        }
    }

    /// Whether `value` has this shape. It looks at no range, and into no table.
    pub fn fits(&self, value: &Value) -> bool {
        let all_fit = |part: &Self, list: &[Value]| list.iter().all(|value| part.fits(value));
        match (self, value) {
            (Self::AnyOf(types), _) => types.iter().any(|own| own.fits(value)),
            (Self::Choice(words), Value::String(text)) => words.contains(&text.as_str()),
            (Self::Color, Value::String(text)) => text.starts_with('#'),
            (Self::Color, Value::Array(list)) => list.len() == 3,
            (Self::Tuple(part, length), Value::Array(list)) => {
                list.len() == *length && all_fit(part, list)
            }
            (Self::List(part), Value::Array(list)) => all_fit(part, list),
            (Self::Flag, Value::Boolean(_))
            | (Self::Number { .. }, Value::Integer(_) | Value::Float(_))
            | (Self::Text | Self::File, Value::String(_))
            | (Self::Map(_) | Self::Section(_) | Self::Kinds(_), Value::Table(_)) => true,
            _ => false,
        }
    }

    /// A value that is in range, for a key that an editor adds. `text` is that of any file or text in it.
    pub fn example(&self, text: &str) -> Value {
        match self {
            Self::Flag => true.into(),
            Self::Number { range: [least, most], is_whole } => {
                let number = if *least > 0.0 { 1.0_f64 } else { 0.0 }.clamp(*least, *most);
                if *is_whole { (number as i64).into() } else { number.into() }
            }
            Self::Text | Self::File => text.into(),
            Self::Color => "#808080".into(),
            Self::Choice(words) => words.first().copied().unwrap_or_default().into(),
            Self::Tuple(part, length) => vec![part.example(text); *length].into(),
            Self::List(part) => vec![part.example(text)].into(),
            Self::Map(_) | Self::Kinds(_) => Table::new().into(),
            Self::AnyOf(types) => types.first().map_or(text.into(), |first| first.example(text)),
            Self::Section(section) => section().example(text).into(),
        }
    }

    /// Whether its [`example`](Self::example) has any text, which only the user can give.
    pub fn needs_text(&self) -> bool {
        self.example("one") != self.example("another")
    }

    fn number_range(&self) -> Option<([f64; 2], bool)> {
        match self {
            Self::Number { range, is_whole } => Some((*range, *is_whole)),
            Self::Tuple(part, _) | Self::List(part) | Self::Map(part) => part.number_range(),
            Self::AnyOf(types) => types.iter().find_map(Self::number_range),
            _ => None,
        }
    }
}

impl Section {
    /// A table with the keys that it cannot do without; see [`ValueType::example`].
    pub fn example(&self, text: &str) -> Table {
        let value = |key: &Key| match &key.start {
            Some(Value::String(start)) if start.is_empty() => Some(text.into()),
            Some(start) => Some(start.clone()),
            None => key.is_required.then(|| key.value_type.example(text)),
        };
        let own = self.fields.iter().filter_map(|key| Some((key.name.into(), value(key)?)));
        let kind =
            self.kinds().and_then(<[Kind]>::first).map(|kind| ("kind".into(), kind.word.into()));
        kind.into_iter().chain(own).collect()
    }
}

macro_rules! key_types {
    ($($rust:ty => $value_type:expr,)+) => {
        $(impl KeyType for $rust {
            fn value_type() -> ValueType {
                $value_type
            }
        })+
    };
}

key_types! {
    bool => ValueType::Flag,
    String => ValueType::Text,
    u32 => ValueType::Number { range: [0.0, u32::MAX.into()], is_whole: true },
    u64 => ValueType::Number { range: [0.0, i64::MAX as f64], is_whole: true },
    i64 => ValueType::Number { range: [i64::MIN as f64, i64::MAX as f64], is_whole: true },
    f32 => f64::value_type(),
    f64 => ValueType::Number { range: [-1e12, 1e12], is_whole: false },
}

impl<T: KeyType> KeyType for Option<T> {
    fn value_type() -> ValueType {
        T::value_type()
    }
}

impl<T: KeyType> KeyType for Vec<T> {
    fn value_type() -> ValueType {
        ValueType::List(T::value_type().into())
    }
}

impl<T: KeyType> KeyType for BTreeMap<String, T> {
    fn value_type() -> ValueType {
        ValueType::Map(T::value_type().into())
    }
}
