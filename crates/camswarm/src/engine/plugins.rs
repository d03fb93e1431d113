use crate::plugin::{Plugin, Plugins};
use crate::{Engine, Error};

/// Your own bodies, aims and stages. See [`plugin`](crate::plugin).
impl Engine {
    /// Adds a plug-in, which cameras can then name, as [`Plugins::register`] does.
    pub fn register_plugin(&mut self, plugin: Plugin) -> Result<(), Error> {
        self.workers.plugins.register(plugin)
    }

    /// The plug-ins that cameras can name.
    pub fn plugins(&self) -> &Plugins {
        &self.workers.plugins
    }
}
