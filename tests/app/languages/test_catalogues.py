import re
import shutil
from random import Random

import pytest
from babel.messages.pofile import read_po

import foureyes
from foureyes import languages
from foureyes.calibration.profile import Profile
from foureyes.engine.quarto.rules import quartos
from foureyes.games.registry import GAMES
from foureyes.profiles.wording import Wording
from foureyes.referee.protocol import Settings
from tests.app.languages.sources import messages
from tests.referee.driven import Driven
from tests.referee.play import TALL_ROW, Players
from tests.referee.sight import photo_of

THREAT = ("advise", "27b./..../..../....", "--hand", "e")


def fields(text):
    return set(re.findall(r"\{\w+\}", text))


@pytest.mark.parametrize("code", languages.codes()[1:])
def test_a_catalogue_has_every_message_with_its_fields_and_no_other(code):
    with (languages.FOLDER / f"{code}.po").open("rb") as file:
        entries = [entry for entry in read_po(file, abort_invalid=True) if entry.id]
    wanted, given = set(messages()), {entry.id for entry in entries if entry.string}
    assert not (missing := wanted - given), "\n".join(map(repr, missing))
    assert not given - wanted
    for entry in entries:
        english, theirs = ("".join(texts) for texts in (entry.id, entry.string))
        assert fields(theirs) == fields(english), entry.id


def test_a_new_language_is_one_file(tmp_path, monkeypatch, run):
    monkeypatch.setattr(languages, "FOLDER", tmp_path)
    (tmp_path / "de.po").write_text('msgid "place it {where}"\nmsgstr "stell sie {where}"\n')
    assert run(*THREAT, "--lang", "de").out.startswith("Stell sie on d4.\nA proven win.")
    shutil.rmtree(tmp_path)
    languages.language.cache_clear()


def test_the_terminal_speaks_the_systems_language_and_json_and_python_stay_english(
    run, monkeypatch
):
    monkeypatch.setenv("LANGUAGE", "fr_CA.UTF-8")
    assert run(*THREAT).out.startswith("Posez-la en d4.\nGain prouvé. Ce coup gagne aussitôt")
    assert run(*THREAT, "--lang", "EN").out.startswith("Place it on d4.")
    (english,), (french,) = (run(*THREAT, "--json", *more).lines for more in ([], ["--lang", "fr"]))
    assert {key for key in english if english[key] != french[key]} == {"move", "reason"}
    assert foureyes.advise(THREAT[1], "e").move == english["move"]
    assert foureyes.advise(THREAT[1], "e", lang="fr").reason == french["reason"]
    assert "choose en or fr" in run(*THREAT, "--lang", "xx").err


def test_french_agrees_in_number_and_leaves_names_and_the_owners_words_alone():
    players = Players(names=("tall", "{player}"))
    players.table.wording = Wording(None, language="fr", coordinates=False)
    *_, won = players.play(*TALL_ROW)
    (*_, placed) = (said for said in players.table.said if said.name == "placed")
    assert won.message.endswith(
        "tall gagne avec quatre pièces hautes dans la rangée qui longe le bord arrière."
    )
    assert won.fields["shared"] == ["tall"]
    assert players.table.undo()[0].message.endswith("C'est à tall de jouer.")
    lego = Wording(Profile(game="quarto", words={"hollow": "à plots"}), language="fr")
    assert "claire ronde à plots dans le coin arrière droit (d4)" in lego.theirs(placed.message)
    (quarto,) = quartos(GAMES.named("quarto").parse_board("89ae/..../..../...."))
    assert lego.theirs(quarto.describe()) == "quatre pièces à plots dans la rangée 4"


@pytest.mark.parametrize("game", list(GAMES))
def test_all_that_is_said_of_a_game_with_faults_is_by_name_in_french_and_has_no_coordinate(game):
    rules, random, shown = GAMES.named(game), Random(3), []
    table = Driven(Settings(game, rules.rule_sets[-1], names=("Ann", "Bob")))
    table.wording = Wording(None, language="fr", coordinates=False)
    position = rules.start(rules.rule_sets[-1], 2)
    for turn in range(9):
        wrong = [*position.board]
        for cell in random.sample(range(len(wrong) - 7, len(wrong)), 2):
            wrong[cell] = random.choice(position.board + (1, 2) * 4)
        for board in [position.board, *[wrong, position.board] * (turn % 2)]:
            shown += [said.message for said in table.see(photo_of(rules.grid, board), turn)]
            state = table.state()
            shown += [state["prompt"], *(button["label"] for button in state["controls"])]
        position = position.play(random.choice(position.legal_moves()))
    assert "illegal" in {said["event"] for said in state["events"]}
    for sentence in shown:
        assert not re.search(r"\b([a-h][1-8]|the|is|to|and|Player|Joueur)\b", sentence), sentence
