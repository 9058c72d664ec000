//! Short ways to say what is stored.

/// A struct is all its fields, in this order.
macro_rules! fields {
    ($($type:ident { $($field:ident),* })*) => {$(
        impl Stored for $type {
            fn put(&self, output: &mut Output) {
                let Self { $($field),* } = self;
                $($field.put(output);)*
            }

            fn take(input: &mut Input) -> Result<Self> {
                Ok(Self { $($field: Stored::take(input)?),* })
            }
        }
    )*};
}

/// An enum is its variant's number, and then that one's fields. `never` lists what is never stored.
macro_rules! variants {
    ($($type:ident {
        $($number:literal => $variant:ident $(($($item:ident),*))? $({ $($field:ident),* })?),*
        $(; never $never:pat)?
    })*) => {$(
        impl Stored for $type {
            fn put(&self, output: &mut Output) {
                match self {
                    $(Self::$variant $(($($item),*))? $({ $($field),* })? => {
                        output.number($number);
                        $($($item.put(output);)*)?
                        $($($field.put(output);)*)?
                    })*
                    $($never => unreachable!("no picture depends on it"),)?
                }
            }

            fn take(input: &mut Input) -> Result<Self> {
                match input.number()? {
                    $($number => {
                        $($(let $item = Stored::take(input)?;)*)?
                        $($(let $field = Stored::take(input)?;)*)?
                        Ok(Self::$variant $(($($item),*))? $({ $($field),* })?)
                    })*
                    other => Err(damaged(&format!("there is no {} {other}", stringify!($type)))),
                }
            }
        }
    )*};
}

/// One of the rasterizer's enums is its name, as in a scene.
macro_rules! named {
    ($($type:ty),*) => {$(
        impl Stored for $type {
            fn put(&self, output: &mut Output) {
                self.to_string().put(output);
            }

            fn take(input: &mut Input) -> Result<Self> {
                let name = String::take(input)?;
                name.parse().map_err(|_| damaged(concat!("it has an unknown ", stringify!($type))))
            }
        }
    )*};
}

/// What lies behind an `Arc` is an object, which equal values share.
macro_rules! shared {
    ($($type:ty),*) => {$(
        impl Stored for Arc<$type> {
            fn put(&self, output: &mut Output) {
                output.by_value(|output| <$type>::put(self, output)).put(output);
            }

            fn take(input: &mut Input) -> Result<Self> {
                input.object(|input| <$type>::take(input).map(Arc::new))
            }
        }
    )*};
}
