"""A mode and a plug-in from a language whose callbacks cannot return a struct: from_ctypes.py LIBRARY."""

import ctypes as c
import math
import sys

Id, Size, Address = c.c_uint64, c.c_size_t, c.c_void_p
Vec3, Quat, Floats = c.c_float * 3, c.c_float * 4, c.POINTER(c.c_float)


def struct(**fields):
    return type("Struct", (c.Structure,), {"_fields_": list(fields.items())})


Sample = struct(stamp=c.c_double, value=Vec3)
Reading = struct(size=Size, user=Address, state=Address, now=c.c_double, shifted=Vec3, restarted=c.c_bool)
Read = c.CFUNCTYPE(None, c.POINTER(Reading), c.POINTER(Sample), Size, c.POINTER(Sample), c.POINTER(Vec3))
PointerMode = struct(
    size=Size, name=c.c_char_p, label=c.c_char_p, user=Address, state_size=Size, position=Read, rotation=Address
)
Packet = struct(
    target=Id,
    stamp=c.c_double,
    position=Vec3,
    rotation=Quat,
    scale=Vec3,
    stamp_millis=c.c_uint32,
    in_millis=c.c_bool,
    teleport=c.c_bool,
)
Rig = struct(
    settings=Floats,
    state=Floats,
    snapshot=Address,
    point=Vec3,
    moved=Vec3,
    target_rotation=Quat,
    halflife=c.c_float,
    turn_yaw_deg=c.c_float,
    turn_pitch_deg=c.c_float,
    zoom=c.c_float,
    aspect=c.c_float,
    up=Vec3,
    position=Vec3,
    rotation=Quat,
    fov_deg=c.c_float,
    look_point=Vec3,
    has_look_point=c.c_bool,
    is_fresh=c.c_bool,
)
Update = c.CFUNCTYPE(None, Address, c.c_float, c.POINTER(Rig), Size)
Plugin = struct(
    size=Size,
    name=c.c_char_p,
    update=Update,
    user=Address,
    settings=Address,
    setting_count=Size,
    setting_size=Size,
    state_floats=Size,
    kind=c.c_uint32,
    adopts=c.c_bool,
)
Pose = struct(position=Vec3, fov_deg=c.c_float, rotation=Quat)
Point = struct(x=c.c_float, y=c.c_float, z=c.c_float)
BODY = 1


@Read
def straight(reading, samples, count, _previous, out):
    """Along the line through the oldest packet and the newest."""
    first, last = samples[0], samples[count - 1]
    share = (reading[0].now - first.stamp) / (last.stamp - first.stamp)
    out[0][:] = [a + share * (b - a) for a, b in zip(first.value, last.value, strict=True)]


@Update
def behind(_user, _dt, rigs, count):
    """Four metres south of the target, and one up."""
    for rig in (rigs[place] for place in range(count)):
        rig.position[:] = [rig.point[0], rig.point[1] - 4, rig.point[2] + 1]


library = c.CDLL(sys.argv[1])
library.camswarm_create.restype = Address
library.camswarm_last_error.restype = c.c_char_p
engine = Address(library.camswarm_create())


def call(name, *arguments):
    if getattr(library, f"camswarm_{name}")(engine, *arguments) != 0:
        sys.exit(f"{name}: {library.camswarm_last_error().decode()}")


def added(name, *arguments):
    call(f"add_{name}", *arguments, c.byref(handle := Id()))
    return handle


call("register_pointer_mode", c.byref(PointerMode(c.sizeof(PointerMode), b"straight", b"Straight", position=straight)))
call("register_plugin", c.byref(Plugin(c.sizeof(Plugin), b"behind", behind, kind=BODY)))
hero, link = added("target", Point()), added("link", b"delay = 0")
camera = added("camera", b"body = { type = 'plugin', name = 'behind' }")
# There are two, so that the second checks the size of a rig.
views = [added("view", hero, c.byref(camera), Size(1)) for _ in range(2)]
call("replicate", hero, link, b"position_interpolation = 'straight'")
for stamp, x in (0, 0), (1, 8):
    packet = Packet(hero, stamp, Vec3(x, 0, 0), Quat(0, 0, 0, 1))
    call("receive_many", c.byref(packet), Size(1), Size(c.sizeof(Packet)))

for x in 2, 4, 6:
    call("step", c.c_double(0.25))
    for view in views:
        call("pose", view, c.byref(pose := Pose()))
        assert math.dist(pose.position, (x, -4, 1)) < 1e-5, list(pose.position)
library.camswarm_destroy(engine)
