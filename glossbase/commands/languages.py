"""What each language has, and its tagger."""

from typing import Annotated

from typer import Abort, Argument, Option, confirm

from glossbase import api
from glossbase.commands.options import Style, group
from glossbase.commands.output import Format, emit

app = group("See what each language has, and add its tagger.", in_project=False)

Code = Annotated[str, Argument(help="The language's code, such as fr.", show_default=False)]


def _asked(question: str) -> bool:
    try:
        return confirm(question, err=True)
    except Abort:  # there is nobody to ask
        return False


@app.command()
def add(
    code: Code, yes: Annotated[bool, Option("--yes", "-y", help="Agree to a non-commercial licence.")] = False
) -> None:
    """Fetch a language's tagger from conda-forge, for parts of speech. It says the size and the licence."""
    api.add_language(code, agrees=lambda question: yes or _asked(question))


@app.command("list")
def list_all(style: Style = Format.TABLE) -> None:
    """Show where each language gets its words, lemmas, stems and parts of speech."""
    emit(api.list_languages(), style)


@app.command()
def remove(code: Code) -> None:
    """Delete a tagger that was added."""
    api.remove_language(code)
