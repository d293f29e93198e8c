"""The store's tables (tables.py), its types, functions and views (sql/), and the data that those read."""

import hashlib
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from glossbase.lang import known_languages, language
from glossbase.schema.methods import FITTED, METHODS

SCHEMA = "glossbase"
REVISION = "0003"  # the newest migration; kept here so that connecting need not import Alembic

# The folders of sql/, each resting on those before it. Their files load in the order of their names.
SUBJECTS = (
    "store",
    "corpus",
    "dictionaries",
    "projects",
    "search",
    "lm",
    "context",
    "candidates",
    "features",
    "ranking",
    "spaces",
    "lexicons",
    "scoring",
)


@cache
def routine_sql() -> str:
    folders = (Path(__file__).with_name("sql") / subject for subject in SUBJECTS)
    return "\n".join(script.read_text("utf-8") for folder in folders for script in sorted(folder.glob("*.sql")))


def routine_names() -> list[str]:
    return re.findall(r"^CREATE (?:OR REPLACE )?(?:FUNCTION|VIEW|TYPE) (\w+)", routine_sql(), re.MULTILINE)


@cache
def shipped() -> dict[str, Any]:
    """The rows of the table `shipped`."""
    rules = {f"language {code}": language(code).for_sql() for code in ("", *known_languages())}
    methods = {f"method {name}": method.for_sql() for name, method in METHODS.items()}
    return rules | methods | {"alignment": FITTED["alignment"]}


@cache
def digest() -> str:
    return hashlib.sha256((routine_sql() + json.dumps(shipped())).encode()).hexdigest()
