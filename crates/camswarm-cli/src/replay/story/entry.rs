//! The events of a view's story. The page's `sentences.js` puts them into words.

use serde::Serialize;

#[derive(Serialize)]
pub struct Entry {
    pub tick: u64,
    #[serde(flatten)]
    pub what: What,
}

/// Cameras are given by number, and a `handoff` by its place among the view's. An `end` is in seconds.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum What {
    Resumed {
        camera: Option<usize>,
    },
    Zone {
        zone: String,
        target: Option<String>,
        is_inside: bool,
        boosts: Vec<(String, i32)>,
        tugs: bool,
    },
    /// With `is_aimed_at` false, the view follows another target and its camera keeps its subject.
    Subject {
        from: Option<String>,
        to: String,
        cause: Cause,
        is_aimed_at: bool,
    },
    /// A role of the live camera, such as the one that it locks on, is given a target or left empty.
    Role {
        role: String,
        target: Option<String>,
        cause: Cause,
    },
    NoCamera {
        cause: Cause,
    },
    Absent {
        target: Option<String>,
        end: f64,
    },
    Director {
        chosen: Rival,
        left: Option<Rival>,
    },
    Handoff {
        handoff: usize,
        cause: Cause,
    },
    /// `cause` asked for the handoff, and `abrupt` is why there was no blend.
    Cut {
        handoff: Option<usize>,
        cause: Option<Cause>,
        abrupt: Cause,
        jump: Jump,
    },
    PullIn {
        obstacle: Blocker,
        metres: f32,
        end: f64,
    },
    Unseen {
        is_out_of_frame: bool,
        end: f64,
    },
    Pop {
        cause: Cause,
        jump: Jump,
    },
}

#[derive(Serialize)]
#[serde(tag = "by", rename_all = "snake_case")]
pub enum Cause {
    /// One of the scene's events.
    Event {
        key: &'static str,
        line: Option<usize>,
    },
    /// `switch_every`.
    Timer,
    Director,
    /// Counted from 0.
    Shot {
        sequence: String,
        shot: usize,
    },
    HandBack {
        sequence: String,
    },
    Zone {
        zone: String,
    },
    /// The enabled camera of highest priority.
    Ranking,
    /// The live camera aims at another target than the last one did.
    Camera,
    /// The target that was waited for has come.
    Arrival,
    /// The last one has gone.
    Departure,
    BlendEntry,
    DefaultBlend,
    /// The view had never had a camera.
    FirstCamera,
    Packets,
    Collision,
    SubjectJumped,
    /// The blend that was running.
    Blend,
    Unknown,
}

/// A camera as a director judged it.
#[derive(Serialize)]
pub struct Rival {
    pub camera: Option<usize>,
    /// `None` if it had lost its subject.
    pub score: Option<f32>,
    pub blocker: Option<Blocker>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Blocker {
    /// Its place among the scene's obstacles.
    pub number: usize,
    pub shape: &'static str,
}

/// How far the picture moved in one tick.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Jump {
    pub distance_m: f32,
    pub angle_deg: f32,
}
