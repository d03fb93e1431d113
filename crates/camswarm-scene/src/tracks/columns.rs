//! Decides which columns give the time, the id, and each target's position and rotation.

use std::collections::BTreeMap;

use super::error::{COLUMN_FLAG, COLUMNS_FLAG, FPS_FLAG, TrackError, quoted, some_of};
use super::label::{self, Angle, Measure, Role};
use super::notes::Notes;
use super::options::TrackOptions;
use super::report::Log;
use super::stamp::is_value;
use super::table::{Head, Header};
use super::{number, stamp};

pub struct Layout {
    pub header: Header,
    pub notes: Notes,
    /// `None` where each of a target's rows is a frame.
    pub time: Option<usize>,
    /// A column that completes the time: the date of a clock time, or nanoseconds after whole seconds.
    pub time_part: Option<usize>,
    pub id: Option<usize>,
    /// One for a long table, and one for each target of a wide table.
    pub groups: Vec<Group>,
    /// Whether x and y are a longitude and a latitude.
    pub is_geographic: bool,
}

/// The columns of one pose. It has x, and y or z or both.
#[derive(Default, Clone)]
pub struct Group {
    pub owner: String,
    pub position: [Option<usize>; 3],
    pub rotation: Option<Rotation>,
}

#[derive(Clone, Copy)]
pub enum Rotation {
    /// The columns of x, y, z and w.
    Quaternion([usize; 4]),
    Angle(usize, Angle),
}

pub fn choose(table: &Head, header: Header, options: &TrackOptions, log: &mut Log) -> Result<Layout, TrackError> {
    let notes = Notes::read(table, &header);
    let has_rate = options.fps.is_some() || !notes.fps.is_empty();
    let unsettled = |cause: String| {
        let names = some_of(header.names.iter().map(quoted));
        let error = TrackError::new(format!("{cause}. The columns are {names}; {COLUMNS_FLAG} names them all at once"));
        error.on_line(header.line.filter(|_| options.columns.is_none()))
    };
    let id = choose_id(table, &header, log);
    let groups = choose_groups(table, &header, id.is_some(), log).map_err(unsettled)?;
    let time = choose_time(table, &header, has_rate);
    if time.is_none() && options.fps.is_none() {
        return Err(unsettled(format!(
            "no column is a time or a frame; name one time or frame with {COLUMN_FLAG}, \
             or give {FPS_FLAG} if each row is a frame"
        )));
    }
    let time_part = time.and_then(|time| choose_time_part(table, &header, time));
    let is_geographic = groups[0].position[0].is_some_and(|x| matches!(header.labels[x].role, Role::Geographic(_)));
    let layout = Layout { header, notes, time, time_part, id, groups, is_geographic };
    layout.explain(log);
    Ok(layout)
}

fn choose_time(table: &Head, header: &Header, has_rate: bool) -> Option<usize> {
    let candidates = header.with_role(|role| matches!(role, Role::Time | Role::Frame | Role::Date));
    // Too large for seconds, and no Unix time: it cannot be read without a flag, where frames may be.
    let is_vast = |value: f64| value > 1e10 && super::units::unit_by_size(value, false).is_none();
    candidates.into_iter().min_by_key(|&column| {
        let label = &header.labels[column];
        let cell = table.first_cell(column);
        let preference = match label.role {
            Role::Time if label.rank < 2 => 0,
            // A name like `dwell_time` is a weaker sign than frames at a known rate.
            Role::Frame if has_rate => 1,
            Role::Time if label.measure.is_none() && number::parse_either(cell).is_some_and(is_vast) => 6,
            Role::Time => 2,
            Role::Date if cell.contains(&b':') => 3,
            Role::Frame => 4,
            _ => 5,
        };
        // Of equals, a count is usually finer than a clock.
        (preference, label.rank, stamp::is_calendar(cell))
    })
}

fn choose_time_part(table: &Head, header: &Header, time: usize) -> Option<usize> {
    let (date, clock) = stamp::split_date(table.first_cell(time));
    if date.is_empty() && !clock.is_empty() {
        let dates = header.with_role(|role| role == Role::Date);
        return dates
            .into_iter()
            .find(|&column| stamp::is_calendar(table.first_cell(column)) && !table.first_cell(column).contains(&b':'));
    }
    let next = header.labels.get(time + 1).filter(|next| next.role == Role::Time)?;
    let is_whole_seconds = header.names[time].to_lowercase().trim_end_matches('s').ends_with("sec")
        && table.first_cell(time).iter().all(u8::is_ascii_digit);
    (is_whole_seconds && next.measure == Some(Measure::Time(1))).then_some(time + 1)
}

fn choose_id(table: &Head, header: &Header, log: &mut Log) -> Option<usize> {
    let candidates = header.with_role(|role| role == Role::Id);
    let id = candidates.iter().copied().min_by_key(|&column| table.first_cell(column).is_empty())?;
    let others =
        some_of(candidates.iter().filter(|&&column| column != id).map(|&column| quoted(&header.names[column])));
    let instead = if others.is_empty() { others } else { format!(", rather than {others}") };
    log.decide("id", header.describe(id) + &instead);
    Some(id)
}

fn choose_groups(table: &Head, header: &Header, has_id: bool, log: &mut Log) -> Result<Vec<Group>, String> {
    let is_given =
        |wanted: fn(Role) -> bool| header.with_role(wanted).iter().any(|&column| header.labels[column].is_given);
    let prefers_degrees =
        is_given(|role| matches!(role, Role::Geographic(_))) && !is_given(|role| role == Role::Position(0));
    let mut groups = if prefers_degrees { Vec::new() } else { position_groups(header, has_id, log)? };
    if groups.is_empty() {
        groups.extend(geographic_group(table, header)?);
    }
    let rank = |group: &Group| group.position[0].map(|x| header.labels[x].rank);
    groups.sort_by_key(|group| (rank(group), group.position[0]));
    let Some(best) = groups.first() else {
        return Err(format!("no columns are named x and y, or latitude and longitude; name each with {COLUMN_FLAG}"));
    };
    let choosing = |group: &Group| group.position[0].map(|x| header.flag(x, "x")).unwrap_or_default();
    let owners = |groups: &[Group]| some_of(groups.iter().map(|group| quoted(&group.owner)));
    if groups.len() > 1 && (has_id || best.owner.is_empty()) {
        if !best.owner.is_empty() && rank(best) == rank(&groups[1]) {
            let (owners, flag) = (owners(&groups), choosing(best));
            return Err(format!(
                "there is an id, but several positions in each row ({owners}); choose one, as with {flag}"
            ));
        }
        if !has_id {
            let unread = owners(&groups[1..]);
            log.warn(format!("the positions of {unread} are not read; {COLUMNS_FLAG} can name them a_x,a_y,b_x,b_y"));
        }
        groups.truncate(1);
    }
    groups.sort_by_key(|group| group.position[0]);

    let mut rotations = rotations(table, header, log)?;
    let alone = groups.len() == 1;
    for group in &mut groups {
        group.rotation = rotations.remove(&group.owner.to_lowercase());
        if alone && group.rotation.is_none() && (rotations.len() == 1 || rotations.contains_key("")) {
            group.rotation = rotations.pop_first().map(|(_, rotation)| rotation);
        }
    }
    Ok(groups)
}

fn position_groups(header: &Header, has_id: bool, log: &mut Log) -> Result<Vec<Group>, String> {
    let mut groups: BTreeMap<String, Group> = BTreeMap::new();
    for column in header.with_role(|role| matches!(role, Role::Position(_))) {
        let label = &header.labels[column];
        let Role::Position(axis) = label.role else { continue };
        let new = || Group { owner: label.owner.clone(), ..Group::default() };
        let taken = *groups.entry(label.owner.to_lowercase()).or_insert_with(new).position[axis].get_or_insert(column);
        let is_plainer = |a: usize, b: usize| header.names[a].len() == 1 && header.names[b].len() > 1;
        if taken == column || header.labels[taken].rank < label.rank || is_plainer(taken, column) {
            continue;
        } else if !is_plainer(column, taken) {
            let (first, second) = (header.describe(taken), header.describe(column));
            let flag = header.flag(taken, ["x", "y", "z"][axis]);
            return Err(format!("{first} and {second} are the same coordinate; choose one, as with {flag}"));
        }
        groups.entry(label.owner.to_lowercase()).and_modify(|group| group.position[axis] = Some(column));
    }
    let height = groups.get("").and_then(|plain| plain.position[2]);
    let is_whole = |group: &Group| matches!(group.position, [Some(_), Some(_), _] | [Some(_), _, Some(_)]);
    let (mut groups, halves): (Vec<Group>, Vec<Group>) = groups.into_values().partition(is_whole);
    let mut halves = halves.iter().filter_map(|half| half.position[0].or(half.position[1]));
    if let Some(column) = halves.next().filter(|_| !has_id && groups.iter().any(|group| !group.owner.is_empty())) {
        log.warn(format!("{} is not read, as it has no other coordinate to go with it", header.describe(column)));
    }
    // As in `utm_x, utm_y, altitude`.
    if let [only] = &mut groups[..] {
        only.position[2] = only.position[2].or(height);
    }
    Ok(groups)
}

/// The longitude, the latitude and any height.
fn geographic_group(table: &Head, header: &Header) -> Result<Option<Group>, String> {
    let mut position = [None; 3];
    for (axis, meaning) in ["longitude", "latitude"].into_iter().enumerate() {
        match header.with_role(|role| role == Role::Geographic(axis))[..] {
            [] => return Ok(None),
            [a, b, ..] if header.labels[a].rank == header.labels[b].rank => {
                let (first, second, flag) = (header.describe(a), header.describe(b), header.flag(a, meaning));
                return Err(format!("{first} and {second} are both a {meaning}; choose one, as with {flag}"));
            }
            [best, ..] => position[axis] = Some(best),
        }
    }
    let is_height = |&column: &usize| {
        let words = label::words(&header.names[column]);
        let has = |list: &str| words.iter().any(|word| label::is_among(word, list));
        let cell = table.first_row.get(column).map_or("", String::as_str);
        let is_length = matches!(header.labels[column].measure, None | Some(Measure::Length(_)));
        let is_number = is_value(cell) || number::is_missing(cell.as_bytes());
        has("height ele") && !has(label::NOT_A_PLACE) && is_length && is_number && !header.labels[column].is_given
    };
    // Of a drone's several heights, the first is the one to fly by.
    let named = header.with_role(|role| role == Role::Position(2));
    let given = named.iter().copied().find(|&column| header.labels[column].is_given);
    let plain = named.first().copied().filter(|&column| header.labels[column].owner.is_empty());
    position[2] = given.or(plain).or(named.into_iter().chain((0..header.names.len()).find(is_height)).min());
    Ok(Some(Group { position, ..Group::default() }))
}

/// Each owner's rotation. A quaternion is preferred to an angle.
fn rotations(table: &Head, header: &Header, log: &mut Log) -> Result<BTreeMap<String, Rotation>, String> {
    let mut angles = BTreeMap::new();
    let mut named: BTreeMap<String, [Option<usize>; 4]> = BTreeMap::new();
    let mut numbered: BTreeMap<String, [Option<usize>; 5]> = BTreeMap::new();
    for column in header.with_role(|_| true) {
        let owner = header.labels[column].owner.to_lowercase();
        let cell = table.first_row.get(column).map_or("", String::as_str);
        match header.labels[column].role {
            Role::Quaternion(part) => named.entry(owner).or_default()[part] = Some(column),
            Role::NumberedQuaternion(part) => numbered.entry(owner).or_default()[part] = Some(column),
            // A heading such as "north" is a remark, not a rotation.
            Role::Angle(angle) if is_value(cell) || number::is_missing(cell.as_bytes()) => {
                angles.entry(owner).or_insert(Rotation::Angle(column, angle));
            }
            _ => {}
        }
    }
    let mut rotations = angles;
    for (owner, parts) in numbered {
        match parts {
            [Some(w), Some(x), Some(y), Some(z), None] => {
                log.warn(format!(
                    "q0 is taken for the quaternion's w; if it is not, name them qx, qy, qz and qw with {COLUMN_FLAG}"
                ));
                rotations.insert(owner, Rotation::Quaternion([x, y, z, w]));
            }
            [None, Some(_), Some(_), Some(_), Some(_)] => {
                return Err("the quaternion's w could be q1 or q4, so name them qx, qy, qz and qw with --column".into());
            }
            _ => {}
        }
    }
    let mut partial = None;
    let bare_w = header.names.iter().position(|name| name.eq_ignore_ascii_case("w"));
    for (owner, [x, y, z, w]) in named {
        let parts = [x, y, z, w.or(bare_w.filter(|_| owner.is_empty()))];
        match parts {
            [Some(x), Some(y), Some(z), Some(w)] => _ = rotations.insert(owner, Rotation::Quaternion([x, y, z, w])),
            _ => partial = partial.or(parts.into_iter().flatten().next()),
        }
    }
    if let Some(column) = partial.filter(|_| rotations.is_empty()) {
        let name = header.describe(column);
        log.warn(format!("{name} is not read: a rotation is one heading, or a quaternion with x, y, z and w"));
    }
    Ok(rotations)
}

impl Group {
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        let turning = match self.rotation {
            Some(Rotation::Quaternion(columns)) => columns.to_vec(),
            Some(Rotation::Angle(column, _)) => vec![column],
            None => Vec::new(),
        };
        self.position.into_iter().flatten().chain(turning)
    }
}

impl Layout {
    /// The columns that hold numbers or times.
    pub fn measured(&self) -> impl Iterator<Item = usize> {
        self.groups.iter().flat_map(Group::columns).chain(self.time)
    }

    pub fn used(&self) -> impl Iterator<Item = usize> {
        self.measured().chain(self.time_part).chain(self.id)
    }

    fn explain(&self, log: &mut Log) {
        let header = &self.header;
        let position = some_of(self.groups[0].position.iter().flatten().map(|&column| header.describe(column)));
        if self.groups.len() > 1 {
            let owners = some_of(self.groups.iter().map(|group| quoted(&group.owner)));
            log.decide("id", format!("a wide table, with columns for {owners}"));
            log.decide("position", format!("{position}, and likewise for the others"));
        } else {
            if self.id.is_none() {
                log.decide("id", "none, so the file is one target");
            }
            log.decide("position", position);
        }
        let mut unused = vec![true; header.names.len()];
        self.used().for_each(|column| unused[column] = false);
        let names = header.names.iter().zip(unused).filter(|(name, unused)| *unused && !matches!(&name[..], "" | "_"));
        let names = some_of(names.map(|(name, _)| quoted(name)));
        let is_doubtful = self.time.is_none() && !header.labels.iter().any(|label| label.is_given);
        if is_doubtful && !names.is_empty() {
            log.warn(format!(
                "each row is read as a frame; if one of {names} counts them, name it frame with {COLUMN_FLAG}"
            ));
        }
        if !names.is_empty() {
            log.decide("not read", names);
        }
    }
}
