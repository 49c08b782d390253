"""The optional dependencies, and how to install one that is missing."""

import platform
import sys
from importlib.util import find_spec

from gate.errors import SetupError, Where

_MODULES_BY_EXTRA = {
    "local": ("huggingface_hub", "numpy", "onnx", "onnxruntime", "safetensors", "tokenizers"),
    "metrics": ("sacrebleu",),
    "parquet": ("pyarrow",),
}


def require_extra(feature: str, extra: str, where: Where | None = None) -> None:
    """Raise SetupError, naming `feature`, unless the modules of `extra` are installed."""
    missing_modules = [name for name in _MODULES_BY_EXTRA[extra] if not find_spec(name)]
    if "onnxruntime" in missing_modules:  # these two conditions are its marker in pyproject.toml
        cause = f"{feature} needs onnxruntime, which has no build for"
        if (sys.platform, platform.machine()) == ("darwin", "x86_64"):
            fix = "Use an API judge, such as `judge: gpt-6-luna`, or gate's Docker image."
            raise SetupError(f"{cause} Intel Macs", fix, where)
        if sys.version_info >= (3, 15):
            command = 'uv tool install --force --python 3.14 ".[local]"'
            fix = f"Reinstall gate on 3.14: in a clone, run `{command}`, then use that `gate`."
            raise SetupError(f"{cause} Python 3.{sys.version_info.minor}", fix, where)
    if missing_modules:
        fix = f'In a clone of gate, repeat your install with it, as in `pip install ".[{extra}]"`.'
        raise SetupError(f"{feature} needs gate's `{extra}` extra", fix, where)
