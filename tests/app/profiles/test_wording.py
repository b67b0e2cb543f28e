import pytest

from foureyes.calibration.profile import Profile
from foureyes.engine.errors import InputError
from foureyes.engine.quarto.pieces import the_piece
from foureyes.engine.wording import listed, phrase, who
from foureyes.profiles.wording import Wording, checked_words, parse_renamings
from foureyes.referee.announcing.naming import Naming

WORDS = {"light": "orange", "dark": "sky blue", "square": "boxy", "hollow": "studded"}
WORDING = Wording(Profile("quarto", words=WORDS))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (the_piece(0xB), "the tall sky blue boxy studded piece"),
        (phrase("a {kind} piece", kind=phrase("light")), "an orange piece"),
        (phrase("a {kind} piece", kind=phrase("hollow")), "a studded piece"),
        (
            Naming(["dark"]).words(phrase("{player} has won.", player=who(1))),
            "dark has won.",
        ),
        ("The picture is very dark. Add light.", "The picture is very dark. Add light."),
        ("dark/light.jpg: the file is empty", "dark/light.jpg: the file is empty"),
    ],
)
def test_only_the_words_that_describe_pieces_change(ours, theirs):
    assert WORDING.theirs(ours) == theirs


def test_a_piece_can_be_typed_in_the_owners_words():
    assert WORDING.ours("Tall Sky Blue round STUDDED") == "tall dark round hollow"


def test_two_words_can_change_places():
    swapped = checked_words("quarto", parse_renamings(["Light / Dark = dark/light"]))
    assert (
        Wording(Profile("quarto", words=swapped)).theirs(listed(map(phrase, ["dark", "light"])))
        == "light and dark"
    )


def test_notation_and_other_games_keep_our_words():
    state = {"events": [{"message": phrase("all {kind}", kind=phrase("dark")), "shared": ["dark"]}]}
    assert WORDING.fields(state) == {"events": [{"message": "all sky blue", "shared": ["dark"]}]}
    assert Wording(Profile("quarto", words=WORDS), "quadroplace").theirs(phrase("dark")) == "dark"


def test_a_blank_word_undoes_a_renaming():
    assert checked_words("quarto", {"dark": "blue", "light": "red"}, {"dark": ""}) == {
        "light": "red"
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dark", "needs words such as"),
        ("light/dark=red", "needs words such as"),
        ("purple=red", "cannot be renamed"),
        ("light/dark=red/red", "cannot share"),
        ("dark=tall", "cannot share"),
        ("dark=<b>", "up to 24 letters"),
        ("dark=" + "x" * 25, "up to 24 letters"),
    ],
)
def test_a_bad_renaming_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        checked_words("quarto", parse_renamings([text]))
