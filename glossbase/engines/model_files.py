"""Getting a model from Hugging Face or from a folder, and converting it for CTranslate2, once."""

import shutil
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock

from glossbase.engines.interface import EngineDown, edition, lacks_extra
from glossbase.errors import BadInput, NotFound
from glossbase.programs import programs_folder
from glossbase.progress import note, progress

_SMALL_FILES = ("*.json", "*.spm", "*.model")  # the settings and the tokenizer
_WEIGHTS = ("model.safetensors", "pytorch_model.bin", "model.bin")
_ORIGINAL = "original"  # the subfolder with the small files, whose config.json is not CTranslate2's


@dataclass(frozen=True)
class ModelFiles:
    name: str  # an absolute path, or an id on Hugging Face
    small: Path  # the folder of its settings and its tokenizer

    @property
    def has_alignment(self) -> bool:
        """One that came converted shows the attention of a single head, which aligns badly."""
        return not (self.small / "model.bin").is_file()

    def converted(self) -> Path:
        if not self.has_alignment:
            return self.small
        folder = _converted_folder(self.name)
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{folder}.lock"):
                if not folder.exists():
                    _convert(self, folder)
        return folder


def model_files(name: str) -> ModelFiles:
    """Fetches no more than the small files, which tell whether the model is of use."""
    if Path(name).is_absolute():
        if not Path(name).is_dir():
            raise NotFound(f"the engine's folder {name} is not there", "engine")
        return ModelFiles(name, Path(name))
    if (folder := _converted_folder(name)).exists():
        return ModelFiles(name, folder / _ORIGINAL)
    try:
        from huggingface_hub import hf_hub_download, snapshot_download
        from huggingface_hub.errors import HfHubHTTPError
        from huggingface_hub.utils import disable_progress_bars
    except ImportError:
        raise lacks_extra() from None
    try:
        with disable_progress_bars():
            hf_hub_download(name, "config.json")
            return ModelFiles(name, Path(snapshot_download(name, allow_patterns=list(_SMALL_FILES))))
    except (OSError, ValueError) as error:
        refusal = error if isinstance(error, HfHubHTTPError) else error.__cause__
        if isinstance(error, ValueError) or (
            isinstance(refusal, HfHubHTTPError) and refusal.response.status_code < 500
        ):
            raise NotFound(f"{name!r} is no folder, and no model that Hugging Face gives out", "engine") from None
        raise EngineDown("Hugging Face cannot be reached, to fetch it") from None


def _converted_folder(name: str) -> Path:
    """A folder's model is converted again when its files have changed."""
    return programs_folder() / "engines" / f"{Path(name).name}-{edition(name)}"


def _size_and_licence(name: str) -> str:
    from huggingface_hub import ModelCard, get_hf_file_metadata, hf_hub_url

    size, licence = "its size is not stated", None
    for file in reversed(_WEIGHTS):
        with suppress(OSError):
            size = f"{(get_hf_file_metadata(hf_hub_url(name, file)).size or 0) / 1e6:,.0f} MB"
    with suppress(OSError, ValueError):
        licence = ModelCard.load(name).data.license
    return f"{size}, under " + (f"the licence {licence}" if licence else "no stated licence")


def _convert(files: ModelFiles, folder: Path) -> None:
    if not Path(files.name).is_absolute():
        note(f"Fetching {files.name}, once: {_size_and_licence(files.name)}. It is kept in {folder}.")
    try:
        import torch  # noqa: F401  (the converter needs it, and would say so less plainly)
        import transformers
        from ctranslate2.converters import TransformersConverter
    except ImportError:
        raise lacks_extra() from None

    class Converter(TransformersConverter):  # type: ignore[misc]
        def _load(self) -> Any:
            """Attention aligns words best as the mean of all heads, three quarters up the decoder."""
            spec = super()._load()
            decoder = spec.decoder
            decoder.alignment_layer = type(decoder.alignment_layer)(round(0.75 * (len(decoder.layer) - 1)))
            decoder.alignment_heads = type(decoder.alignment_heads)(0)
            return spec

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    with tempfile.TemporaryDirectory(dir=folder.parent) as work, progress("Fetching and converting the engine"):
        made = Path(work, "model")
        try:
            Converter(files.name).convert(str(made), quantization="int8")
        except Exception as error:  # whatever Transformers makes of damaged or unknown files
            cause = str(error).partition("\n")[0][:200]
            raise BadInput(f"cannot load the engine {files.name}: {cause}", "engine") from None
        (made / _ORIGINAL).mkdir()
        for file in (file for pattern in _SMALL_FILES for file in files.small.glob(pattern)):
            shutil.copyfile(file, made / _ORIGINAL / file.name)
        made.rename(folder)
