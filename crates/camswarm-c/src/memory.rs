//! Reading and writing the caller's memory. Each `unsafe` function needs its pointer to be null, or valid as the header says.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

use serde::de::DeserializeOwned;

use crate::status::{Result, Status};

pub(crate) fn required<T>(name: &str, pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| Status::NullPointer.because(format!("`{name}` is null")))
}

fn not_null<T>(name: &str, pointer: *const T) -> Result {
    required(name, (!pointer.is_null()).then_some(()))
}

/// Stores what `make` gives. The pointer is checked first, so that nothing is made and then lost.
pub(crate) fn store<T, V: Into<T>>(
    out: Option<&mut MaybeUninit<T>>,
    make: impl FnOnce() -> std::result::Result<V, camswarm::Error>,
) -> Result {
    required("out", out)?.write(make()?.into());
    Ok(())
}

pub(crate) fn lend<T>(
    items: &[T],
    out: Option<&mut MaybeUninit<*const T>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> Result {
    let (out, count) = (required("out", out)?, required("count", count)?);
    out.write(items.as_ptr());
    count.write(items.len());
    Ok(())
}

pub(crate) unsafe fn text<'a>(name: &str, text: *const c_char) -> Result<&'a str> {
    not_null(name, text)?;
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| Status::BadText.because(format!("`{name}` is not UTF-8")))
}

pub(crate) unsafe fn definition<T: DeserializeOwned>(name: &str, source: *const c_char) -> Result<T> {
    let source = unsafe { text(name, source) }?.trim_start_matches('\u{feff}');
    let parsed = if source.trim_start().starts_with('{') {
        serde_json::from_str(source).map_err(|error| error.to_string())
    } else {
        toml::from_str(source).map_err(|error| error.to_string())
    };
    parsed.map_err(|error| Status::BadText.because(format!("`{name}`: {}", error.trim_end())))
}

/// A definition that may be left out.
pub(crate) unsafe fn optional_definition<T: DeserializeOwned>(name: &str, source: *const c_char) -> Result<Option<T>> {
    if source.is_null() { Ok(None) } else { unsafe { definition(name, source) }.map(Some) }
}

pub(crate) unsafe fn transition(source: *const c_char) -> Result<camswarm::Transition> {
    if source.is_null() {
        Ok(camswarm::Transition::Profile)
    } else if unsafe { text("transition", source) }? == "cut" {
        Ok(camswarm::Transition::Cut)
    } else {
        unsafe { definition("transition", source) }
    }
}

/// No struct has grown yet. One that does must still take its first size, with zeros for the new fields.
fn holds<T>(name: &str, size: usize) -> Result {
    let least = size_of::<T>();
    if size < least {
        Err(Status::BadSize.because(format!("`{name}` must be {least} or more, not {size}")))
    } else {
        Ok(())
    }
}

/// Reads a struct whose first field is its size.
pub(crate) unsafe fn read_sized<T>(name: &str, pointer: *const T) -> Result<T> {
    not_null(name, pointer)?;
    holds::<T>("size", unsafe { pointer.cast::<usize>().read() })?;
    Ok(unsafe { pointer.read() })
}

/// Fills in a struct whose first field is its size.
pub(crate) unsafe fn write_sized<T>(out: *mut T, value: T) -> Result {
    not_null("out", out)?;
    holds::<T>("size", unsafe { out.cast::<usize>().read() })?;
    unsafe { out.write(value) };
    Ok(())
}

fn check_array<T>(name: &str, first: *const T, count: usize, item_size: usize) -> Result {
    holds::<T>("item_size", item_size)?;
    if count.checked_mul(item_size).is_none_or(|bytes| bytes > isize::MAX as usize) {
        return Err(Status::BadSize.because(format!("no array holds {count} items of {item_size} bytes")));
    }
    if count == 0 { Ok(()) } else { not_null(name, first) }
}

pub(crate) unsafe fn slice<'a, T>(name: &str, first: *const T, count: usize) -> Result<&'a [T]> {
    check_array(name, first, count, size_of::<T>())?;
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } })
}

/// The caller's room for exactly `count` results. They are plain numbers, which are written before any is read.
pub(crate) unsafe fn room<'a, T>(out: *mut T, count: usize) -> Result<&'a mut [T]> {
    check_array("out", out, count, size_of::<T>())?;
    Ok(if count == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(out, count) } })
}

pub(crate) unsafe fn each<T>(first: *const T, count: usize, item_size: usize) -> Result<impl Iterator<Item = T>> {
    check_array("items", first, count, item_size)?;
    Ok((0..count).map(move |index| unsafe { first.byte_add(index * item_size).read_unaligned() }))
}

/// The caller's room for a list.
pub(crate) struct List<'a, T> {
    first: *mut T,
    capacity: usize,
    item_size: usize,
    count: Option<&'a mut MaybeUninit<usize>>,
}

impl<'a, T> List<'a, T> {
    pub(crate) unsafe fn new(first: *mut T, capacity: usize, count: Option<&'a mut MaybeUninit<usize>>) -> Self {
        Self { first, capacity, item_size: size_of::<T>(), count }
    }

    pub(crate) unsafe fn spaced(self, item_size: usize) -> Self {
        Self { item_size, ..self }
    }

    pub(crate) fn fill(self, items: impl IntoIterator<Item: Into<T>>) -> Result {
        check_array("out", self.first, self.capacity, self.item_size)?;
        let (count, mut items, mut written) = (required("count", self.count)?, items.into_iter(), 0);
        for item in items.by_ref().take(self.capacity) {
            unsafe { self.first.byte_add(written * self.item_size).write_unaligned(item.into()) };
            written += 1;
        }
        count.write(written + items.count());
        Ok(())
    }
}

impl List<'_, c_char> {
    pub(crate) fn fill_json(self, value: &impl serde::Serialize) -> Result {
        self.fill_text(&serde_json::to_string(value).map_err(|error| Status::Invalid.because(error))?)
    }

    /// Text that does not fit is left out whole, so that nobody reads a string without its end.
    pub(crate) fn fill_text(self, text: &str) -> Result {
        let capacity = if text.len() < self.capacity { self.capacity } else { 0 };
        Self { capacity, ..self }.fill(text.bytes().chain([0]).map(|byte| byte as c_char))
    }
}
