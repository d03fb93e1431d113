"""Cameras for a JuPedSim crowd, stepped with it: who is watched while a hall empties through one door.

pip install jupedsim
python crowd_simulator.py
"""

import camswarm as cs
import jupedsim
import numpy as np

HALL = [(0, 0), (20, 0), (20, 5), (24, 5), (24, 7), (20, 7), (20, 12), (0, 12)]
DOOR = [(23, 5), (24, 5), (24, 7), (23, 7)]
SPECTATORS, STEPS_A_FRAME = 2000, 4

crowd = jupedsim.Simulation(model=jupedsim.CollisionFreeSpeedModel(), geometry=HALL, dt=0.01)
door = crowd.add_exit_stage(DOOR)
journey = crowd.add_journey(jupedsim.JourneyDescription([door]))
starts = [(float(x), float(y)) for x in range(2, 12, 2) for y in range(2, 11)]
agent_ids = np.array(
    [
        crowd.add_agent(jupedsim.CollisionFreeSpeedModelAgentParameters(journey_id=journey, stage_id=door, position=at))
        for at in starts
    ]
)

random = np.random.default_rng(1)
engine = cs.Engine()
people = engine.add_targets(np.pad(starts, ((0, 0), (0, 1))), heading_deg=-90, size=(0.5, 0.5, 1.8))
at_head = cs.LookAt(offset=(0, 0, 1.6))
behind = cs.Follow(offset=(0, -random.uniform(2, 6, SPECTATORS), 3), relative=True, halflife=0.4)
chase = engine.add_camera(cs.Camera(behind, aim=at_head))
overhead = engine.add_camera(cs.Camera(cs.Orbit(radius=9, pitch_deg=60), aim=at_head, priority=-1))
engine.set_zone_boost(engine.add_zone(cs.Zone(centre=(20, 6, 0), radius=3)), overhead, 2)
spectators = engine.add_views(SPECTATORS, [chase, overhead], people[random.integers(len(people), size=SPECTATORS)])

seconds_seen, dt = np.zeros(len(people)), STEPS_A_FRAME * crowd.delta_time()
while True:
    crowd.iterate(STEPS_A_FRAME)
    if crowd.agent_count() == 0:
        break
    ids, xy, facing = zip(*((agent.id, agent.position, agent.orientation) for agent in crowd.agents()), strict=True)
    rows, (east, north) = np.searchsorted(agent_ids, ids), np.transpose(facing)
    inside = people[rows]
    inside.set(np.pad(xy, ((0, 0), (0, 1))), heading_deg=np.degrees(np.arctan2(-east, north)))

    # Those whose person has left pick another.
    orphans = spectators[spectators.following(inside) < 0]
    orphans.follow(inside[random.integers(len(inside), size=len(orphans))])
    people[people.alive & ~np.isin(agent_ids, ids)].remove()

    engine.step(dt)
    seconds_seen[rows] += spectators.audience(inside) * dt

print(f"The hall emptied in {engine.time:.1f} s. The most watched people:")
for row in np.argsort(-seconds_seen)[:3]:
    print(f"  the one from {starts[row]}, seen for {seconds_seen[row] / SPECTATORS:.1f} s by the average spectator")
