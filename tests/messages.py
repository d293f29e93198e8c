import re
from contextlib import contextmanager

import pytest

from glossbase.commands.output import error_text


@contextmanager
def refused(kind, match):
    """As pytest.raises, against the message that the command line prints: with the options that mend it."""
    with pytest.raises(kind) as caught:
        yield
    assert re.search(match, error_text(caught.value)), error_text(caught.value)
