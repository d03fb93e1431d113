//! An aim: an operator who leaves room ahead of the subject.

use camswarm::plugin::*;

settings! {
    /// Looks at a point some way ahead of where the target faces.
    pub struct LeadRoom: Aim = "lead_room" {
        /// How far ahead of the target point, in metres.
        ahead: f32 = 1.0 => 0.0..=20.0,
    }
}

record! {
    pub struct Lead<F> { decay: Decay<F>, ahead: F }
}

impl AimKernel for LeadRoom {
    type Params<F: Lanes> = Lead<F>;
    /// From the target point to the look point.
    type State<F: Lanes> = Vec3<F>;

    fn params(&self, dt: f64) -> Lead<f32> {
        Lead { decay: Decay::new(self.halflife, dt), ahead: self.ahead }
    }

    #[inline(always)]
    fn evaluate<F: Lanes>(room: &mut Vec3<F>, lead: Lead<F>, pose: PoseLanes<F>, cx: &impl Context<F>) -> Facing<F> {
        let wanted = cx.target_rotation().flat_forward() * lead.ahead;
        *room = select(cx.is_fresh(), wanted, wanted + lead.decay.fade(*room - wanted));
        Facing::along(cx.subject().point + *room - pose.position)
    }
}
