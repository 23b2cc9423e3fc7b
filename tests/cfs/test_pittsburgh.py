import json

import pytest

from animat.cfs.holland.notation import parse
from animat.cfs.holland.storage import read_entries
from animat.cfs.layout import Field, Layout, Port
from animat.cfs.pittsburgh.breeder import Breeder
from animat.cfs.pittsburgh.genes import bred
from animat.cfs.pittsburgh.settings import PittsburghSettings
from animat.cfs.rulefile import parse_rules
from animat.files.errors import InputError
from animat.jit.random import Stream

INPUTS = [Port("eye", "input", (Field("sight", 6),)), Port("skin", "input", (Field("touch", 2),))]
LAYOUT = Layout.joining(INPUTS, [Port.for_commands("legs", ["walk", "hop", "rest"])])


def breeder(seed=0, start="@controller holland", memory=False, **settings):
    settings = PittsburghSettings(**{"population": 12, "max_rules": 5} | settings)
    return Breeder(settings, parse_rules(start), LAYOUT, memory, Stream(seed, "test"))


@pytest.mark.parametrize("seed", range(10))
def test_every_list_stays_a_rule_file_that_fits_the_robot(seed):
    herd = breeder(seed, population=6, mutations=5)
    for _ in range(4):
        herd.breed(range(5, -1, -1))
    for number in range(6):
        file = parse_rules(str(herd.rules(number)))
        assert 1 <= len(file.rules) <= 5
        assert tuple(read_entries(file, LAYOUT.length)) == herd.entries(number)
        for gene in herd.entries(number):
            eye, skin = (condition.pattern for condition in gene.classifier.conditions)
            assert (eye[:2], skin[:2], skin[4:]) == ("00", "01", "####")
            assert gene.classifier.action in ("11000000", "11010000", "11100000")


def test_the_elite_survive_and_a_short_list_beats_a_slightly_better_long_one():
    herd = breeder(elite=2, parsimony=0.01)
    gene, before = herd.genomes[0][0], list(herd.genomes)
    herd.breed([7, 3, 0, 1, 2, 4, 5, 6, 8, 9, 10, 11])
    assert herd.genomes[:2] == [before[7], before[3]]
    herd.genomes[:3] = [(gene,) * 5, (gene,), (gene,) * 5]
    assert herd.rank({0: 101, 1: 100, 2: 110}, progress=1) == [2, 1, 0]
    assert herd.rank({0: 101, 1: 100, 2: 110}, progress=0.5) == [2, 0, 1]


@pytest.mark.parametrize("within", [0, 1])
def test_crossover_cuts_between_rules_or_within_one(within):
    herd = breeder(within_rules=within)
    zeros, ones = (bred(parse(f"00{bit * 6}, 01{bit * 2}#### / 11000000"), 1) for bit in "01")
    children = [herd.cross((zeros,) * 3, (ones,) * 3) for _ in range(50)]
    assert len({len(child) for child in children}) == 5
    assert any(gene not in (zeros, ones) for child in children for gene in child) == within
    for child in children:
        bits = "".join(c.pattern[2:].strip("#") for gene in child for c in gene.classifier.conditions)
        assert "10" not in bits


def test_selection_climbs_whatever_it_is_told():
    def score(genome):
        return sum(gene.classifier.conditions[0].pattern.count("1") for gene in genome)

    herd = breeder(population=30)
    first = max(map(score, herd.genomes))
    for _ in range(40):
        herd.breed(herd.rank(dict(enumerate(map(score, herd.genomes))), 0))
    assert score(herd.genomes[0]) > max(2 * first, 15)


def test_given_rules_start_it_and_protected_ones_stay():
    herd = breeder(start="001##### / 11010000 protected=yes\n000##### / 11100000")
    assert [rule.text for rule in herd.rules(0).rules] == ["001##### / 11010000", "000##### / 11100000"]
    for _ in range(10):
        herd.breed(range(11, -1, -1))
    assert {herd.rules(number).rules[0].text for number in range(12)} == {"001##### / 11010000"}
    assert max(len(herd.entries(number)) for number in range(12)) <= 5
    with pytest.raises(InputError, match="max_rules"):
        breeder(start="001##### / 11010000\n" * 6)


def test_a_recalled_breeder_goes_on_identically():
    first, second = breeder(0, memory=True), breeder(1, memory=True)
    second.recall(json.loads(json.dumps(first.remember())))
    first.breed(range(12)), second.breed(range(12))
    assert first.genomes == second.genomes
