"""Every message that the program can say, gathered from its sources."""

import ast
import json
from html.parser import HTMLParser
from pathlib import Path

from babel.messages.extract import extract_from_file
from jinja2.ext import babel_extract

from foureyes.games.registry import GAMES
from foureyes.referee.protocol import MODES

ROOT = Path(__file__).parents[3]
SHIPPED = ("app", "engine", "games", "referee", "vision")
KEYWORDS = {"phrase": None, "marked": None, "plural": (1, 2), "t": None}
OPTIONS = {"template_string": True, "parse_template_string": True}
# Their advice on the camera is plain text, which is looked up whole.
WHOLE_SENTENCES = ("games/*/decoder.py", "vision/reader.py", "vision/reading/camera_advice.py")


class PageTexts(HTMLParser):
    def __init__(self):
        super().__init__()
        self.texts = []

    def handle_starttag(self, tag, attributes):
        self.texts += [text for name, text in attributes if name in ("aria-label", "title", "alt")]

    def handle_data(self, data):
        self.texts.append(data.strip())


def messages():
    """Each is a text, or a singular and its plural."""
    found = [*MODES, *(rules for name in GAMES for rules in GAMES.named(name).rule_sets)]
    found += [trait.name for name in GAMES for trait in GAMES.kind(name).traits]
    for path in sorted(path for folder in SHIPPED for path in (ROOT / folder).rglob("*")):
        if method := {".py": "python", ".js": "javascript"}.get(path.suffix):
            for _, message, _, _ in extract_from_file(method, path, KEYWORDS, options=OPTIONS):
                found.append(message[:2] if isinstance(message, tuple) else message)
        elif path.suffix == ".jinja":
            strict = {"silent": "false"}
            for _, message, _, _ in extract_from_file(babel_extract, path, KEYWORDS, (), strict):
                found.append(message)
        elif path.suffix == ".html":
            (page := PageTexts()).feed(path.read_text(encoding="utf-8"))
            found += page.texts
        elif path.name == "demo.json":
            demo = json.loads(path.read_text(encoding="utf-8"))
            found += [demo["title"], *demo["captions"].values()]
        if any(map(path.match, WHOLE_SENTENCES)):
            found += _sentences(ast.parse(path.read_text(encoding="utf-8")))
    return [message for message in dict.fromkeys(found) if message and message != "foureyes"]


def _sentences(node):
    """Texts that end in a full stop, but for docstrings and the parts of f-strings."""
    for child in ast.iter_child_nodes(node):
        text = child.value if isinstance(child, ast.Constant) else None
        whole = isinstance(text, str) and not isinstance(node, ast.Expr | ast.JoinedStr)
        if whole and text.endswith(".") and " " in text:
            yield text
        yield from _sentences(child)
