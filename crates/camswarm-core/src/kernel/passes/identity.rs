//! What all kinds of kernel have in common, once their types are erased.

use std::any::TypeId;

use crate::base::limits::{MAX_PARAM_FLOATS, MAX_STATE_FLOATS};
use crate::simd::lanes::Record;

/// Tells kernels apart, whatever their names and sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelId {
    Type(TypeId),
    /// The address of a callback's holder, which its passes keep alive.
    Callback(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub id: KernelId,
    /// The floats in its state.
    pub fields: usize,
    /// The floats in its parameters.
    pub params: usize,
    /// Whether a user wrote it, so that what it gives must be checked.
    pub is_plugin: bool,
}

impl Identity {
    pub fn of<K: 'static, State: Record, Params: Record>() -> Self {
        const { assert!(State::FIELDS <= MAX_STATE_FLOATS, "a kernel's `State` may hold at most 20 floats") };
        const { assert!(Params::FIELDS <= MAX_PARAM_FLOATS, "a kernel's `Params` may hold at most 20 floats") };
        Self { id: KernelId::Type(TypeId::of::<K>()), fields: State::FIELDS, params: Params::FIELDS, is_plugin: false }
    }
}
