//! The ways to declare keys.

/// Declares a table of keys: its Rust type, how it is read and written, and its
/// [`Section`](super::Section).
///
/// ```text
/// keys! {
///     /// What the table is for.
///     #[serde(default)]                                 unless it has a required key
///     #[sets(Water, usually = Water::new(0.0))]         an engine's type, for `=>`
///     pub struct WaterKeys {
///         /// What the key means.
///         #[key(unit = "m", linear = [0.0, 2.0])]       methods of `Key`
///         pub shore: Option<Amount> => shore,           sets that field, and has its default
///         /// …
///         pub count: u32 = 64,                          has a default of its own
///         /// …
///         pub mask as "$mask": MaskKeys,                a group: its keys lie in this table
///     }
/// }
/// ```
macro_rules! keys {
    (
        $(#[doc = $doc:literal])+
        $(#[derive($($derive:ident),+)])?
        $(#[serde($serde:meta)])?
        $(#[sets($target:ty $(, usually = $usual:expr)?)])?
        pub struct $name:ident {
            $(
                $(#[doc = $key_doc:literal])+
                $(#[key($($method:ident = $argument:expr),+)])?
                $(#[serde($($key_serde:meta),+)])?
                pub $field:ident $(as $rename:literal)?: $type:ty
                    $(= $default:expr)? $(=> $($path:ident).+)?,
            )*
        }
    ) => {
        $(#[doc = $doc])+
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize $($(, $derive)+)?)]
        #[serde(deny_unknown_fields, expecting = "a table" $(, $serde)?)]
        pub struct $name {
            $(
                $(#[doc = $key_doc])+
                $(#[serde($($key_serde),+)])?
                $(#[serde(rename = $rename)])?
                pub $field: $type,
            )*
        }

        #[allow(clippy::derivable_impls, reason = "some tables have defaults of their own")]
        impl Default for $name {
            fn default() -> Self {
                Self { $($field: keys!(@first $($default,)? Default::default()),)* }
            }
        }

        impl $name {
            /// Its keys.
            pub fn section() -> &'static $crate::schema::Section {
                use $crate::schema::Section;
                static SECTION: std::sync::LazyLock<Section> = std::sync::LazyLock::new(|| Section {
                    name: stringify!($name),
                    doc: concat!($($doc),+).trim(),
                    fields: vec![$(
                        $crate::schema::Key::new::<$type>(
                            keys!(@first $($rename,)? stringify!($field)),
                            concat!($($key_doc),+),
                        )$($(.$method($argument))+)?,
                    )*],
                    keys: std::sync::OnceLock::new(),
                    defaults: || {
                        let own = toml::Table::try_from($name::default()).unwrap_or_default();
                        let usual: Option<toml::Table> = keys!(@first
                            $($(Option::<$target>::from($usual).as_ref().map($name::values_in),)?)?
                            None
                        );
                        own.into_iter().chain(usual.unwrap_or_default()).collect()
                    },
                });
                &SECTION
            }
        }

        impl $crate::schema::KeyType for $name {
            fn value_type() -> $crate::schema::ValueType {
                $crate::schema::ValueType::Section(Self::section)
            }
        }

        keys!(@sets $name [$($target)?] $($($field => $($path).+,)?)*);
    };
    (@first $first:expr $(, $rest:expr)*) => { $first };
    (@sets $name:ident []) => {};
    (@sets $name:ident [$target:ty] $($field:ident => $($path:ident).+,)+) => {
        #[allow(dead_code, reason = "not every table's values are shown")]
        impl $name {
            /// `target`, with each of its fields whose key was given.
            pub(crate) fn applied_to(&self, mut target: $target) -> $target {
                $($crate::schema::set(&mut target.$($path).+, self.$field);)+
                target
            }

            /// The keys that would give `target`.
            pub(crate) fn values_in(target: &$target) -> toml::Table {
                use $crate::schema::AsKey;
                let values = [$((stringify!($field), target.$($path).+.as_key()),)+];
                values.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect()
            }
        }
    };
}

/// A key that is one of a few words. With `as Type`, it converts to that type's variant of the
/// same name.
#[macro_export]
macro_rules! choices {
    ($(#[$meta:meta])* pub enum $name:ident $(as $target:ty)? { $($body:tt)+ }) => {
        $crate::choices!(@enum $(#[$meta])* $name { $($body)+ });
        $crate::choices!(@from $name $($target)? { $($body)+ });
    };
    (@enum $(#[$meta:meta])* $name:ident { $($(#[$own:meta])* $variant:ident = $word:literal,)+ }) => {
        #[doc = concat!("One of", $(" `", $word, "`"),+, ".")]
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`.")] $(#[$own])* #[serde(rename = $word)] $variant,)+
        }

        impl $crate::keys::Choice for $name {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl $crate::schema::KeyType for $name {
            fn value_type() -> $crate::schema::ValueType {
                $crate::schema::ValueType::Choice(vec![$($word),+])
            }
        }
    };
    (@from $name:ident { $($body:tt)+ }) => {};
    (@from $name:ident $target:ty { $($(#[$own:meta])* $variant:ident = $word:literal,)+ }) => {
        impl From<$name> for $target {
            fn from(key: $name) -> Self {
                match key {
                    $($name::$variant => Self::$variant,)+
                }
            }
        }

        impl $crate::schema::AsKey for $target {
            fn as_key(&self) -> Option<toml::Value> {
                let words = [$((Self::$variant, $word)),+];
                words.into_iter().find(|(own, _)| own == self).map(|(_, word)| word.into())
            }
        }
    };
}

/// A key that may be written in several ways, of which the first is the default. `expecting` is
/// the message for a value that fits none.
macro_rules! any_of {
    (
        $(#[$meta:meta])*
        pub enum $name:ident expecting $expecting:literal {
            $(#[$first_meta:meta])* $first:ident($first_type:ty),
            $($(#[$own:meta])* $variant:ident($type:ty),)+
        }
    ) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(untagged, expecting = $expecting)]
        pub enum $name {
            $(#[$first_meta])* $first($first_type),
            $($(#[$own])* $variant($type),)+
        }

        impl Default for $name {
            fn default() -> Self {
                Self::$first(Default::default())
            }
        }

        impl $crate::schema::KeyType for $name {
            fn value_type() -> $crate::schema::ValueType {
                $crate::schema::ValueType::AnyOf(vec![<$first_type>::value_type(), $(<$type>::value_type()),+])
            }
        }
    };
}

/// A table whose other keys depend on its `kind`, which by default is the first. A kind is implied by
/// any key listed after its `if`. With `as dyn Trait`, `inner` and `inner_mut` give the keys of whichever
/// kind it is.
macro_rules! kinds {
    ($(#[$meta:meta])* pub enum $name:ident $(as dyn $behaviour:ident)? { $($body:tt)+ }) => {
        kinds!(@enum $(#[$meta])* $name { $($body)+ });
        kinds!(@inner $name $($behaviour)? { $($body)+ });
    };
    (@enum $(#[$meta:meta])* $name:ident {
        $($word:literal $(if $implying:expr)? => $variant:ident($keys:ty),)+
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, PartialEq, serde::Deserialize)]
        #[allow(clippy::large_enum_variant, reason = "a scene has few")]
        pub enum $name {
            $(#[doc = concat!("`kind = \"", $word, "\"`.")] #[serde(rename = $word)] $variant($keys),)+
        }

        impl $name {
            /// Its `kind`.
            pub fn kind(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $word,)+
                }
            }

            /// The keys of its kind.
            pub fn section(&self) -> &'static $crate::schema::Section {
                match self {
                    $(Self::$variant(_) => <$keys>::section(),)+
                }
            }

            /// One of each kind, with no key given.
            pub(crate) fn of_each_kind() -> Vec<Self> {
                vec![$(Self::$variant(Default::default())),+]
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::of_each_kind().swap_remove(0)
            }
        }

        impl $crate::schema::KeyType for $name {
            fn value_type() -> $crate::schema::ValueType {
                $crate::schema::ValueType::Kinds(vec![$($crate::schema::Kind {
                    word: $word,
                    implied_by: $crate::schema::macros::keys!(@first $(&$implying,)? &[]),
                    section: <$keys>::section,
                }),+])
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                match self {
                    $(Self::$variant(keys) => {
                        $crate::schema::tables::Tagged { kind: $word, keys }.serialize(to)
                    })+
                }
            }
        }
    };
    (@inner $name:ident { $($body:tt)+ }) => {};
    (@inner $name:ident $behaviour:ident {
        $($word:literal $(if $implying:expr)? => $variant:ident($keys:ty),)+
    }) => {
        #[allow(dead_code, reason = "not every list of kinds is edited")]
        impl $name {
            fn inner(&self) -> &dyn $behaviour {
                match self {
                    $(Self::$variant(keys) => keys,)+
                }
            }

            fn inner_mut(&mut self) -> &mut dyn $behaviour {
                match self {
                    $(Self::$variant(keys) => keys,)+
                }
            }
        }
    };
}

pub(crate) use {any_of, choices, keys, kinds};
