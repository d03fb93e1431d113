//! Running kernels over chunks. Each kind of kernel has a `Code`: its passes with its types erased.

pub mod aim;
pub mod batch_context;
pub mod body;
pub mod identity;
pub mod preview;
pub mod stage;
