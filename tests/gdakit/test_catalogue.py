import re

import pytest

from gdakit.suite import mistake


def halved(reference, x):
    """You halve it."""
    return x / 2


@pytest.mark.parametrize(("at", "places"), [("/ 2", ("/ 2",)), (["a", "b"], ("a", "b"))])
def test_a_mistake_keeps_its_places_in_order(at, places):
    assert mistake(at=at)(halved).places == places


@pytest.mark.parametrize("at", [re.compile("max"), 5, "", ("max", None)])
def test_a_place_that_is_no_string_or_is_empty_is_refused(at):
    with pytest.raises(ValueError, match="`at` takes regular expressions as strings"):
        mistake(at=at)


def test_a_place_that_is_no_regular_expression_is_refused():
    with pytest.raises(ValueError, match=r"`at='sum\('` is not a regular expression: missing \)"):
        mistake(at="sum(")
