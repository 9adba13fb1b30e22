"""The store's keys: all that changes an answer, and nothing else."""

import functools
import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from elicitation.assistants.settings import IDENTIFYING_KEYS
from elicitation.models import ModelSpec
from elicitation.prompts import Prompt

_MODEL_FILES = {".safetensors", ".bin", ".json", ".jinja", ".model", ".txt"}
_READ_WHOLE_BYTES = 64 << 20
_STRIDE_BYTES = 1 << 20
_SAMPLE_BYTES = 4096


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Respondent:
    """Whose replies a row of the log holds: a model with the settings that it was asked with, or an import."""

    settings: dict[str, Any]
    revision: str | None = None
    precision: str | None = None
    folder_revision: str | None = None

    @functools.cached_property
    def model_key(self) -> str:
        return digest(self.settings)

    @property
    def key(self) -> str:
        """Unlike `model_key`, this tells apart two pinned revisions of one model."""
        return digest([self.settings, self.revision, self.precision])


def respondent_of(model: ModelSpec) -> Respondent:
    return Respondent(model_settings(model), model.revision, model.precision, folder_revision(model))


def prompt_key(prompt: Prompt) -> str:
    length = [prompt.max_tokens] if prompt.max_tokens else []
    return digest([prompt.system, prompt.user, int(prompt.low), int(prompt.high), *length])


def model_settings(model: ModelSpec) -> dict[str, Any]:
    """Revision and precision are left out: the store matches them itself, as either may be left open."""
    settings: dict[str, Any] = {"backend": model.backend, "name": model.name}
    if model.is_hosted:
        settings |= {
            "endpoint": model.endpoint,
            "provider": model.provider,
            "method": model.method,
            "samples": model.samples if model.method == "sampling" else None,
            "reasonings": model.reasonings if model.reasonings > 1 else None,
            "max_tokens": model.max_tokens,
            "splits_digits": model.splits_digits,
            "prefill": model.prefill,
            "extra_body": model.extra_body,
            "options": model.options,
            "places": model.places,
            **{key: getattr(model, key) for key in IDENTIFYING_KEYS},
        }
    return {name: value for name, value in settings.items() if value is not None}


def folder_revision(model: ModelSpec) -> str | None:
    """A fingerprint of a local folder's model, so that retraining into the same folder is noticed."""
    folder = Path(model.name)
    if model.is_hosted or not folder.is_dir():
        return None
    paths = [path for part in (folder, *_base_folder(folder)) for path in sorted(part.iterdir())]
    stats = ((path, path.stat()) for path in paths if path.suffix in _MODEL_FILES and path.is_file())
    return digest([(path.name, _fingerprint(path, stat.st_size, stat.st_ctime_ns)) for path, stat in stats])


def _base_folder(adapter: Path) -> list[Path]:
    """The folder that a LoRA adapter is laid over, if any. Loading reports a config that cannot be read."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        base = json.loads((adapter / "adapter_config.json").read_bytes())["base_model_name_or_path"]
        if base and Path(base).is_dir() and not (adapter / "config.json").exists():
            return [Path(base)]
    return []


@functools.lru_cache(maxsize=1024)
def _fingerprint(path: Path, size: int, _changed_at: int) -> str:
    """Large files are sampled, since hashing tens of gigabytes would hold up every command."""
    content = hashlib.sha256(str(size).encode())
    with path.open("rb", buffering=0) as file:
        if size <= _READ_WHOLE_BYTES:
            content.update(file.read())
        else:
            for offset in range(0, size, _STRIDE_BYTES):
                file.seek(offset)
                content.update(file.read(_SAMPLE_BYTES))
    return content.hexdigest()
