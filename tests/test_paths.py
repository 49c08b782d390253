import pytest

from gate.suite.paths import at_path

VALUE = {"a": [{"b": [1, 2]}, {"c": 0}, {"b": [3]}], "x.y": "dotted", "7": "seven", "none": []}


@pytest.mark.parametrize(
    ("path", "found"),
    [
        *((path, 2) for path in ("a[0].b[1]", "a.0.b.-1", "$.a[0]['b'][1]", "/a/0/b/1")),
        ('["x.y"]', "dotted"),
        ("7", "seven"),
        ("a[1].c", 0),
        ("a[*].b", [[1, 2], [3]]),
        ("a[*].b[*]", [1, 2, 3]),
        ("none[*].b", []),
        *((path, None) for path in ("b", "a[3]", "a[-4]", "a.b", "a[*].d", "7[0]")),
    ],
)
def test_what_a_path_finds(path, found):
    assert at_path(VALUE, path) == found
