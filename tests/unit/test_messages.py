"""The library speaks of no option and no command: the command line adds those, and a page its controls."""

import ast
import re
from pathlib import Path

import glossbase
from glossbase.commands.output import error_text
from glossbase.errors import BadInput

PACKAGE = Path(glossbase.__file__).parent
CALLS = {"BadInput", "NotFound", "Busy", "GlossbaseError", "note", "error", "missing_extra"}


def test_no_message_of_the_library_names_an_option():
    messages = [
        (file.name, text.value)
        for file in PACKAGE.rglob("*.py")
        if "commands" not in file.parts
        for call in ast.walk(ast.parse(file.read_text()))
        if isinstance(call, ast.Call) and ast.unparse(call.func).rpartition(".")[2] in CALLS
        for argument in call.args
        for text in ast.walk(argument)
        if isinstance(text, ast.Constant) and isinstance(text.value, str)
    ]
    messages += [
        (file.name, text)
        for file in PACKAGE.glob("schema/**/*.sql")
        for text in re.findall("RAISE [^']*'(.*)'", file.read_text())
    ]
    assert len(messages) > 300
    assert not [message for message in messages if re.search("--[a-z]|`glossbase ", message[1])]


def test_the_command_line_adds_its_options():
    error = BadInput("it is taken", "min_count", "status=no go=admitted", command="list")
    assert error_text(error) == "Error: it is taken (--min-count, --status 'no go=admitted', `glossbase list`)"
