//! A lock that refuses where it would wait for ever: in a function that its holder has called, and after a fork.

use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread::{self, ThreadId};

use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::errors::error;

pub struct Lock<T> {
    noun: &'static str,
    value: Mutex<T>,
    /// It is taken only with the GIL, which a fork needs too, so no child finds it held.
    users: Mutex<Users>,
}

struct Users {
    holder: Option<ThreadId>,
    /// The process whose threads hold the lock or wait for it, if any do.
    process: u32,
}

pub struct Locked<'a, T> {
    value: MutexGuard<'a, T>,
    lock: &'a Lock<T>,
}

impl<T> Lock<T> {
    pub fn new(noun: &'static str, value: T) -> Self {
        Self { noun, value: value.into(), users: Users { holder: None, process: std::process::id() }.into() }
    }

    /// Waits for any other thread's call, without the GIL.
    pub fn lock(&self, py: Python<'_>) -> PyResult<Locked<'_, T>> {
        let own = Some(thread::current().id());
        self.check_it_comes_free(own)?;
        let value = self.value.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        self.users().holder = own;
        Ok(Locked { value, lock: self })
    }

    fn check_it_comes_free(&self, own: Option<ThreadId>) -> PyResult<()> {
        let (mut users, process, noun) = (self.users(), std::process::id(), self.noun);
        if users.holder == own {
            return Err(error(format_args!("the {noun} is in the middle of a step, which has called this function")));
        }
        // A thread has the lock before it has the GIL back to say so, so `holder` cannot tell this.
        if users.process != process && matches!(self.value.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(error(format_args!(
                "this process was forked while another thread was using the {noun}, so its copy may be half \
                 changed: fork between calls, or make a new {noun} here"
            )));
        }
        users.process = process;
        Ok(())
    }

    fn users(&self) -> MutexGuard<'_, Users> {
        self.users.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Deref for Locked<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Locked<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T> Drop for Locked<'_, T> {
    fn drop(&mut self) {
        self.lock.users().holder = None;
    }
}
