//! Role names, and the targets that all views have in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::error::{Error, room_for_one};
use crate::handle::NONE;
use crate::limits::MAX_ROLES;
use crate::plain::plain_state;

plain_state! {
    #[derive(Debug, Default)]
    pub struct Roles {
        by_name: Arc<BTreeMap<String, u32>>,
        /// Each role's target, or `NONE`.
        pub shared: Vec<u32>,
    }
}

impl Roles {
    pub fn intern(&mut self, name: &str) -> Result<u32, Error> {
        if let Some(&role) = self.by_name.get(name) {
            return Ok(role);
        }
        room_for_one("roles", self.shared.len(), MAX_ROLES)?;
        let role = self.shared.len() as u32;
        Arc::make_mut(&mut self.by_name).insert(name.to_owned(), role);
        self.shared.push(NONE);
        Ok(role)
    }
}
