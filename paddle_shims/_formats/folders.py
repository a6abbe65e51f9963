"""A model as Hugging Face's libraries save it: a folder with one file of weights, or with shards and their index."""

from __future__ import annotations

import json
import re
from pathlib import Path

from .stored import CheckpointError

_WEIGHTS = re.compile(
    r"(?P<stem>.*model(?:_state)?)(?P<variant>\.\w+)?\.(?P<kind>safetensors|bin|pdparams)"
    r"(?:\.index(?P<variant_of_index>\.\w+)?\.json)?"
)
_KINDS = ("safetensors", "bin", "pdparams")


def weights_in(folder: Path) -> Path:
    """The file or index that holds the model. Of one model in several formats, safetensors is taken."""
    found = [match for path in sorted(folder.iterdir()) if (match := _WEIGHTS.fullmatch(path.name))]
    plain = [match for match in found if not (match["variant"] or match["variant_of_index"])] or found
    if not plain:
        inner = sorted({path.parent.name for path in folder.glob("*/*") if _WEIGHTS.fullmatch(path.name)})
        advice = f"; name one of its folders: {', '.join(inner)}" if inner else ""
        raise CheckpointError(f"it has no model.safetensors, pytorch_model.bin or index of shards{advice}")
    best = min(plain, key=lambda match: _KINDS.index(match["kind"]))
    rivals = [m[0] for m in plain if m["kind"] == best["kind"] or _model_of(m) != _model_of(best)]
    if len(rivals) > 1:
        raise CheckpointError(f"it has several models; name one of {', '.join(rivals)}")
    return folder / best[0]


def _model_of(match: re.Match[str]) -> str:
    return match["stem"].replace("pytorch_", "").removesuffix("_state")


def shards_of(index: Path) -> dict[str, Path]:
    """The file of each tensor."""
    document = json.loads(index.read_bytes())
    names = document.get("weight_map") if isinstance(document, dict) else None
    if not isinstance(names, dict) or not names or not all(isinstance(name, str) for name in names.values()):
        raise CheckpointError("it is not an index of shards: it has no `weight_map`")
    for name in names.values():
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise CheckpointError(f"its shard {name} lies outside the folder")
    return {key: index.parent / name for key, name in names.items()}
