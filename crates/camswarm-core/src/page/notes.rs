//! The few things in which a view differs from its definitions. A view without any pays nothing.

use std::mem::discriminant;

use crate::Transition;
use crate::handle::{NONE, put};
use crate::plain::plain_state;
use crate::snapshot::Seed;

/// Each is about one camera, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Note {
    Priority(i32),
    Enabled(bool),
    /// What it was left at, and whether those are angles: an edit may have changed its body since.
    Resume([f32; 2], bool),
    /// About no camera: the near and far planes of the pose that the view last held.
    Clipping([f32; 2]),
    /// It was activated. The order of these notes is the recency of a list too long to pack.
    Activated,
    /// For this tick's switch to it; with `NONE` for the camera, for this tick's change of target.
    Transition(Transition),
    /// About a role: the target that this view has in it.
    Role(u32),
}

/// Notes that are larger, and so are kept apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PoseNote {
    /// Waits for the camera's next activation.
    Snapshot(Seed<f32>),
    /// What the host last gave an external camera.
    Hosted { position: [f32; 3], rotation: [f32; 4] },
}

#[derive(Clone, Copy, Debug)]
struct Link<T> {
    next: u32,
    about: u32,
    note: T,
}

/// The start of one view's notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chain(u32);

impl Chain {
    pub const EMPTY: Self = Self(NONE);
}

plain_state! {
    /// A page's notes, as linked lists in one buffer.
    #[derive(Debug)]
    pub struct Notes<T> {
        links: Vec<Link<T>>,
        free: Vec<u32>,
    }
}

impl<T> Default for Notes<T> {
    fn default() -> Self {
        Self { links: Vec::new(), free: Vec::new() }
    }
}

impl<T: Copy> Notes<T> {
    /// Each note with what it is about, the newest first.
    #[inline]
    pub fn iter(&self, chain: Chain) -> impl Iterator<Item = (u32, T)> {
        let links = std::iter::successors(self.links.get(chain.0 as usize), |link| self.links.get(link.next as usize));
        links.map(|link| (link.about, link.note))
    }

    #[inline]
    pub fn find<R>(&self, chain: Chain, about: u32, read: impl Fn(T) -> Option<R>) -> Option<R> {
        self.iter(chain).filter(|note| note.0 == about).find_map(|note| read(note.1))
    }

    /// Adds a note in place of any of its kind about the same thing.
    pub fn set(&mut self, chain: &mut Chain, about: u32, note: T) {
        self.unset(chain, about, note);
        let index = self.free.pop().unwrap_or(self.links.len() as u32);
        put(&mut self.links, index, Link { next: chain.0, about, note });
        *chain = Chain(index);
    }

    /// Removes the note of the same kind as `like`.
    #[inline]
    pub fn unset(&mut self, chain: &mut Chain, about: u32, like: T) {
        self.remove(chain, |other, note| other == about && discriminant(&note) == discriminant(&like));
    }

    #[inline]
    pub fn remove(&mut self, chain: &mut Chain, mut unwanted: impl FnMut(u32, T) -> bool) {
        let (mut before, mut index) = (NONE, chain.0);
        while let Some(&Link { next, about, note }) = self.links.get(index as usize) {
            if unwanted(about, note) {
                *self.links.get_mut(before as usize).map_or(&mut chain.0, |link| &mut link.next) = next;
                self.free.push(index);
            } else {
                before = index;
            }
            index = next;
        }
    }

    /// Every note of every view, and perhaps some removed ones.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.links.iter_mut().map(|link| &mut link.note)
    }

    pub fn count(&self) -> usize {
        self.links.len() - self.free.len()
    }
}
