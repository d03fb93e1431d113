//! The same questions as a user would ask them without `Sight`: a loop over views and points.

use camswarm::{Grid, Projection};

use crate::{Answers, NEAREST, Query, RESOLUTION};

pub fn centres(grid: &Grid) -> Vec<[f32; 3]> {
    let along = |axis: usize, index: usize| grid.min[axis] + (index as f32 + 0.5) * grid.cell;
    let [columns, rows] = grid.counts;
    (0..columns * rows).map(|at| [along(0, at % columns), along(1, at / columns), grid.height]).collect()
}

pub fn ask(query: Query, lenses: &[Projection], points: &[[f32; 3]], answers: &mut Answers, nearest: &mut Vec<u32>) {
    answers.audience.fill(Default::default());
    answers.cells.fill(0);
    nearest.clear();
    let mut ranked: Vec<(f32, u32)> = Vec::new();
    for (view, lens) in lenses.iter().enumerate() {
        let seen = || {
            let frustum = lens.frustum();
            points.iter().enumerate().filter(move |(_, point)| frustum.overlaps(**point, 0.0))
        };
        match query {
            Query::Audience => seen().for_each(|(at, _)| answers.audience[at].seeing += 1),
            Query::Coverage => seen().for_each(|(at, _)| answers.cells[at] += 1),
            Query::OneMatrix => answers.transforms[0][view] = world_to_camera(lens),
            Query::Matrices => {
                let (rows, eye) = (world_to_camera(lens), lens.pose.position);
                let outwards = |axis: usize| [rows[0][axis], rows[1][axis], rows[2][axis], eye[axis]];
                answers.transforms[0][view] = rows;
                answers.transforms[1][view] = [outwards(0), outwards(1), outwards(2), rows[3]];
                let (slope, [x, y]) =
                    ((lens.pose.fov_deg.to_radians() / 2.0).tan(), RESOLUTION.map(|it| it as f32 / 2.0));
                answers.intrinsics[view] = [[x / (slope * lens.aspect), 0.0, x], [0.0, y / slope, y], [0.0, 0.0, 1.0]];
            }
            Query::Nearest => {
                let square =
                    |point: &[f32; 3]| (0..3).map(|axis| (point[axis] - lens.pose.position[axis]).powi(2)).sum();
                ranked.clear();
                ranked.extend(seen().map(|(at, point)| (square(point), at as u32)));
                if ranked.len() > NEAREST {
                    ranked.select_nth_unstable_by(NEAREST, |a, b| a.0.total_cmp(&b.0));
                }
                nearest.extend(ranked.iter().take(NEAREST).map(|it| it.1));
            }
        }
    }
}

fn world_to_camera(Projection { pose, .. }: &Projection) -> [[f32; 4]; 4] {
    let [x, y, z] = pose.position;
    let row = |[a, b, c]: [f32; 3]| [a, b, c, -(a * x + b * y + c * z)];
    [row(pose.right()), row(pose.up().map(|part| -part)), row(pose.forward()), [0.0, 0.0, 0.0, 1.0]]
}
