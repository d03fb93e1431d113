//! A run that uses every feature. It takes no trigonometry and no random numbers from elsewhere, so that its calls
//! are the same on every platform.

use crate::support::*;

pub const TICKS: u64 = 150;
const VIEWERS: u64 = 24;

/// A user's mode whose every output depends on its state.
struct Trailing;

impl Interpolator<[f32; 3]> for Trailing {
    type State = [f32; 3];

    fn read(&self, kept: &mut [f32; 3], reading: &Reading<'_, [f32; 3]>) -> [f32; 3] {
        let goal = reading.samples.last().unwrap().value;
        *kept = [0, 1, 2].map(|axis| 0.75 * (kept[axis] + reading.shifted[axis]) + 0.25 * goal[axis]);
        *kept
    }
}

/// An empty engine with a mode and plug-ins of its own.
pub fn extended_engine() -> Engine {
    let mut engine = crate::plugins::kernels::engine();
    engine.register_mode(Mode::new("trailing", "Trailing").position(Trailing)).unwrap();
    engine
}

/// SplitMix64.
#[derive(Clone)]
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 33) as usize % count
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn signed(&mut self, reach: f32) -> f32 {
        (self.below(2001) as f32 / 1000.0 - 1.0) * reach
    }

    fn point(&mut self, reach: f32) -> [f32; 3] {
        [reach, reach, reach / 4.0].map(|reach| self.signed(reach))
    }
}

fn cameras() -> Vec<Camera> {
    let bend = [[-9.1, 0.3, 2.0], [0.7, -7.0, 3.1], [8.3, 1.0, 1.0], [0.0, 6.1, 2.7]];
    let fit = Framing::new().mode(FramingMode::Both);
    vec![
        Camera::new(Follow::new().offset([0.0, -5.0, 2.0]).relative(true)).aim(Match::new()).noise(Noise::new()),
        Camera::new(Follow::new().offset([1.0, -4.0, 1.0]).depth_halflife(0.4).lock_z(2.0)).collision(Collision::new()),
        Camera::new(Orbit::new().pitch_deg(89.0)).aim(LookAt::new().target("rival")),
        Camera::new(Orbit::new()).aim(Composer::new().place([0.3, 0.1]).look_ahead(0.2)).framing(fit),
        Camera::new(DynamicOrbit::new().resume(true)).collision(Collision::new()).lens(Lens::new().dutch_deg(8.0)),
        Camera::new(LeadingFollow::new().recenter_after(0.1)).confiner(Confiner::new().max([4.0; 3]).softness(1.0)),
        Camera::new(Track::new().points(bend).closed(true).adopt_within(20.0)).lens(Lens::new().focal_length_mm(35.0)),
        Camera::new(Track::new().points(bend).curve(Curve::Straight).speed(3.0).resume(true)),
        Camera::new(Fixed::new().position([9.0, 9.0, 5.0])).aim(ClampedLook::new().heading_deg(135.0)),
        Camera::new(External::new()).aim(ExternalAim::new()),
    ]
}

/// The host's side of the run. A copy of it goes with a checkpoint.
#[derive(Clone)]
pub struct Busy {
    pub tick: u64,
    dice: Dice,
    /// Three that the host moves, four that are replicated, a group and a delayed copy.
    targets: Vec<TargetId>,
    cameras: Vec<CameraId>,
    zone: ZoneId,
    pub views: Vec<ViewId>,
}

impl Busy {
    pub fn begin(engine: &mut Engine) -> Result<Self, Error> {
        let mut dice = Dice(1);
        let mut targets = (0..7).map(|_| engine.add_target(dice.point(6.0))).collect::<Result<Vec<_>, _>>()?;
        let links = [engine.add_link(Link::new())?, engine.add_link(Link::new().delay(0.1))?];
        for (index, mode) in ["hermite", "linear", "none", "trailing"].into_iter().enumerate() {
            let replication = Replication::new().position_interpolation(mode).buffer(8);
            engine.replicate(targets[3 + index], links[index % 2], &replication)?;
        }
        let group = engine.add_group([0.0; 3], Group::new())?;
        targets[..2].iter().try_for_each(|&target| engine.set_member(group, target, Member::new()))?;
        targets.extend([group, engine.add_delayed_copy(targets[1], DelayedCopy::new().delay(0.2).max_delay(0.3))?]);
        engine.bind_shared_role("rival", targets[2])?;

        let cameras = cameras().into_iter().map(|camera| engine.add_camera(camera)).collect::<Result<Vec<_>, _>>()?;
        for (index, &camera) in cameras.iter().enumerate() {
            let blend = Blend::new().duration(0.3).easing(dice.pick(Easing::ALL)).shape(SHAPES[index % 3]);
            engine.set_blend(None, camera, blend.pivot(dice.pick(&PIVOTS)).inherit_state(index != 3))?;
        }
        engine.set_blend(cameras[0], cameras[1], Blend::cut())?;
        let zone = Zone::new().radius(5.0).aim_tug(Tug::new()).position_tug(Tug::new().point([0.0, 0.0, 4.0]));
        let zone = engine.add_zone(zone)?;
        engine.set_zone_boost(zone, cameras[8], -1)?;

        let mut busy = Self { tick: 0, dice, targets, cameras, zone, views: Vec::new() };
        (0..VIEWERS).try_for_each(|key| busy.join(engine, key))?;
        Ok(busy)
    }

    fn join(&mut self, engine: &mut Engine, key: u64) -> Result<(), Error> {
        let view = engine.add_view(self.dice.pick(&self.targets), &self.cameras)?;
        engine.set_view_key(view, key)?;
        engine.set_director(view, key.is_multiple_of(6).then(|| Director::new().min_shot(0.3).interval(0.1)))?;
        self.views.push(view);
        Ok(())
    }

    /// One tick's calls, without its step.
    pub fn request(&mut self, engine: &mut Engine) -> Result<(), Error> {
        self.tick += 1;
        self.move_targets(engine)?;
        self.change_the_world(engine)?;
        (0..5).try_for_each(|_| self.act_as_a_viewer(engine))
    }

    fn move_targets(&mut self, engine: &mut Engine) -> Result<(), Error> {
        for (index, &target) in self.targets[..7].iter().enumerate() {
            let position = Vec3::from(engine.target(target)?.position) + Vec3::from(self.dice.point(0.4));
            let rotation = heading_rotation(self.tick as f32 * 3.0 + index as f32 * 50.0);
            if index < 3 && self.dice.below(8) > 0 {
                engine.set_target(target, position, rotation)?;
            } else if index >= 3 && self.dice.below(3) == 0 {
                let lead = if self.dice.below(20) == 0 { 50.0 } else { f64::from(self.dice.signed(0.03)) };
                let packet = Packet::new(engine.time() + lead, position).rotation(rotation);
                engine.receive(target, packet.teleport(self.dice.below(30) == 0))?;
            }
        }
        Ok(())
    }

    fn change_the_world(&mut self, engine: &mut Engine) -> Result<(), Error> {
        let (dice, place) = (&mut self.dice, self.tick as usize / 12 % self.cameras.len());
        match self.tick % 12 {
            0 => engine.shift_origin(dice.point(3.0)),
            1 => engine.warp_target(dice.pick(&self.targets), dice.point(4.0)),
            2 => engine.add_impulse(Impulse::new().position(dice.point(5.0)).radius(9.0).duration(0.15)),
            3 => engine.set_target_score(dice.pick(&self.targets), dice.signed(1.0) + 1.0),
            4 => {
                let halflife = dice.signed(0.1) + 0.1;
                let body = Follow::new().offset(dice.point(5.0)).relative(true).halflife(halflife);
                engine.edit_camera(self.cameras[0], Camera::new(body).aim(Match::new()).noise(Noise::new()))
            }
            5 => engine.edit_camera_with(self.cameras[place], cameras().swap_remove(place), Transition::Profile),
            6 => {
                let gone = std::mem::replace(&mut self.targets[0], engine.add_target(dice.point(5.0))?);
                engine.remove_target(gone)?;
                engine.set_member(self.targets[7], self.targets[0], Member::new().weight(2.0))
            }
            7 => {
                let gone = self.cameras[place];
                self.cameras[place] = engine.add_camera(cameras().swap_remove(place))?;
                self.views.iter().try_for_each(|&view| engine.add_view_camera(view, self.cameras[place]))?;
                engine.set_blend(None, self.cameras[place], Blend::new().duration(0.2).inherit_state(true))?;
                engine.remove_camera(gone)
            }
            8 => {
                let moved = engine.zone(self.zone)?.centre(dice.point(4.0));
                let gone = std::mem::replace(&mut self.zone, engine.add_zone(moved)?);
                engine.remove_zone(gone)?;
                engine.set_zone_boost(self.zone, self.cameras[place], -1)
            }
            // Enough removed targets that some steps sweep, and slots are used again.
            9 => (0..20).try_for_each(|_| engine.add_target([1.0; 3]).and_then(|gone| engine.remove_target(gone))),
            _ => {
                engine.remove_view(self.views.swap_remove(dice.below(VIEWERS as usize)))?;
                self.join(engine, VIEWERS + self.tick)
            }
        }
    }

    fn act_as_a_viewer(&mut self, engine: &mut Engine) -> Result<(), Error> {
        let dice = &mut self.dice;
        let (view, camera, target) = (dice.pick(&self.views), dice.pick(&self.cameras), dice.pick(&self.targets));
        match dice.below(24) {
            0 => engine.follow(view, target),
            1 => engine.bind_role(view, "rival", target),
            2 => engine.orbit(view, dice.signed(90.0), dice.signed(40.0)),
            3 => engine.set_orbit_rate(view, dice.signed(90.0), dice.signed(20.0)),
            4 => engine.set_zoom(view, 1.0 + dice.signed(0.5)),
            5 => engine.set_fov_offset_deg(view, dice.signed(20.0)),
            6 => engine.set_aspect(view, 1.5 + dice.signed(0.5)),
            7 => engine.set_shake_gain(view, 1.0 + dice.signed(1.0)),
            8 => engine.set_priority(view, camera, -1),
            9 => engine.disable(view, camera),
            10 => engine.snap(view),
            11 => engine.adopt(view, camera, &Snapshot::new(dice.point(6.0), [1.0, 0.0, 0.0])),
            12 => engine.set_external_pose(view, self.cameras[9], dice.point(6.0), heading_rotation(dice.signed(99.0))),
            13 => engine.activate_with(view, camera, Transition::CutBeyond(8.0)),
            _ => engine.activate(view, camera),
        }
    }

    /// A step of uneven length, in a world whose walls stop one probe in three.
    pub fn step(&mut self, engine: &mut Engine) -> Result<(), Error> {
        let mut step = engine.begin_step(self.dice.pick(&[TICK, TICK, TICK, 0.031, 0.0]))?;
        while step.round().is_some() {
            let hit = |probe: &Probe| probe.length * self.dice.pick(&[0.5, 2.0, 2.0]);
            let hits: Vec<f32> = step.probes().iter().map(hit).collect();
            step.answer(&hits)?;
        }
        Ok(())
    }

    /// Finishes this tick and makes the requests of the next, so that some are always pending. Returns what it showed.
    pub fn advance(&mut self, engine: &mut Engine) -> Shown {
        self.step(engine).unwrap();
        let shown = Shown {
            poses: self.views.iter().flat_map(|&view| bits(&[engine.pose(view).unwrap()]).to_vec()).collect(),
            events: engine.events().to_vec(),
            handles: self.targets.iter().map(|target| target.to_bits()).chain([self.zone.to_bits()]).collect(),
        };
        self.request(engine).unwrap();
        shown
    }
}

#[derive(Debug, PartialEq)]
pub struct Shown {
    pub poses: Vec<u32>,
    pub events: Vec<Event>,
    handles: Vec<u64>,
}

/// The busy run as it stands after some ticks.
pub fn busy_at(tick: u64) -> (Engine, Busy) {
    let mut engine = extended_engine();
    let mut busy = Busy::begin(&mut engine).unwrap();
    (0..tick).for_each(|_| _ = busy.advance(&mut engine));
    (engine, busy)
}

/// What each of the ticks that are left shows.
pub fn the_rest(engine: &mut Engine, mut busy: Busy, end: u64) -> Vec<Shown> {
    (busy.tick..end).map(|_| busy.advance(engine)).collect()
}
