"""A classifier system with no simulator: messages in, messages out, reward."""

import random

from animat.cfs.holland.learner import Learner

# It must answer "same" or "different" about the first and last of four bits.
learner = Learner(bits=4, commands=["same", "different"], seed=1, exploration_steps=300)
draws, right = random.Random(0), []
for _ in range(3000):
    message = f"{draws.getrandbits(4):04b}"
    answer = learner.decide(message)
    right.append(answer == ("same" if message[0] == message[3] else "different"))
    learner.learn(1 if right[-1] else -1, terminated=True)

print(f"Right in the first 100: {sum(right[:100])}. In the last 100: {sum(right[-100:])}.")
