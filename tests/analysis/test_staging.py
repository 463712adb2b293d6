import pytest
from hypothesis import given
from hypothesis import strategies as st

from whowrote.analysis.profile.staging import Staged
from whowrote.errors import InvalidInputError


@given(st.lists(st.tuples(st.sampled_from([1, 30_000, 90_000]), st.integers(0, 3), st.booleans()), max_size=120))
def test_each_item_gets_its_own_answer_or_error_whichever_are_asked_for(cases):
    items, started = [[number, *case] for number, case in enumerate(cases)], []

    def stages(item):
        started.append(item)
        yield from [None] * item[2]
        if item[2] == 3:
            raise InvalidInputError(str(item[0]))
        return item[0]

    answer = Staged(items, lambda item: item[1], stages)
    for item in (each for each in items if each[3]):
        before = len(started)
        if item[2] == 3:
            with pytest.raises(InvalidInputError, match=f"^{item[0]}$"):
                answer(item)
        else:
            assert answer(item) == item[0]
        assert started[before:] == [item] or sum(each[1] for each in started[before:]) < 90_000
    assert len(started) == len({each[0] for each in started})
