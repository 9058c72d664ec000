//! Numbers, text and collections.

use std::ops::Range;
use std::sync::Arc;

use goldraster_core::Result;
use goldraster_core::glam::{IVec3, UVec2, UVec3, Vec4};

use crate::journal::codec::{Input, Output, Stored, damaged};

macro_rules! unsigned {
    ($($type:ty),*) => {$(
        impl Stored for $type {
            fn put(&self, output: &mut Output) {
                output.number(*self as u64);
            }

            fn take(input: &mut Input) -> Result<Self> {
                Self::try_from(input.number()?).map_err(|_| damaged("a number is too large"))
            }
        }
    )*};
}

unsigned!(u8, u32, u64, usize);

/// A type that is stored as another, with the ways there and back.
macro_rules! stored_as {
    ($($type:ty as $stored:ty: $there:expr, $back:expr;)*) => {$(
        impl Stored for $type {
            fn put(&self, output: &mut Output) {
                <$stored>::put(&$there(*self), output);
            }

            fn take(input: &mut Input) -> Result<Self> {
                <$stored>::take(input).map($back)
            }
        }
    )*};
}

stored_as! {
    bool as u8: u8::from, |byte| byte != 0;
    i32 as u32: i32::cast_unsigned, u32::cast_signed;
    f32 as u32: f32::to_bits, f32::from_bits;
    UVec2 as [u32; 2]: Into::into, Into::into;
    UVec3 as [u32; 3]: Into::into, Into::into;
    IVec3 as [i32; 3]: Into::into, Into::into;
    Vec4 as [f32; 4]: Into::into, Into::into;
}

impl Stored for String {
    fn put(&self, output: &mut Output) {
        output.bytes(self.as_bytes());
    }

    fn take(input: &mut Input) -> Result<Self> {
        str::from_utf8(input.bytes()?).map(Self::from).map_err(|_| damaged("a name is not UTF-8"))
    }
}

impl Stored for Arc<[u8]> {
    fn put(&self, output: &mut Output) {
        output.by_value(|output| output.bytes(self)).put(output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        input.object(|input| input.bytes().map(Self::from))
    }
}

/// Four bytes each, the lowest first.
pub fn put_words(words: &[u32], output: &mut Output) {
    output.bytes(&words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>());
}

pub fn take_words<List: FromIterator<u32>>(input: &mut Input) -> Result<List> {
    let (words, []) = input.bytes()?.as_chunks() else { return Err(damaged("a word is cut")) };
    Ok(words.iter().copied().map(u32::from_le_bytes).collect())
}

impl Stored for Arc<[u32]> {
    fn put(&self, output: &mut Output) {
        output.by_value(|output| put_words(self, output)).put(output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        input.object(take_words)
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn put(&self, output: &mut Output) {
        output.list(self);
    }

    fn take(input: &mut Input) -> Result<Self> {
        input.list()
    }
}

impl<T: Stored, const N: usize> Stored for [T; N] {
    fn put(&self, output: &mut Output) {
        self.iter().for_each(|item| item.put(output));
    }

    fn take(input: &mut Input) -> Result<Self> {
        let items = (0..N).map(|_| T::take(input)).collect::<Result<Vec<_>>>()?;
        Ok(items.try_into().unwrap_or_else(|_| unreachable!("there are so many")))
    }
}

impl<T: Stored> Stored for Option<T> {
    fn put(&self, output: &mut Output) {
        self.is_some().put(output);
        self.iter().for_each(|value| value.put(output));
    }

    fn take(input: &mut Input) -> Result<Self> {
        bool::take(input)?.then(|| T::take(input)).transpose()
    }
}

impl<T: Stored> Stored for Box<T> {
    fn put(&self, output: &mut Output) {
        T::put(self, output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        T::take(input).map(Self::new)
    }
}

impl<A: Stored, B: Stored> Stored for (A, B) {
    fn put(&self, output: &mut Output) {
        self.0.put(output);
        self.1.put(output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        Ok((A::take(input)?, B::take(input)?))
    }
}

impl<T: Stored + PartialOrd> Stored for Range<T> {
    fn put(&self, output: &mut Output) {
        self.start.put(output);
        self.end.put(output);
    }

    fn take(input: &mut Input) -> Result<Self> {
        let (start, end) = Stored::take(input)?;
        if start <= end { Ok(start..end) } else { Err(damaged("a range ends before it starts")) }
    }
}
