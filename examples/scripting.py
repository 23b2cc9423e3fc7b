"""Step a simulation, read a cycle's record, and change the world between steps."""

from animat.scenarios import Simulation, load

simulation = Simulation(load("avoid", {"seed": 3}))
robot = simulation.agent()
simulation.step(10_000)
print(f"After {simulation.steps:,} steps it has {robot.controller.size} rules and is at {robot.pose}.")

# Drop a pillar in the middle of the room, and watch the next cycle closely.
simulation.do("add", obstacle={"kind": "circle", "at": [3, 3], "radius": 0.4, "name": "pillar"})
robot.controller.recording = True
simulation.step()
record = robot.controller.record()
for message in robot.bus.messages():
    print(message, "means", ", ".join(robot.bus.layout.words(message)))
print(f"{len(record.matches)} rules matched, and {len(record.payments)} payments were made.")

robot.controller.recording = False
simulation.step(4_999)
print("The last 1,000 steps:", simulation.windows()[-1])
