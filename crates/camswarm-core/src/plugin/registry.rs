//! The plug-ins that definitions can name.

use super::code::Plugin;
use super::custom::PluginUse;
use super::setting::Setting;
use crate::base::error::{Error, Problem, check_name, room_for_one};
use crate::base::limits::{MAX_PLUGINS, MAX_SETTING_FLOATS};
use crate::base::settings::{Checker, refuse};

/// The plug-ins that cameras can name. Copies share their code.
///
/// Their names are apart from the built-in `type`s, so a later version's bodies and aims cannot clash with yours.
#[derive(Clone, Debug, Default)]
pub struct Plugins {
    plugins: Vec<Plugin>,
}

impl Plugins {
    /// None.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a plug-in.
    ///
    /// # Errors
    /// [`Error::Invalid`] if its name is taken or is not 1 to 64 of `a-z`, `A-Z`, `0-9`, `_`, `-` and `.`, or a
    /// setting's default is out of its own range, or a point has a range; [`Error::Limit`] past [`MAX_PLUGINS`] or [`MAX_SETTING_FLOATS`].
    pub fn register(&mut self, plugin: Plugin) -> Result<(), Error> {
        let settings = plugin.settings();
        check_name(plugin.name(), self.get(plugin.name()).is_some())?;
        if settings.iter().map(Setting::float_count).sum::<usize>() > MAX_SETTING_FLOATS {
            return Err(Error::Limit { what: "floats in a plug-in's settings", limit: MAX_SETTING_FLOATS });
        }
        refuse(Checker::run(|check| {
            check.under("settings", |check| {
                for (place, setting) in settings.iter().enumerate() {
                    let is_new = settings[..place].iter().all(|earlier| earlier.key != setting.key);
                    check.require(&setting.key, is_new, || "is declared twice".to_owned());
                    check.require(&setting.key, !setting.is_bounded_point(), || {
                        "is a point, which moves with the origin, so it cannot have a range".to_owned()
                    });
                    setting.check(setting.default, check);
                }
            });
        }))?;
        room_for_one("plug-ins", self.plugins.len(), MAX_PLUGINS)?;
        self.plugins.push(plugin);
        Ok(())
    }

    /// The plug-in of this name.
    pub fn get(&self, name: &str) -> Option<&Plugin> {
        self.iter().find(|plugin| plugin.name() == name)
    }

    /// Every plug-in, as they were registered.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Plugin> {
        self.plugins.iter()
    }

    pub(crate) fn bind_use(&self, used: PluginUse<'_>) -> Result<(), Problem> {
        let (name, kind, found) = (used.name, used.kind.name(), self.get(used.name));
        used.binding.0 = found.filter(|plugin| plugin.kind() == used.kind).cloned();
        if used.binding.0.is_some() {
            return Ok(());
        }
        let known: Vec<&str> = self.iter().filter(|plugin| plugin.kind() == used.kind).map(Plugin::name).collect();
        let reason = match found {
            Some(other) => format!("must name a plug-in {kind}, and {name:?} is a plug-in {}", other.kind().name()),
            None if known.is_empty() => format!("is {name:?}, but this program has registered no plug-in {kind}"),
            None => format!("must be one of {}, not {name:?}", known.join(", ")),
        };
        Err(Problem { key: used.key(), reason })
    }
}
