import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlg_plugin.models.text_generator.delexicalize import delexicalize


@pytest.mark.parametrize(
    "text, values, expected",
    [
        (
            "Alma played Evelyn in Kids in Love.",
            ["Kids in Love", "Alma", "Evelyn"],
            "1 played 2 in 0.",
        ),
        ("York is not New York.", ["York", "New York"], "0 is not 1."),
        ("Al met Alma.", ["Al"], "0 met Alma."),
        ("It costs 5.50, not 5.", ["5", "50"], "It costs 5.50, not 0."),
        ("C++ (new) is ACTION.", ["C++ (new)", "action"], "0 is 1."),
        ("Moana plays in Moana.", ["Moana", "Moana"], "0 plays in 1."),
        ("Zoë and 志村喬", ["志村喬", "Zoë", "", "absent"], "1 and 0"),
    ],
)
def test_examples(text, values, expected):
    assert delexicalize(text, values).join(str) == expected


phrase = st.text("ab1 .(", max_size=5)


@given(st.text("ab1 .(", max_size=30), st.lists(phrase, max_size=4))
def test_putting_the_values_back_gives_the_text(text, values):
    assert delexicalize(text, values).join(lambda index: values[index].strip()) == text
