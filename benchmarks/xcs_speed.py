"""XCS against xcsf, with the same settings and one thread each. Both must learn, or the run stops.

xcsf adapts its own mutation rate, and has no gradient, so that is off here. It learns with `fit` on inputs
made beforehand and answers with `predict` in batches. The times to solve include making only our problems.
"""

import os
import time
from pathlib import Path
from statistics import median

import numpy as np
import xcsf
from table import Row
from xcs_learning import TEST, ending, problems_to_solve, simulations, solve

from animat.cfs.xcs.learner import Learner
from animat.sim.functions import ADDRESS_BITS

SEEDS = range(3)
MOST_PROBLEMS = 100_000
MAZE_STEPS = 30_000
REAL_PROBLEMS = 20_000
REWARD = 1000.0


def peer(settings, inputs, actions, seed, real=False):
    tournament = {"select_size": settings.tournament_size} if settings.selection == "tournament" else {}
    ternary = {"type": "ternary", "args": {"p_dontcare": settings.wildcards}}
    intervals = {"type": "hyperrectangle_ubr", "args": {"min": 0, "max": 1, "spread_min": 0.1}}
    return xcsf.XCS(
        x_dim=inputs,
        y_dim=1,
        n_actions=actions,
        omp_num_threads=1,
        random_state=seed + 1,
        pop_init=False,
        pop_size=settings.population,
        beta=settings.learning_rate,
        gamma=settings.discount,
        e0=settings.error_threshold * REWARD,
        alpha=settings.accuracy_falloff,
        nu=settings.accuracy_power,
        delta=settings.deletion_fitness,
        theta_del=settings.deletion_threshold,
        theta_sub=settings.subsumption_threshold,
        set_subsumption=settings.action_set_subsumption,
        p_explore=settings.random_actions,
        ea={
            "select_type": settings.selection,
            "theta_ea": settings.ga_threshold,
            "p_crossover": settings.crossover_rate,
            "subsumption": settings.ga_subsumption,
        }
        | tournament,
        condition=intervals if real else ternary,
        action={"type": "integer"},
        prediction={"type": "constant"},
    )


def timed(work, *arguments):
    start = time.process_time()
    answer = work(*arguments)
    return time.process_time() - start, answer


def require(learned, who):
    if not learned:
        raise SystemExit(f"{who} did not learn the task, so the times cannot be compared")


def problems(bits, count, seed, real=False):
    """Inputs of the multiplexer, and their answers."""
    inputs, width = np.random.default_rng(seed).random((count, bits)), ADDRESS_BITS[bits]
    binary = (inputs >= 0.5).astype(int)
    answers = binary[np.arange(count), width + binary[:, :width] @ 2 ** np.arange(width)[::-1]]
    return inputs if real else binary.astype(float), answers


def lessons(inputs, answers, seed):
    """The arguments of xcsf's `fit`: an input, a random action and its reward."""
    actions = np.random.default_rng([seed, 1]).integers(0, 2, len(answers))
    return list(zip(inputs, actions.tolist(), (REWARD * (actions == answers)).tolist()))


def teach(rival, taught):
    for lesson in taught:
        rival.fit(*lesson)


def right(learner, inputs, answers):
    return int((learner.predict(inputs).argmax(axis=1) == answers).sum())


def row(work, ours, theirs, unit, target):
    """From a figure for each seed, of which less is better."""
    ours, theirs = median(ours), median(theirs)
    return Row(work, f"{ours:,.3g} {unit}", f"xcsf, {theirs:,.0f} {unit}", theirs / ours, target)


def peer_solves(settings, bits, seed):
    rival, taught = peer(settings, bits, 2, seed), lessons(*problems(bits, MOST_PROBLEMS, seed), seed)
    inputs, answers = problems(bits, MOST_PROBLEMS, seed + 100)
    parts = (slice(start, start + TEST) for start in range(0, MOST_PROBLEMS, TEST))

    def learn_and_test():
        part = next(parts)
        teach(rival, taught[part])
        return right(rival, inputs[part], answers[part])

    return timed(problems_to_solve, learn_and_test, MOST_PROBLEMS)


def time_to_solve(bits):
    ours, theirs = [], []
    for seed, run in zip(SEEDS, simulations("multiplexer", SEEDS, {"world.bits": bits})):
        mine = timed(solve, run, MOST_PROBLEMS)
        rivals = peer_solves(run.agents[0].controller.settings, bits, seed)
        for who, times, (seconds, count) in (("Animat", ours, mine), ("xcsf", theirs, rivals)):
            require(count <= MOST_PROBLEMS, who)
            times.append(seconds * 1e3)
    return row(f"XCS: time to solve the {bits}-multiplexer", ours, theirs, "ms", 50)


def peer_in_maze(rival, world, views, starts):
    """Explore and exploit in turn. Gives the steps taken, and the lengths of the exploit trials."""
    moves, food, steps, trials = world.moves.tolist(), world.food.tolist(), 0, []
    for trial, cell in enumerate(starts):
        rival.init_trial()
        first = steps
        while not food[cell] and steps - first < world.time_limit:
            rival.init_step()
            cell = moves[cell][rival.decision(views[cell], trial % 2 == 0)]
            rival.update(REWARD * food[cell], food[cell])
            rival.end_step()
            steps += 1
        rival.end_trial()
        trials += [steps - first] * (trial % 2)
        if steps >= MAZE_STEPS:
            break
    return steps, trials


def maze():
    """Maze4 if ANIMAT_DATA names its folder, or else the library's own maze."""
    keys, data, ours, theirs = {"controller.xcs.gradient": False}, os.environ.get("ANIMAT_DATA"), [], []
    keys |= {"world.file": Path(data, "mazes", "Maze4.txt")} if data else {}
    for seed, run in zip(SEEDS, simulations("xcs-maze", SEEDS, keys)):
        world, enough = run.world, 1.5 * run.world.maze.optimal_steps()
        seconds, figures = timed(ending, run, MAZE_STEPS, 5000)
        require(figures["steps_to_food"] < enough, "Animat")
        ours.append(seconds / MAZE_STEPS * 1e6)
        views = {cell: np.array([*world.maze.view(cell)], float) for cell in world.maze.distances}
        starts = np.random.default_rng(seed).choice(world.starts, MAZE_STEPS).tolist()
        rival = peer(run.agents[0].controller.settings, 16, 8, seed)
        seconds, (steps, trials) = timed(peer_in_maze, rival, world, views, starts)
        require(np.mean(trials[-300:]) < enough, "xcsf")
        theirs.append(seconds / steps * 1e6)
    return row(f"XCS: a step in {'Maze4' if data else '`xcs-maze`'}", ours, theirs, "µs", 50)


def real_problem():
    ours, theirs = [], []
    for seed, run in zip(SEEDS, simulations("multiplexer", SEEDS, {"world.bits": 6, "world.real": True})):
        settings, (inputs, answers) = (
            run.agents[0].controller.settings,
            problems(6, REAL_PROBLEMS, seed, True),
        )
        learner = Learner(actions=2, seed=seed, readings=[(0, 1)] * 6, **dict(settings))
        rival, test = peer(settings, 6, 2, seed, True), problems(6, 1000, seed + 100, True)
        learner.act(inputs[0]), learner.predict(inputs[0])  # compiled before the clock starts
        ours.append(timed(learner.fit, inputs, REWARD * np.eye(2)[answers])[0] / REAL_PROBLEMS * 1e6)
        theirs.append(timed(teach, rival, lessons(inputs, answers, seed))[0] / REAL_PROBLEMS * 1e6)
        require(right(learner, *test) > 850, "Animat")
        require(right(rival, *test) > 850, "xcsf")
    return row("XCS: a problem of the real 6-multiplexer", ours, theirs, "µs", 10)


def headlines():
    return [time_to_solve(11)]


def measure():
    return [*headlines(), time_to_solve(20), maze(), real_problem()]


if __name__ == "__main__":
    print(*measure(), sep="\n")
