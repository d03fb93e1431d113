//! A few items for each of a page's views, as linked lists in one buffer. A list that grows long gets an index.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, DefaultHasher};
use std::mem::{Discriminant, discriminant};

use crate::base::handle::{NONE, put};
use crate::base::reuse::reusing_clone;

/// A list with more items than this is quicker to look up than to walk.
const MOST_WALKED: usize = 24;

#[derive(Clone, Copy, Debug)]
struct Node<T> {
    next: u32,
    about: u32,
    /// What the index knows its list by, or `NONE` if that is not in the index.
    tag: u32,
    item: T,
}

/// A list has at most one item of a kind about one thing.
type Key<T> = (u32, u32, Discriminant<T>);

impl<T> Node<T> {
    fn key(&self) -> Key<T> {
        (self.tag, self.about, discriminant(&self.item))
    }
}

/// The start of one view's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chain(u32);

impl Chain {
    pub const EMPTY: Self = Self(NONE);
}

reusing_clone! {
    #[derive(Debug)]
    pub struct Chains<T> {
        nodes: Vec<Node<T>>,
        free: Vec<u32>,
        /// For each item of a long list, the node before it or `NONE`, which is what unlinking it takes.
        index: HashMap<Key<T>, u32, BuildHasherDefault<DefaultHasher>>,
        next_tag: u32,
    }
}

impl<T> Default for Chains<T> {
    fn default() -> Self {
        Self { nodes: Vec::new(), free: Vec::new(), index: HashMap::default(), next_tag: 0 }
    }
}

impl<T: Copy> Chains<T> {
    /// Each item with what it is about, the newest first.
    #[inline]
    pub fn iter(&self, chain: Chain) -> impl Iterator<Item = (u32, T)> {
        let nodes = std::iter::successors(self.nodes.get(chain.0 as usize), |node| self.nodes.get(node.next as usize));
        nodes.map(|node| (node.about, node.item))
    }

    /// The item of the same kind as `like`.
    #[inline(always)]
    pub fn get(&self, chain: Chain, about: u32, like: T) -> Option<T> {
        // Most lists have one item or none, and passes look in each row's.
        let first = (chain != Chain::EMPTY).then(|| &self.nodes[chain.0 as usize])?;
        if first.about == about && discriminant(&first.item) == discriminant(&like) {
            return Some(first.item);
        }
        let place = (first.next != NONE).then(|| self.locate(chain, about, discriminant(&like)))??;
        Some(self.nodes[place.node as usize].item)
    }

    fn locate(&self, chain: Chain, about: u32, kind: Discriminant<T>) -> Option<Place> {
        let tag = self.tag_of(chain);
        if tag != NONE {
            let before = *self.index.get(&(tag, about, kind))?;
            return Some(Place { before, node: self.nodes.get(before as usize).map_or(chain.0, |node| node.next) });
        }
        let mut place = Place { before: NONE, node: chain.0 };
        loop {
            let node = self.nodes.get(place.node as usize)?;
            if node.key() == (NONE, about, kind) {
                return Some(place);
            }
            place = Place { before: place.node, node: node.next };
        }
    }

    fn tag_of(&self, chain: Chain) -> u32 {
        self.nodes.get(chain.0 as usize).map_or(NONE, |first| first.tag)
    }

    /// Adds an item in place of any of its kind about the same thing.
    pub fn set(&mut self, chain: &mut Chain, about: u32, item: T) {
        self.unset(chain, about, item);
        let (first, tag) = (self.free.pop().unwrap_or(self.nodes.len() as u32), self.tag_of(*chain));
        put(&mut self.nodes, first, Node { next: chain.0, about, tag, item });
        if tag != NONE {
            self.note(Place { before: NONE, node: first });
            self.note(Place { before: first, node: chain.0 });
        } else if self.iter(Chain(first)).nth(MOST_WALKED).is_some() {
            self.add_to_index(Chain(first));
        }
        *chain = Chain(first);
    }

    fn note(&mut self, Place { before, node }: Place) {
        self.index.extend(self.nodes.get(node as usize).map(|node| (node.key(), before)));
    }

    #[cold]
    fn add_to_index(&mut self, chain: Chain) {
        let mut place = Place { before: NONE, node: chain.0 };
        while let Some(node) = self.nodes.get_mut(place.node as usize) {
            node.tag = self.next_tag;
            let next = Place { before: place.node, node: node.next };
            self.note(std::mem::replace(&mut place, next));
        }
        self.next_tag = (self.next_tag + 1) % NONE;
    }

    /// Removes the item of the same kind as `like`.
    #[inline]
    pub fn unset(&mut self, chain: &mut Chain, about: u32, like: T) {
        if let Some(place) = (*chain != Chain::EMPTY).then(|| self.locate(*chain, about, discriminant(&like))).flatten()
        {
            self.unlink(chain, place);
        }
    }

    #[inline]
    pub fn remove(&mut self, chain: &mut Chain, mut unwanted: impl FnMut(u32, T) -> bool) {
        let mut place = Place { before: NONE, node: chain.0 };
        while let Some(&Node { next, about, item, .. }) = self.nodes.get(place.node as usize) {
            if unwanted(about, item) {
                self.unlink(chain, place);
            } else {
                place.before = place.node;
            }
            place.node = next;
        }
    }

    fn unlink(&mut self, chain: &mut Chain, Place { before, node }: Place) {
        let gone = self.nodes[node as usize];
        *self.nodes.get_mut(before as usize).map_or(&mut chain.0, |node| &mut node.next) = gone.next;
        self.free.push(node);
        if gone.tag != NONE {
            self.index.remove(&gone.key());
            self.note(Place { before, node: gone.next });
        }
    }

    /// Every item of every view, and perhaps some removed ones. Each must stay of its kind.
    pub fn all_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.nodes.iter_mut().map(|node| &mut node.item)
    }

    pub fn count(&self) -> usize {
        self.nodes.len() - self.free.len()
    }
}

/// A node, and the one before it or `NONE`.
#[derive(Clone, Copy)]
struct Place {
    before: u32,
    node: u32,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::math::random_share;

    #[test]
    fn lists_that_grow_long_and_short_again_hold_what_plain_vectors_would() {
        let (mut chains, mut heads) = (Chains::<Result<u32, u32>>::default(), [Chain::EMPTY; 3]);
        let (mut plain, mut longest) = ([const { Vec::new() }; 3], 0);
        for turn in 0..6000_u32 {
            let draw = |part: u32, below: u32| (random_share(u64::from(turn * 8 + part)) * f64::from(below)) as u32;
            let (view, about, item) = (draw(0, 3) as usize, draw(1, 40), [Ok(turn), Err(turn)][draw(2, 2) as usize]);
            let is_alike = |(other, own): &(u32, Result<u32, u32>)| *other == about && own.is_ok() == item.is_ok();
            let (head, plain) = (&mut heads[view], &mut plain[view]);
            assert_eq!(chains.get(*head, about, item), plain.iter().find(|it| is_alike(it)).map(|it| it.1));
            match draw(3, 100) {
                0 => {
                    chains.remove(head, |other, _| other <= 2 * about);
                    plain.retain(|(other, _)| *other > 2 * about);
                }
                1..30 => {
                    chains.unset(head, about, item);
                    plain.retain(|it| !is_alike(it));
                }
                _ => {
                    chains.set(head, about, item);
                    plain.retain(|it| !is_alike(it));
                    plain.insert(0, (about, item));
                }
            }
            assert_eq!(Vec::from_iter(chains.iter(*head)), *plain);
            longest = longest.max(plain.len());
        }
        heads.iter_mut().for_each(|head| chains.remove(head, |_, _| true));
        assert!(longest > MOST_WALKED && chains.index.is_empty() && chains.count() == 0);
    }
}
