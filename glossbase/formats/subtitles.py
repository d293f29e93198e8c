"""SubRip and WebVTT subtitles."""

import html
import re
from collections.abc import Iterator
from itertools import chain, pairwise

from glossbase.formats.records import CorpusRecord, Text
from glossbase.formats.sources import Lines, Source

_TIMES = re.compile(r"\s*[\d:.,]+\s*-->\s*[\d:.,]+")
_MARKUP = re.compile(r"</?(?:[ibuvc]|font|lang|ruby|rt)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}|^\s*- ?(?=\D)", re.IGNORECASE)
_CUES = 20  # a paragraph's most, where no sentence ends


def read_subtitles(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    """Only what follows a time code is text. A sentence may run over several cues."""
    paragraph: list[str] = []
    timed = inside = False
    for (_, line), (_, following) in pairwise(chain(lines, [(0, ""), (0, "")])):
        if _TIMES.match(line):
            timed = inside = True
        elif not line.strip() or (line.strip().isdigit() and _TIMES.match(following)):
            inside = False
            if paragraph and (re.search(r"(?<!\.\.)[.!?。！？♪]\W*$", paragraph[-1]) or len(paragraph) > _CUES):
                yield Text(" ".join(paragraph), "paragraph")
                paragraph = []
        elif inside:
            paragraph.append(source.clean(None, html.unescape(_MARKUP.sub("", line)).strip()))
    if not timed:
        raise source.error(None, "has no time codes such as 00:00:01,000 --> 00:00:03,000")
    if paragraph:
        yield Text(" ".join(paragraph), "paragraph")
