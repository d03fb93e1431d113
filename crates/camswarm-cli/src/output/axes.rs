//! Positions and rotations in the axes that an output is written in.

use camswarm::Convention;
use camswarm_scene::Scene;

use super::table::{Cell, Column, Kind};
use crate::args::Outputs;

#[derive(Clone, Copy)]
pub struct Axes {
    pub convention: Convention,
    /// The scene's, in these axes.
    pub origin: [f64; 3],
    pub turns_targets: bool,
}

impl Axes {
    pub fn new(convention: Convention, args: &Outputs, scene: &Scene) -> Self {
        // The origin is not rounded to 32 bits on the way.
        let units = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(|it| convention.position_from_native(it));
        let along = |to: usize| units.iter().zip(scene.origin()).map(|(it, metres)| f64::from(it[to]) * metres).sum();
        Self { convention, origin: [0, 1, 2].map(along), turns_targets: args.turn_targets }
    }

    /// Only an axis with a large origin needs 64 bits.
    pub fn position_columns(&self) -> impl Iterator<Item = Column> {
        let kinds = self.origin.map(|origin| if origin == 0.0 { Kind::Float } else { Kind::Double });
        ["x", "y", "z"].into_iter().zip(kinds).map(|(name, kind)| Column::new(name, kind))
    }

    /// A position of the engine's, with the origin added.
    #[inline]
    pub fn position(&self, native: [f32; 3]) -> [Cell; 3] {
        let position = self.convention.position_from_native(native);
        std::array::from_fn(|axis| match (position[axis], self.origin[axis]) {
            (metres, 0.0) => Cell::Float(metres),
            (metres, origin) => Cell::Double(origin + f64::from(metres)),
        })
    }

    pub fn target_rotation(&self, native @ [x, y, z, w]: [f32; 4]) -> [f32; 4] {
        // The product with a half turn about the target's own up axis.
        self.convention.target_rotation_from_native(if self.turns_targets { [y, -x, w, -z] } else { native })
    }

    /// Scale is along the target's own axes, which turn with the world's.
    pub fn target_scale(&self, [x, y, z]: [f32; 3]) -> [f32; 3] {
        match self.convention {
            Convention::Gltf => [x, z, y],
            Convention::Ros => [y, x, z],
            _ => [x, y, z],
        }
    }
}
