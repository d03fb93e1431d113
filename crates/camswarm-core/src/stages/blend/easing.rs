//! How a blend's weight follows its progress.

use std::f64::consts::{FRAC_PI_2, TAU};

use crate::base::settings::choices;

/// A curve that starts slowly. The other forms are its mirror images.
#[derive(Clone, Copy)]
enum Family {
    Quad,
    Cubic,
    Quart,
    Quint,
    Sine,
    Expo,
    Circ,
    Back,
    Elastic,
    Bounce,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    In,
    Out,
    InOut,
}

macro_rules! easings {
    ($($family:ident ($words:literal): $ease_in:ident, $ease_out:ident, $ease_in_out:ident;)+) => {
        choices! {
            /// How a blend's weight follows its progress. The `Ease` curves are Robert Penner's.
            pub enum Easing {
                /// At a steady rate.
                Linear,
                /// Starts and ends at rest.
                #[default]
                Smoothstep,
                /// Starts and ends at rest, with no jump in acceleration.
                Smootherstep,
                $(
                    #[doc = concat!("Starts ", $words, ".")]
                    $ease_in,
                    #[doc = concat!("Ends ", $words, ".")]
                    $ease_out,
                    #[doc = concat!("Starts and ends ", $words, ".")]
                    $ease_in_out,
                )+
            }
        }

        impl Easing {
            /// Every easing.
            pub const ALL: &'static [Self] =
                &[Self::Linear, Self::Smoothstep, Self::Smootherstep, $(Self::$ease_in, Self::$ease_out, Self::$ease_in_out),+];

            fn penner(self) -> Option<(Family, Form)> {
                match self {
                    Self::Linear | Self::Smoothstep | Self::Smootherstep => None,
                    $(
                        Self::$ease_in => Some((Family::$family, Form::In)),
                        Self::$ease_out => Some((Family::$family, Form::Out)),
                        Self::$ease_in_out => Some((Family::$family, Form::InOut)),
                    )+
                }
            }
        }
    };
}

easings! {
    Quad("as a square"): EaseInQuad, EaseOutQuad, EaseInOutQuad;
    Cubic("as a cube"): EaseInCubic, EaseOutCubic, EaseInOutCubic;
    Quart("as a fourth power"): EaseInQuart, EaseOutQuart, EaseInOutQuart;
    Quint("as a fifth power"): EaseInQuint, EaseOutQuint, EaseInOutQuint;
    Sine("as a sine"): EaseInSine, EaseOutSine, EaseInOutSine;
    Expo("exponentially"): EaseInExpo, EaseOutExpo, EaseInOutExpo;
    Circ("on a quarter circle"): EaseInCirc, EaseOutCirc, EaseInOutCirc;
    Back("with an overshoot"): EaseInBack, EaseOutBack, EaseInOutBack;
    Elastic("with a wobble"): EaseInElastic, EaseOutElastic, EaseInOutElastic;
    Bounce("with bounces"): EaseInBounce, EaseOutBounce, EaseInOutBounce;
}

#[inline(always)]
pub fn smoothstep_f64(u: f64) -> f64 {
    u * u * (3.0 - 2.0 * u)
}

impl Easing {
    /// The weight at a progress from 0 to 1. It is 0 at the start and 1 at the end, and may overshoot between.
    pub fn weight(self, progress: f32) -> f32 {
        self.at(f64::from(progress)) as f32
    }

    #[inline]
    pub(crate) fn at(self, u: f64) -> f64 {
        if u.is_nan() || u <= 0.0 {
            return 0.0;
        }
        match self {
            _ if u >= 1.0 => 1.0,
            Self::Smoothstep => smoothstep_f64(u),
            Self::Smootherstep => u * u * u * (u * (6.0 * u - 15.0) + 10.0),
            _ => self.penner().map_or(u, |(family, form)| match form {
                Form::In => family.ease_in(u, form),
                Form::Out => 1.0 - family.ease_in(1.0 - u, form),
                Form::InOut if u < 0.5 => family.ease_in(2.0 * u, form) / 2.0,
                Form::InOut => 1.0 - family.ease_in(2.0 - 2.0 * u, form) / 2.0,
            }),
        }
    }

    /// Whether it starts backwards, or with a small slope, though it carries a velocity.
    #[inline]
    pub(crate) fn jolts(self) -> bool {
        use Family::{Back, Bounce, Elastic, Expo};
        matches!(self.penner(), Some((Back | Bounce | Elastic | Expo, Form::In | Form::InOut)))
    }

    /// Whether it starts at speed, so that there is no point in carrying a velocity into it.
    pub(crate) fn kicks(self) -> bool {
        self == Self::Linear || self.penner().is_some_and(|(_, form)| form == Form::Out)
    }
}

/// Penner's exponential starts at a thousandth, which would be a jump. This comes up to it over the first fiftieth.
fn growth(u: f64) -> f64 {
    libm::exp2(10.0 * u - 10.0) * (u * 50.0).min(1.0)
}

impl Family {
    fn ease_in(self, u: f64, form: Form) -> f64 {
        let halved = form == Form::InOut;
        match self {
            Self::Quad => u * u,
            Self::Cubic => u * u * u,
            Self::Quart => u * u * u * u,
            Self::Quint => u * u * u * u * u,
            Self::Sine => 1.0 - libm::cos(u * FRAC_PI_2),
            Self::Expo => growth(u),
            // A blend ends a millionth early, when this curve would still have a thousandth to go.
            Self::Circ => 1.0 - (1.0 - u * u * (1.0 + 2.1e-6)).max(0.0).sqrt(),
            Self::Back => {
                let overshoot = if halved { 1.70158 * 1.525 } else { 1.70158 };
                u * u * ((overshoot + 1.0) * u - overshoot)
            }
            Self::Elastic => {
                let period = if halved { 0.45 } else { 0.3 };
                growth(u) * libm::cos((u - 1.0) * TAU / period)
            }
            Self::Bounce => {
                // A ball that falls for one unit of time and keeps half its speed at each bounce.
                let time = (1.0 - u) * 2.75;
                let (peak_time, peak) = match time {
                    ..1.0 => (0.0, 1.0),
                    ..2.0 => (1.5, 0.25),
                    ..2.5 => (2.25, 0.0625),
                    _ => (2.625, 0.015_625),
                };
                peak - (time - peak_time) * (time - peak_time)
            }
        }
    }
}
