"""Finding the wanted language among a file's, whose regional variants are kept apart."""

from glossbase.formats.sources import Source
from glossbase.lang.codes import are_one_language, language_tag, primary_language, script_and_region


class Wanted:
    """`de` finds de-DE, unless the file has de-CH too. `pt-BR` finds pt-BR and plain pt, and never pt-PT.

    Scripts are kept apart likewise: `sr-Latn` finds sr-Latn-RS and plain sr, and never sr-Cyrl.
    """

    def __init__(self, source: Source, tag: str, setting: str) -> None:
        self.source, self.tag, self.setting = source, language_tag(tag), setting
        self.lang = primary_language(tag)
        self.regions: set[str] = set()
        self.seen: set[str] = set()
        self.found = False

    def fits(self, tag: str | None) -> bool:
        if tag:
            self.seen.add(tag)
        if not tag or not are_one_language(tag.partition("-")[0], self.lang):
            return False
        aspects = zip(script_and_region(self.tag), script_and_region(tag), strict=True)
        fits = all(ours == theirs or not (ours and theirs) for ours, theirs in aspects)
        if fits and "-" in tag and not script_and_region(self.tag)[1] and (self.tag == self.lang or tag != self.tag):
            self.regions.add(tag)
            if len(self.regions) > 1:
                regions = sorted(self.regions)
                raise self.source.error(
                    None, f"has {' and '.join(regions)}; choose one", f"{self.setting}={regions[0]}"
                )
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
