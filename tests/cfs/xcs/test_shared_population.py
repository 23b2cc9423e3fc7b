"""Several controllers can learn in one population."""

from animat.cfs.xcs.learner import Learner
from animat.jit.snapshot import snapshot


def test_each_knows_what_the_other_learned_and_only_the_first_saves_it():
    first, second = (Learner(bits=2, actions=2, seed=seed, population=50) for seed in (1, 2))
    second.xcs.share_rules(first.xcs)
    first.xcs.recording = True
    for _ in range(300):  # both act before either is paid, as in the loop
        actions = first.act([0, 0], explore=True), second.act([1, 1], explore=True)
        first.reward(float(actions[0] == 0))
        second.reward(float(actions[1] == 1))
    assert (second.predict([0, 0]).argmax(), first.predict([1, 1]).argmax()) == (0, 1)
    assert first.rules() == second.rules()
    assert first.xcs.record().situation == "00" and second.xcs.record() is None
    assert "population.id" in snapshot(first.xcs).keys() - snapshot(second.xcs).keys()
