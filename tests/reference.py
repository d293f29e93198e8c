"""Writes docs/commands.md from the command line's own help: `make docs`."""

import re
from pathlib import Path

import typer

from glossbase.cli import app

PAGE = Path(__file__).parents[1] / "docs" / "commands.md"
INTRODUCTION = """# Commands

Generated from `--help` by `make docs`. Results go to standard output, notes and progress to standard error.
`glossbase --install-completion` sets up completion for your shell. The global options come before the command;
`--project` may also follow any command but `project`, `demo`, `sql` and `db`.
"""


def commands(command=None, path="glossbase"):
    command = command or typer.main.get_command(app)
    if path == "glossbase" or not hasattr(command, "commands"):
        yield path, command
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, f"{path} {name}")


def row(parameter):
    name = (
        ", ".join(parameter.opts + parameter.secondary_opts)
        if parameter.param_type_name == "option"
        else parameter.name.upper()
    )
    text = re.sub(r"\[default: (.*)\]", r"Default: \1.", parameter.help)
    if parameter.required and parameter.param_type_name == "option":
        text += " Required."
    elif parameter.default not in (None, "") and parameter.default is not False:
        text += f" Default: {getattr(parameter.default, 'value', parameter.default)}."
    return f"| `{name}` | " + text.replace("|", "\\|").replace("<", "\\<") + " |"


def page():
    shared = set(map(row, dict(commands())["glossbase translate"].params)) & set(
        map(row, dict(commands())["glossbase predict"].params)
    )
    parts = [INTRODUCTION]
    for path, command in commands():
        rows = [row(parameter) for parameter in command.params if "completion" not in parameter.name]
        rows = [line for line in rows if path == "glossbase" or not line.startswith("| `--project`")]
        arguments = [parameter.name.upper() for parameter in command.params if parameter.param_type_name == "argument"]
        text = f"## {' '.join([path, *arguments])}\n\n{command.help}\n"
        if path != "glossbase translate" and shared <= set(rows):
            rows = [line for line in rows if line not in shared]
            text += "It also takes `translate`'s options for resources and methods.\n"
        parts.append(text + ("\n| | |\n|---|---|\n" + "\n".join(rows) + "\n" if rows else ""))
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page())
