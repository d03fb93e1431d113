//! Role names, and the targets that all views have in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::base::error::{Error, room_for_one};
use crate::base::handle::NONE;
use crate::base::limits::MAX_ROLES;
use crate::base::reuse::reusing_clone;

reusing_clone! {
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

#[cfg(feature = "save")]
mod saved {
    use super::{NONE, Roles};
    use crate::base::codec::Occupied;
    use crate::base::codec::{LoadError, Loaded, Reader, Writer, ensure};

    impl Roles {
        pub(crate) fn save(&self, out: &mut Writer) {
            let mut names: Vec<(u32, &String)> = self.by_name.iter().map(|(name, &role)| (role, name)).collect();
            names.sort_unstable();
            out.each(names, |out, (role, name)| out.put(&(name.clone(), self.shared[role as usize])));
        }

        pub(crate) fn load(input: &mut Reader<'_>, targets: &Occupied) -> Loaded<Self> {
            let mut roles = Self::default();
            input.each(|input| {
                let ((name, target), next): ((String, u32), _) = (input.get()?, roles.shared.len());
                ensure(roles.intern(&name).map_err(LoadError::refused)? as usize == next, "a role is listed twice")?;
                roles.shared[next] = target;
                ensure(target == NONE || targets.has(target), "a role is bound to no target")
            })?;
            Ok(roles)
        }
    }
}
