import sys

from foureyes.live.voice import Voice


def test_sentences_reach_the_program_in_order_and_as_plain_text(tmp_path):
    heard = tmp_path / "heard"
    script = "import sys; open(sys.argv[1], 'ab').write(sys.stdin.buffer.read() + b'|')"
    voice = Voice([sys.executable, "-S", "-c", script, str(heard)])
    voice.say("--help $(Zoë) [[volm 0]]")
    voice.say("Quarto!")
    voice.finish(30)
    assert heard.read_text(encoding="utf-8") == "--help $(Zoë)   volm 0  |Quarto!|"


def test_a_program_that_fails_does_not_end_the_voice(tmp_path):
    voice = Voice([str(tmp_path / "gone")])
    for _ in range(2):
        voice.say("Quarto!")
        assert voice.finish(30)


def test_the_speech_program_is_told_the_language(tmp_path):
    script = "import pathlib, sys; pathlib.Path(sys.argv[1], sys.argv[2]).touch()"
    voice = Voice([sys.executable, "-c", script, str(tmp_path), "LANGUAGE"], language=lambda: "fr")
    voice.say("Bonjour.")
    assert voice.finish(60) and (tmp_path / "fr").exists()
