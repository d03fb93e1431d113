//! What the watcher has posted for the page to read.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use camswarm_scene::{RunOptions, Scene, Shard};
use serde_json::json;

use super::files::Stamp;
use super::play;
use crate::failure::Failure;
use crate::terminal::printable;

/// A good run.
pub struct Played {
    pub scene: Scene,
    pub tracks: Option<Stamp>,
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

    /// `None` says that the files still give the latest run.
    pub fn post(&self, played: Option<Played>) {
        let mut posts = self.posts();
        (posts.is_running, posts.error) = (false, None);
        if let Some(played) = played {
            posts.before = posts.latest.replace(Arc::new(played));
            posts.serial += 1;
        }
    }

    pub fn refuse(&self, error: String) {
        let mut posts = self.posts();
        (posts.is_running, posts.error) = (false, Some(error));
    }

    pub fn latest(&self) -> Option<Arc<Played>> {
        self.posts().latest.clone()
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

    /// As the page's `WatchRuns`. One view's are played now, each as a shard of one, and are null in a scene without it.
    pub fn runs(&self, view: Option<u32>) -> Result<String, Failure> {
        let (serial, runs) = {
            let posts = self.posts();
            (posts.serial, [posts.latest.clone(), posts.before.clone()])
        };
        let json_of = |played: Arc<Played>| {
            let Some(view) = view else { return Some(Ok(played.json.clone())) };
            let alone = self.options.clone().shard(Shard::new(view, played.scene.view_count() as u32)?);
            Some(play(&played.scene, &alone, &AtomicBool::new(false)))
        };
        let [latest, before] = runs.map(|played| played.and_then(json_of).unwrap_or_else(|| Ok("null".to_owned())));
        Ok(format!(r#"{{"run":"{serial}","latest":{},"before":{}}}"#, latest?, before?))
    }
}
