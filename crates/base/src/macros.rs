//! What options have in common.

/// A method for each field, that gives a copy with that field set.
#[macro_export]
macro_rules! setters {
    ($($field:ident: $type:ty),*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](#structfield.", stringify!($field), ").")]
        #[must_use]
        pub fn $field(self, $field: $type) -> Self {
            Self { $field: $field.into(), ..self }
        }
    )*};
}

/// An enum whose variants have names in files and on the command line. [`names!`](crate::names)
/// implements it.
pub trait Named: Copy + 'static {
    /// Each variant, with its name.
    const NAMES: &'static [(&'static str, Self)];
}

/// `ALL`, [`Named`], `Display` and `FromStr` for an enum that has names. An error calls it a `$kind`.
#[macro_export]
macro_rules! names {
    ($type:ident, $kind:literal: $($variant:ident = $name:literal $(| $alias:literal)*),*) => {
        impl $type {
            /// Every one.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),*
                }
            }
        }

        impl $crate::Named for $type {
            const NAMES: &[(&str, Self)] = &[$(($name, Self::$variant) $(, ($alias, Self::$variant))*),*];
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        /// Reads what `Display` writes, in any letter case.
        impl std::str::FromStr for $type {
            type Err = $crate::Error;

            fn from_str(name: &str) -> $crate::Result<Self> {
                let found = Self::ALL.iter().find(|one| one.name().eq_ignore_ascii_case(name));
                found.copied().ok_or_else(|| {
                    $crate::Error::new(format!("there is no {} `{name}`", $kind))
                        .help($crate::suggest::suggest(name, [$($name),*]))
                })
            }
        }
    };
}
