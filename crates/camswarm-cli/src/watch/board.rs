//! What the watcher has posted for the page to read.

use std::ops::Range;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use camswarm_scene::{RunOptions, Scene, Shard};
use serde_json::json;

use super::play;
use crate::failure::Failure;
use crate::terminal::printable;

/// A good run.
pub struct Played {
    pub scene: Scene,
    pub warnings: Vec<String>,
    /// The page's data.
    pub json: String,
}

pub struct Board {
    pub options: RunOptions,
    posts: Mutex<Posts>,
}

#[derive(Default)]
struct Posts {
    /// Names the latest run. It starts from the clock, so that an open page tells a restarted server's runs apart.
    serial: u128,
    latest: Option<Arc<Played>>,
    before: Option<Arc<Played>>,
    is_running: bool,
    /// Why the files as they are now gave no run.
    error: Option<String>,
}

impl Board {
    pub fn new(options: RunOptions) -> Self {
        let serial = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis();
        Self { options, posts: Mutex::new(Posts { serial, is_running: true, ..Posts::default() }) }
    }

    fn posts(&self) -> MutexGuard<'_, Posts> {
        self.posts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn start(&self) {
        self.posts().is_running = true;
    }

    pub fn post(&self, played: Played) {
        let mut posts = self.posts();
        (posts.is_running, posts.error) = (false, None);
        // The same run again, as after undoing a bad edit, must not replace the run before with a copy.
        let is_new = posts.latest.as_ref().is_none_or(|latest| latest.json != played.json);
        let replaced = posts.latest.replace(Arc::new(played));
        if is_new {
            (posts.before, posts.serial) = (replaced, posts.serial + 1);
        }
    }

    pub fn refuse(&self, error: String) {
        let mut posts = self.posts();
        (posts.is_running, posts.error) = (false, Some(error));
    }

    /// As the page's `WatchStatus`.
    pub fn status(&self) -> String {
        let posts = self.posts();
        let warnings = posts.latest.iter().flat_map(|latest| &latest.warnings).map(|warning| printable(warning));
        let status = json!({
            "run": posts.latest.as_ref().map(|_| posts.serial.to_string()),
            "is_running": posts.is_running,
            "error": posts.error.as_deref().map(printable),
            "warnings": warnings.collect::<Vec<_>>(),
        });
        status.to_string()
    }

    /// As the page's `WatchRuns`. With a number, that view of the latest scene is played now, in each run that has it.
    pub fn runs(&self, view: Option<usize>) -> Result<String, Failure> {
        let (serial, latest, before) = {
            let posts = self.posts();
            (posts.serial, posts.latest.clone(), posts.before.clone())
        };
        let tables: Vec<_> = latest.iter().flat_map(|latest| tables_of(&latest.scene)).collect();
        let json_of = |played: &Played| {
            let Some(view) = view else { return Some(Ok(played.json.clone())) };
            let number = same_view(&tables, view, &played.scene).unwrap_or(view);
            let alone = Shard::new(number.try_into().ok()?, played.scene.view_count() as u32)?;
            Some(play(&played.scene, &self.options.clone().shard(alone), &AtomicBool::new(false)))
        };
        let [latest, before] =
            [&latest, &before].map(|it| it.as_deref().and_then(json_of).unwrap_or(Ok("null".into())));
        Ok(format!(r#"{{"run":"{serial}","tables":{},"latest":{},"before":{}}}"#, json!(tables), latest?, before?))
    }
}

/// The name of a `[[view]]` table, and the numbers of its views.
type Table<'s> = (&'s str, Range<usize>);

fn tables_of(scene: &Scene) -> impl Iterator<Item = Table<'_>> {
    scene.view_names().zip(scene.view_counts()).scan(0, |first, (name, count)| {
        *first += count;
        Some((name, *first - count..*first))
    })
}

/// A view's number in another scene, if that has one of the same table and index.
fn same_view(tables: &[Table<'_>], view: usize, other: &Scene) -> Option<usize> {
    let (name, numbers) = tables.iter().find(|(_, numbers)| numbers.contains(&view))?;
    tables_of(other).find(|(own, _)| own == name)?.1.nth(view - numbers.start)
}
