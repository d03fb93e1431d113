//! Stands in for Bevy's renderer: it paints blocks and gizmos through each `Camera`'s `Projection`.

mod canvas;

use bevy_asset::Assets;
use bevy_camera::visibility::RenderLayers;
use bevy_camera::{Camera, Projection};
use bevy_color::{Color, ColorToPacked, LinearRgba, Srgba};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_gizmos::GizmoHandles;
use bevy_gizmos::prelude::*;
use bevy_math::{Mat4, UVec2, Vec3};
use bevy_transform::prelude::*;

pub use self::canvas::Canvas;

const SKY: u32 = 0x9c_b8_d4;
const TO_SUN: Vec3 = Vec3::new(0.36, 0.8, 0.48);

/// A box about its entity's origin.
#[derive(Component)]
#[require(Transform)]
pub struct Block {
    pub size: Vec3,
    pub color: Color,
}

type Eye = (&'static Camera, &'static Projection, &'static GlobalTransform, Option<&'static RenderLayers>);

#[derive(SystemParam)]
pub struct Painter<'w, 's> {
    cameras: Query<'w, 's, Eye>,
    blocks: Query<'w, 's, (&'static Block, &'static GlobalTransform, Option<&'static RenderLayers>)>,
    groups: Res<'w, GizmoHandles>,
    configs: Res<'w, GizmoConfigStore>,
    gizmos: Res<'w, Assets<GizmoAsset>>,
}

impl Painter<'_, '_> {
    pub fn paint(&self, canvas: &mut Canvas) {
        let mut cameras: Vec<_> = self.cameras.iter().collect();
        cameras.sort_by_key(|(camera, ..)| camera.order);
        for (camera, projection, eye, layers) in cameras {
            let whole = (UVec2::ZERO, canvas.size());
            let (corner, size) = camera.viewport.as_ref().map_or(whole, |it| (it.physical_position, it.physical_size));
            if size.min_element() == 0 {
                continue;
            }
            let mut projection = projection.clone();
            projection.update(size.x as f32, size.y as f32);
            canvas.begin(corner, size, projection.get_clip_from_view() * Mat4::from(eye.affine().inverse()), SKY);
            let layers = layers.unwrap_or_default();
            for (block, transform, _) in
                self.blocks.iter().filter(|(.., its)| its.unwrap_or_default().intersects(layers))
            {
                paint_block(canvas, block, transform);
            }
            self.paint_gizmos(canvas, layers);
        }
    }

    fn paint_gizmos(&self, canvas: &mut Canvas, layers: &RenderLayers) {
        for (group, handle) in self.groups.handles() {
            let is_seen =
                self.configs.get_config_dyn(group).is_some_and(|(config, _)| config.render_layers.intersects(layers));
            let Some(gizmo) = handle.as_ref().filter(|_| is_seen).and_then(|handle| self.gizmos.get(handle)) else {
                continue;
            };
            let all = gizmo.buffer();
            let list = all.list_positions.windows(2).zip(&all.list_colors).step_by(2);
            // A point that is not finite parts one strip from the next.
            let strips = all.strip_positions.windows(2).zip(&all.strip_colors);
            for (ends, &color) in list.chain(strips).filter(|(ends, _)| ends.iter().all(|end| end.is_finite())) {
                canvas.line([ends[0], ends[1]], pixel(color));
            }
        }
    }
}

fn paint_block(canvas: &mut Canvas, block: &Block, transform: &GlobalTransform) {
    for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
        // Two of the axes change places on the far side, so that every face winds the same way from outside.
        let [out, across, along] =
            [Vec3::AXES[axis] * side, Vec3::AXES[(axis + 1) % 3] * side, Vec3::AXES[(axis + 2) % 3]];
        let corners = [-across - along, across - along, across + along, along - across];
        let light = 0.6 + 0.4 * (transform.rotation() * out).dot(TO_SUN);
        let corners = corners.map(|corner| transform.transform_point((out + corner) * block.size / 2.0));
        canvas.face(corners, pixel(block.color.to_linear() * light));
    }
}

fn pixel(color: LinearRgba) -> u32 {
    let [red, green, blue, _] = Srgba::from(color).to_u8_array();
    u32::from_be_bytes([0, red, green, blue])
}
