"""Finding the wanted language among a file's, whose regional variants are kept apart."""

from glossbase.formats.sources import Source
from glossbase.lang.codes import language_tag, primary_language


class Wanted:
    """`de` finds de-DE, unless the file has de-CH too. `pt-BR` finds pt-BR and plain pt, and never pt-PT."""

    def __init__(self, source: Source, tag: str, setting: str) -> None:
        self.source, self.tag, self.setting = source, language_tag(tag), setting
        self.lang = primary_language(tag)
        self.regions: set[str] = set()
        self.seen: set[str] = set()
        self.found = False

    def fits(self, tag: str | None) -> bool:
        if tag:
            self.seen.add(tag)
        if not tag or tag.partition("-")[0] != self.lang:
            return False
        if self.tag == self.lang and tag != self.lang:
            self.regions.add(tag)
            if len(self.regions) > 1:
                regions = sorted(self.regions)
                raise self.source.error(
                    None, f"has {' and '.join(regions)}; choose one", f"{self.setting}={regions[0]}"
                )
        fits = self.tag == self.lang or tag in (self.tag, self.lang)
        self.found |= fits
        return fits

    def check(self) -> None:
        """After the whole file."""
        if self.seen and not self.found:
            raise self.source.error(
                None, f"has no {self.tag}; its languages: {', '.join(sorted(self.seen))}", self.setting
            )


def wanted_pair(source: Source, tags: tuple[str, str]) -> tuple[Wanted, Wanted]:
    return Wanted(source, tags[0], "source"), Wanted(source, tags[1], "target")
