//! How a call fails.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use camswarm::{Error, Rejected};

use crate::memory::lend;

/// How a call went. Later versions may add to these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub enum Status {
    /// It did what it says.
    Ok = 0,
    /// A pointer that must be given is null.
    NullPointer = 1,
    /// A handle was removed, or never existed.
    StaleHandle = 2,
    /// A value is not finite, out of range or unknown, or does not go with the others.
    Invalid = 3,
    /// Text is not UTF-8, or not a definition of the right kind.
    BadText = 4,
    /// A `size` or an `item_size` is too small for its struct, or a count too large for memory.
    BadSize = 5,
    /// One of the engine's limits would be passed.
    Limit = 6,
    /// A bulk call refused some items and applied the others: see `camswarm_last_rejected`.
    Rejected = 7,
    /// The call needs a split step to be open and none is, or the other way round.
    WrongState = 8,
    /// A fault in the library. An engine that it was changing can only be destroyed.
    Panic = 9,
    /// Saved bytes are damaged, of a newer version, or need a mode or a plug-in that is not registered.
    BadSave = 10,
}

#[derive(Debug)]
pub(crate) struct Failure {
    status: Status,
    message: String,
    rejected: Vec<usize>,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Status {
    pub(crate) fn because(self, message: impl ToString) -> Failure {
        Failure { status: self, message: message.to_string(), rejected: Vec::new() }
    }
}

impl Failure {
    /// Says which part of the call it is about.
    pub(crate) fn within(self, part: impl std::fmt::Display) -> Self {
        Self { message: format!("{part}: {}", self.message), ..self }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::NoSuchView(_)
            | Error::NoSuchTarget(_)
            | Error::NoSuchCamera(_)
            | Error::NoSuchLink(_)
            | Error::NoSuchSequence(_)
            | Error::NoSuchZone(_) => Status::StaleHandle,
            Error::Limit { .. } => Status::Limit,
            _ => Status::Invalid,
        };
        status.because(error)
    }
}

impl From<Rejected> for Failure {
    fn from(rejected: Rejected) -> Self {
        Self { rejected: rejected.items().iter().map(|item| item.0).collect(), ..Status::Rejected.because(rejected) }
    }
}

thread_local! {
    static LAST: RefCell<(CString, Vec<usize>)> = RefCell::default();
}

/// Runs the body of a call, so that neither an error nor a panic gets past it.
pub(crate) fn guard(call: impl FnOnce() -> Result) -> Status {
    let result = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Status::Panic.because(format!("a fault in camswarm: {}", text.unwrap_or("no reason given"))))
    });
    let Err(Failure { status, message, rejected }) = result else { return Status::Ok };
    let message = CString::new(message.replace('\0', "\\0")).unwrap_or_default();
    // A thread that is ending has nowhere to keep it.
    let _ = LAST.try_with(|last| last.replace((message, rejected)));
    status
}

/// Why this thread's latest failed call failed, or "". It is valid until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_last_error() -> *const c_char {
    LAST.try_with(|last| last.borrow().0.as_ptr()).unwrap_or(c"".as_ptr())
}

/// The indices, in order, of the items that this thread's latest failed call refused, and how many there are. They are
/// valid until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn camswarm_last_rejected(
    indices: Option<&mut MaybeUninit<*const usize>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    guard(|| LAST.with_borrow(|last| lend(&last.1, indices, count)))
}
