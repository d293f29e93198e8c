"""Fetching PostgreSQL, pgvector and spaCy's models from conda-forge, once per user."""

import os
import subprocess
import sys
from pathlib import Path

from glossbase.errors import GlossbaseError
from glossbase.progress import note

CHANNEL = "conda-forge"
POSTGRES_MAJOR = 18  # for a new cluster; an existing one runs on the version that wrote it
SPACY_MODELS = "3.8"


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def programs_folder() -> Path:
    """Programs live apart from GLOSSBASE_HOME: stores share them, and root's server account must reach them."""
    if folder := os.environ.get("GLOSSBASE_PROGRAMS"):
        return Path(folder).expanduser().absolute()
    if is_root():
        return Path("/var/lib/glossbase")
    from platformdirs import user_data_path

    return user_data_path("glossbase-programs")


def postgres_bin(major: int = POSTGRES_MAJOR) -> Path:
    prefix = _fetched(
        f"postgresql-{major}",
        "The first start downloads PostgreSQL and pgvector from conda-forge, so it needs a network. "
        "Or use your own PostgreSQL with pgvector",
        "db=URL",
    )
    return prefix / "bin"


def has_spacy_model(name: str) -> bool:
    return (programs_folder() / f"spacy-model-{name}" / "complete").exists()


def remove_spacy_model(name: str) -> None:
    import shutil

    (programs_folder() / f"spacy-model-{name}" / "complete").unlink()
    shutil.rmtree(programs_folder() / f"spacy-model-{name}")


def spacy_model(name: str) -> Path:
    folder = _fetched(f"spacy-model-{name}", "It is downloaded from conda-forge, so it needs a network")
    return next(folder.glob("**/config.cfg")).parent


def _fetched(package: str, advice: str, *settings: str) -> Path:
    prefix = programs_folder() / package
    done = prefix / "complete"
    if done.exists():
        return prefix
    from filelock import FileLock

    mask = os.umask(0o022)
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
    finally:
        os.umask(mask)
    with FileLock(prefix.parent / "install.lock"):
        if not done.exists():
            note(f"Fetching {package} from {CHANNEL} (once).")
            # A process of its own keeps the installer's threads and umask out of this one.
            command = [sys.executable, "-P", "-m", __name__, CHANNEL, package, str(prefix)]
            result = subprocess.run(command, capture_output=True, text=True, umask=0o022)
            if not done.exists():
                cause = (result.stderr.strip() or "the installer died").splitlines()[-1]
                raise GlossbaseError(f"could not fetch {package} ({cause}). {advice}", *settings)
    return prefix


async def _install(channel: str, package: str, prefix: Path) -> None:
    import shutil

    import rattler
    from rattler.package_streaming import download_and_extract

    shutil.rmtree(prefix, ignore_errors=True)
    cache = prefix.parent / "cache"
    gateway = rattler.Gateway(cache_dir=cache / "index")
    if package.startswith("spacy-model-"):
        # Only the model's own files: solving would bring a second Python and spaCy along.
        found = await gateway.query([channel], ["noarch"], [f"{package} {SPACY_MODELS}.*"], recursive=False)
        newest = max((r for records in found for r in records), key=lambda r: (r.version, r.build_number))
        await download_and_extract(rattler.Client(), newest.url, prefix, newest.sha256)
    else:
        specs = [f"{package.replace('-', ' ')}.*", "pgvector >=0.8"]
        virtual = rattler.VirtualPackage.detect()
        records = await rattler.solve([channel], specs, gateway=gateway, virtual_packages=virtual)
        await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)
    shutil.rmtree(cache, ignore_errors=True)
    (prefix / "complete").touch()


if __name__ == "__main__":
    import asyncio

    try:
        asyncio.run(_install(sys.argv[1], sys.argv[2], Path(sys.argv[3])))
    except Exception as error:
        sys.exit(" ".join(str(error).split()))
