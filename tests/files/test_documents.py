from hypothesis import given
from hypothesis import strategies as st

from animat.files.documents import as_typed, parse_yaml, to_yaml

TEXT = st.text(st.characters(categories=["L", "N", "P", "Zs"])) | st.sampled_from(
    ["1e3", "no", "0o7", "~", ".inf"]
)
LEAVES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | TEXT
DATA = st.recursive(
    LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["a", "on", "b.c"]), inner)
)


@given(DATA)
def test_what_is_written_reads_back_the_same(data):
    for text in (to_yaml(data), as_typed(data)):
        assert repr(parse_yaml(text, "test").data) == repr(data)


def test_aliases_and_merges_are_expanded():
    data = parse_yaml("a: &base {x: 1, y: 2}\nb: {<<: *base, y: 3}\nc: *base", "test").data
    assert (data["b"], data["c"]) == ({"x": 1, "y": 3}, {"x": 1, "y": 2})
