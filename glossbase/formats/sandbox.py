"""Parsers in native code run in a process of their own, where a file cannot take all memory or crash Glossbase."""

import importlib
import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from glossbase import limits
from glossbase.formats.sources import Source


def parse_apart(source: Source, kind: str, parser: Callable[[bytes], Any], data: bytes) -> Any:
    """What `parser`, a module's own function, returns for the data; it must be fit for JSON."""
    command = [sys.executable, "-P", "-m", __name__, parser.__module__, parser.__name__]
    try:
        result = subprocess.run(command, input=data, capture_output=True, timeout=limits.PARSER_SECONDS)
    except subprocess.TimeoutExpired:
        raise source.error(None, f"takes longer to read than the limit of {limits.PARSER_SECONDS} s") from None
    if result.returncode == 0:
        return json.loads(result.stdout)
    cause = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if result.returncode != 1 or not cause:
        cause = f"it is damaged, or needs more than the limit of {limits.PARSER_BYTES:,} bytes of memory"
    raise source.error(None, f"is not a readable {kind} ({cause})")


if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # not on every system, and not above a limit that is set already
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (limits.PARSER_BYTES, limits.PARSER_BYTES))
    try:
        print(json.dumps(getattr(importlib.import_module(sys.argv[1]), sys.argv[2])(sys.stdin.buffer.read())))
    except Exception as error:
        sys.exit(" ".join(str(error).split()))
