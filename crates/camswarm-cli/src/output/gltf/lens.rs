//! glTF's two kinds of camera.

use camswarm::Projection;

/// The one property that a view keeps for its whole run.
pub const ASPECT: &str = "aspectRatio";

pub struct Kind {
    pub name: &'static str,
    pub parts: &'static [Part],
}

/// A property's name and its value, which a picture of the other kind may not have.
type Part = (&'static str, fn(&Projection) -> Option<f32>);

const NEAR: Part = ("znear", |lens| Some(lens.near));
const FAR: Part = ("zfar", |lens| Some(lens.far));

pub const PERSPECTIVE: Kind = Kind {
    name: "perspective",
    parts: &[(ASPECT, |lens| Some(lens.aspect)), ("yfov", |lens| Some(lens.pose.fov_deg.to_radians())), NEAR, FAR],
};

/// A magnification is half of the picture's width or height.
pub const ORTHOGRAPHIC: Kind = Kind {
    name: "orthographic",
    parts: &[
        ("xmag", |lens| Some(lens.orthographic_height? / 2.0 * lens.aspect)),
        ("ymag", |lens| Some(lens.orthographic_height? / 2.0)),
        NEAR,
        FAR,
    ],
};
