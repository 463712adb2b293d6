from whowrote.text.text import Text
from whowrote.text.tokens import token_keys


def raw(string):
    return Text(string).view("raw", False)


def test_typography_spacing_and_repeats_stay():
    string = "“It’s  fine”\t— he said. " * 5
    assert raw(string).string == string


def test_each_line_break_is_one_separator_and_offsets_hold():
    passage = raw("a\r\nb\n\nc\rd")
    assert passage.string == "a\u2028b\u2028\u2028c\u2028d"
    assert passage.origins([(2, 3)]) == [[3, 4]]


def test_contacts_are_hidden_without_their_neighbours():
    passage = raw("“https://example.org/a”\twww.example.org\nann@example.org\n555\u00a0123\u00a04567")
    assert passage.string == "“http://url”\thttp://url\u2028@user\u20280000000"


def test_token_keys_ignore_every_blank():
    assert raw("one\ttwo\n\nthree\u00a0 don’t").tokens.keys.tolist() == token_keys("one two three don’t").tolist()
    assert len(raw("don’t").tokens) == 1
