import numpy as np
import pytest

from tokenwindow_conformance.differences import common_ends, first_difference, how_much


@pytest.mark.parametrize(
    "left, right, place",
    [
        ([1, 2, 3], [1, 2, 4], "[2]"),
        ([1, 2], [1, 2, 3], "[2]"),
        ([1], [1.0], "[0]"),
        ([[1]], [[True]], "[0][0]"),
        ([[1, 2], [3]], [[1, 2], 3], "[1]"),
        ("tokens", "tokenz", "[5]"),
        ({"a": [{"b": "xy"}]}, {"a": [{"b": "xz"}]}, "a[0].b[1]"),
        ({"a": None}, {}, "a"),
        (np.array([[1, 2], [3, 4]]), np.array([[1, 2], [3, 5]], np.uint16), "[1][1]"),
        ({"ids": [np.array([1, 2])]}, {"ids": [[1, 3]]}, "ids[0][1]"),
        (np.array([], int), np.array([7]), "[0]"),
        (1, "1", ""),
    ],
)
def test_the_place_of_the_first_difference(left, right, place):
    assert first_difference(left, right).place() == first_difference(right, left).place() == place
    assert len(first_difference(left, right).lines(["a", "b"])) == 2
    assert first_difference(left, left) is None


def test_an_array_equals_the_list_of_its_items():
    assert first_difference(np.arange(6).reshape(2, 3), [[0, 1, 2], [3, 4, 5]]) is None


def test_the_sides_are_shown_with_the_names_of_their_tokens():
    found = first_difference(np.arange(20), [0, 1, 2, 3])
    assert found.lines(["old", "newer"], [{4: " the"}.get, {3: "\n"}.get]) == [
        "  old    2  3  >>4 ' the'  5  6  7  8  ...",
        "  newer  2  3 '\\n'  >>(end)",
    ]


def test_a_row_that_one_side_lacks():
    lines = first_difference([[1, 2]], [[1, 2], [3, 4]]).lines("ab")
    assert lines == ["  a  (no such row)", "  b  3  4  (end)"]


def test_how_much_differs():
    assert common_ends("aab", "aaab") == (2, 1)
    assert how_much([1, 2, 3], [1, 0, 0]) == "2 of 3 differ"
    assert how_much("abc", "abxc") == "3 against 4; the first 2 and the last 1 agree"
