//! The few things in which a view differs from its definitions. A view without any pays nothing.

use std::mem::discriminant;

use crate::base::handle::{NONE, put};
use crate::base::reuse::reusing_clone;
use crate::model::snapshot::SnapshotLanes;
use crate::stages::blend::settings::Transition;

/// Each is about one camera, unless it says otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Override {
    Priority(i32),
    Enabled(bool),
    /// What the camera was left at, and whether those are angles, since an edit may have changed its body.
    Resume([f32; 2], bool),
    /// About no camera: the near and far planes of the pose that the view last held.
    Clipping([f32; 2]),
    /// The camera was activated. The order of these stands in for `Recency` in a list too long for that.
    Activated,
    /// How this tick's switch to the camera is shown. With `NONE` for the camera, it is for a change of target.
    Transition(Transition),
    /// About no camera: the orthographic height of the pose that the view last held.
    Height(f32),
    /// The camera is live whatever the priorities say, since a sequence shows it. The view need not list it.
    Forced,
    /// A version of the camera that is this view's alone, and the seconds that its picture takes to ease to it.
    Own(u32, f32),
    /// About a role: the target that this view has in it.
    Role(u32),
}

/// A pose that the host gave to one of a view's cameras. These are larger than overrides, and so are kept apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GivenPose {
    /// Waits for the camera's next activation.
    Snapshot(SnapshotLanes<f32>),
    /// What the host last gave an external camera.
    Hosted { position: [f32; 3], rotation: [f32; 4] },
}

#[derive(Clone, Copy, Debug)]
struct Node<T> {
    next: u32,
    about: u32,
    item: T,
}

/// The start of one view's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chain(u32);

impl Chain {
    pub const EMPTY: Self = Self(NONE);
}

reusing_clone! {
    /// Items of a page's views, as linked lists in one buffer.
    #[derive(Debug)]
    pub struct Chains<T> {
        nodes: Vec<Node<T>>,
        free: Vec<u32>,
    }
}

impl<T> Default for Chains<T> {
    fn default() -> Self {
        Self { nodes: Vec::new(), free: Vec::new() }
    }
}

impl<T: Copy> Chains<T> {
    /// Each item with what it is about, the newest first.
    #[inline]
    pub fn iter(&self, chain: Chain) -> impl Iterator<Item = (u32, T)> {
        let nodes = std::iter::successors(self.nodes.get(chain.0 as usize), |node| self.nodes.get(node.next as usize));
        nodes.map(|node| (node.about, node.item))
    }

    #[inline]
    pub fn find<R>(&self, chain: Chain, about: u32, read: impl Fn(T) -> Option<R>) -> Option<R> {
        self.iter(chain).filter(|item| item.0 == about).find_map(|item| read(item.1))
    }

    /// Adds an item in place of any of its kind about the same thing.
    pub fn set(&mut self, chain: &mut Chain, about: u32, item: T) {
        self.unset(chain, about, item);
        let index = self.free.pop().unwrap_or(self.nodes.len() as u32);
        put(&mut self.nodes, index, Node { next: chain.0, about, item });
        *chain = Chain(index);
    }

    /// Removes the item of the same kind as `like`.
    #[inline]
    pub fn unset(&mut self, chain: &mut Chain, about: u32, like: T) {
        self.remove(chain, |other, item| other == about && discriminant(&item) == discriminant(&like));
    }

    #[inline]
    pub fn remove(&mut self, chain: &mut Chain, mut unwanted: impl FnMut(u32, T) -> bool) {
        let (mut before, mut index) = (NONE, chain.0);
        while let Some(&Node { next, about, item }) = self.nodes.get(index as usize) {
            if unwanted(about, item) {
                *self.nodes.get_mut(before as usize).map_or(&mut chain.0, |node| &mut node.next) = next;
                self.free.push(index);
            } else {
                before = index;
            }
            index = next;
        }
    }

    /// Every item of every view, and perhaps some removed ones.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.nodes.iter_mut().map(|node| &mut node.item)
    }

    pub fn count(&self) -> usize {
        self.nodes.len() - self.free.len()
    }
}
