"""Find a model's files, on the Hugging Face hub or in a folder, without fetching its weights."""

import json
from dataclasses import dataclass
from pathlib import Path

import huggingface_hub
from huggingface_hub import errors as hub_errors

from elicitation.errors import ElicitationError, ModelSetupError
from elicitation.identity import folder_revision
from elicitation.models import ModelSpec


@dataclass(frozen=True)
class Checkpoint:
    """`folder` holds config.json. `revision` is a commit of the hub, or a fingerprint of a local folder."""

    name: str
    folder: Path
    revision: str
    is_on_hub: bool
    # If `folder` holds a LoRA adapter in place of config.json: the model that it is laid over.
    adapts: "Checkpoint | None" = None

    @property
    def base(self) -> "Checkpoint":
        return self.adapts or self

    @property
    def hub_revision(self) -> str | None:
        return self.revision if self.is_on_hub else None


def find_checkpoint(model: ModelSpec, revision: str | None) -> Checkpoint:
    if not (fingerprint := folder_revision(model)):
        folder = Path(_fetch_config(model, revision)).parent
        return Checkpoint(model.name, folder, folder.name, is_on_hub=True)
    folder = Path(model.name)
    has_config, has_adapter = ((folder / name).is_file() for name in ("config.json", "adapter_config.json"))
    if has_config == has_adapter:
        raise ModelSetupError(
            f"{folder} holds both a model and an adapter. Give each a folder, and name the one to audit."
            if has_config
            else f"{folder} holds no config.json. Give a folder written by transformers' save_pretrained; "
            "serve a GGUF file with llama-server and ask it as openai:NAME."
        )
    return Checkpoint(model.name, folder, fingerprint, False, _find_base(folder) if has_adapter else None)


def _find_base(adapter: Path) -> Checkpoint:
    path = adapter / "adapter_config.json"
    try:
        settings = json.loads(path.read_bytes())
        kind, name = settings["peft_type"], settings["base_model_name_or_path"]
        base = ModelSpec(id=name, name=name)
    except (ValueError, KeyError, TypeError) as error:
        raise ModelSetupError(f"{path} must be JSON with peft_type and base_model_name_or_path.") from error
    if kind != "LORA" or (Path(base.name) / path.name).exists():
        raise ModelSetupError(
            f"{adapter} is not a LoRA adapter over a whole model. Merge it into one, or serve it as an endpoint."
        )
    if not any(adapter.glob("adapter_model.*")):
        raise ModelSetupError(
            f"{adapter} holds no adapter_model.safetensors. Give the adapter's whole folder."
        )
    try:
        return find_checkpoint(base, settings.get("revision"))
    except ModelSetupError as error:
        raise ModelSetupError(f"{error} It is the base_model_name_or_path of {path}.") from error


def _fetch_config(model: ModelSpec, revision: str | None) -> str:
    name = model.name
    try:
        return huggingface_hub.hf_hub_download(name, "config.json", revision=revision)
    except hub_errors.HFValidationError as error:
        raise ModelSetupError(f"{name} is neither a folder nor a Hugging Face id (OWNER/NAME).") from error
    except hub_errors.GatedRepoError as error:
        raise ModelSetupError(
            f"{name} is gated. Accept its terms at https://huggingface.co/{name}, then set HF_TOKEN "
            "or run `hf auth login`."
        ) from error
    except hub_errors.RevisionNotFoundError as error:
        raise ModelSetupError(f"{name} has no revision {revision}. Give a commit, tag or branch.") from error
    except hub_errors.RemoteEntryNotFoundError as error:
        raise ModelSetupError(
            f"Hugging Face gives no config.json for {name}. Check the spelling. If it is a LoRA adapter, fetch "
            f"it with `hf download {name} --local-dir FOLDER`, and give that folder."
        ) from error
    except (hub_errors.HfHubHTTPError, hub_errors.LocalEntryNotFoundError) as error:
        if _status(error) in (401, 403, 404):
            raise ModelSetupError(
                f"Hugging Face gives no model {name} (HTTP {_status(error)}), and there is no such folder. "
                "Check the spelling; for a private or gated model, get access and set HF_TOKEN."
            ) from error
        raise ElicitationError(
            f"Cannot reach Hugging Face, and {name} is not in its cache here. Check the network and "
            "HF_HUB_OFFLINE, or give a local folder."
        ) from error


def _status(error: BaseException | None) -> int | None:
    """The hub's client reports some refusals as a cache miss, caused by the HTTP error."""
    if error is None or isinstance(error, hub_errors.HfHubHTTPError):
        return error.response.status_code if error else None
    return _status(error.__cause__)
