//! The values that records are made of. Each is checked as it is read.

use super::error::{LoadError, Loaded, ensure};
use super::stream::{Reader, Writer};

pub trait Saved: Sized {
    fn save(&self, out: &mut Writer);
    fn load(input: &mut Reader<'_>) -> Loaded<Self>;
}

/// Saves a struct as the listed fields, in the list's order.
///
/// Those after `else` are worked out again. Every field must be in one list, so a new one cannot be forgotten. The
/// closure after `if` says whether a value that was read is sound.
macro_rules! fields {
    ($name:ident { $($field:ident),+ $(,)? } $(else { $($other:ident: $value:expr),+ $(,)? })? $(if $check:expr)?) => {
        impl $crate::base::codec::Saved for $name {
            fn save(&self, out: &mut $crate::base::codec::Writer) {
                $(out.put(&self.$field);)+
            }

            fn load(input: &mut $crate::base::codec::Reader<'_>) -> $crate::base::codec::Loaded<Self> {
                let value = Self { $($field: input.get()?,)+ $($($other: $value),+)? };
                $(
                    let is_sound: fn(&Self) -> bool = $check;
                    $crate::base::codec::ensure(is_sound(&value), concat!("a `", stringify!($name), "` is out of range"))?;
                )?
                Ok(value)
            }
        }
    };
}

pub(crate) use fields;

macro_rules! numbers {
    ($($type:ty $(: $is_sound:path)?),+) => {$(
        impl Saved for $type {
            #[inline]
            fn save(&self, out: &mut Writer) {
                out.bytes(&self.to_le_bytes());
            }

            #[inline]
            fn load(input: &mut Reader<'_>) -> Loaded<Self> {
                let mut bytes = [0; size_of::<Self>()];
                bytes.copy_from_slice(input.bytes(size_of::<Self>())?);
                let value = Self::from_le_bytes(bytes);
                $(ensure($is_sound(value), "a number is not finite")?;)?
                Ok(value)
            }
        }
    )+};
}
numbers!(u8, u16, u32, u64, i32, f32: f32::is_finite, f64: f64::is_finite);

macro_rules! tuples {
    ($(($($part:ident $index:tt),*)),+) => {$(
        impl<$($part: Saved),*> Saved for ($($part,)*) {
            fn save(&self, _out: &mut Writer) {
                $(_out.put(&self.$index);)*
            }

            fn load(_input: &mut Reader<'_>) -> Loaded<Self> {
                Ok(($(_input.get::<$part>()?,)*))
            }
        }
    )+};
}
tuples!((), (A 0, B 1), (A 0, B 1, C 2), (A 0, B 1, C 2, D 3));

/// A time that may be infinite.
pub struct Endless(pub f64);

impl Saved for Endless {
    fn save(&self, out: &mut Writer) {
        out.put(&self.0);
    }

    fn load(input: &mut Reader<'_>) -> Loaded<Self> {
        let time = f64::from_bits(input.get()?);
        ensure(!time.is_nan(), "a time is not a number").map(|()| Self(time))
    }
}

impl Saved for bool {
    #[inline]
    fn save(&self, out: &mut Writer) {
        out.put(&u8::from(*self));
    }

    #[inline]
    fn load(input: &mut Reader<'_>) -> Loaded<Self> {
        let byte: u8 = input.get()?;
        ensure(byte < 2, "a flag is neither 0 nor 1").map(|()| byte == 1)
    }
}

/// A count, in 32 bits on every platform.
impl Saved for usize {
    fn save(&self, out: &mut Writer) {
        out.put(&(*self as u32));
    }

    fn load(input: &mut Reader<'_>) -> Loaded<Self> {
        input.get::<u32>().map(|count| count as usize)
    }
}

impl Saved for String {
    fn save(&self, out: &mut Writer) {
        out.put(&self.len());
        out.bytes(self.as_bytes());
    }

    fn load(input: &mut Reader<'_>) -> Loaded<Self> {
        let length = input.get()?;
        Self::from_utf8(input.bytes(length)?.to_vec()).map_err(|_| LoadError::Damaged("a text is not UTF-8".into()))
    }
}

impl<T: Saved> Saved for Option<T> {
    fn save(&self, out: &mut Writer) {
        out.maybe(self.as_ref(), |out, value| out.put(value));
    }

    fn load(input: &mut Reader<'_>) -> Loaded<Self> {
        input.maybe(Reader::get)
    }
}

impl<T: Saved> Saved for Vec<T> {
    fn save(&self, out: &mut Writer) {
        out.each(self, |out, value| out.put(value));
    }

    fn load(input: &mut Reader<'_>) -> Loaded<Self> {
        let mut values = Self::new();
        input.each(|input| input.get().map(|value| values.push(value)))?;
        Ok(values)
    }
}

impl<T: Saved + Copy + Default, const N: usize> Saved for [T; N] {
    fn save(&self, out: &mut Writer) {
        self.iter().for_each(|value| out.put(value));
    }

    fn load(input: &mut Reader<'_>) -> Loaded<Self> {
        let mut values = [T::default(); N];
        for value in &mut values {
            *value = input.get()?;
        }
        Ok(values)
    }
}
