"""The pretrained encoders that Perceptory can use. None is bundled, and each file is pinned by its hash."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

from core.base.errors import InputError
from core.base.formatting import listed, quoted


class File(NamedTuple):
    path: str
    """Its path within the repository. Weights are safetensors or ONNX, which hold no code, never pickle."""
    size: int
    sha256: str


@dataclass(frozen=True)
class Encoder:
    """A fixed network that turns an item into a vector of `width` numbers."""

    name: str
    """Its name in commands, which is also the name of the feature group that uses it."""
    purpose: str
    repository: str
    """Its repository on the Hugging Face Hub."""
    revision: str
    licence: str
    width: int
    files: tuple[File, ...]
    libraries: tuple[str, ...]
    """The modules of the `encoders` extra that running it imports."""

    @property
    def digest(self) -> str:
        """The SHA-256 of its files' hashes, by which a saved file names it."""
        return hashlib.sha256("".join(file.sha256 for file in self.files).encode()).hexdigest()

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def megabytes(self) -> str:
        return f"{self.size / 1e6:.0f} MB"

    @property
    def source(self) -> str:
        return f"https://huggingface.co/{self.repository}"


ENCODERS = {
    "meaning": Encoder(
        name="meaning",
        purpose="Compares English texts by what they mean, so that a few labels go further.",
        repository="Xenova/all-MiniLM-L6-v2",
        revision="751bff37182d3f1213fa05d7196b954e230abad9",
        licence="Apache-2.0",
        width=384,
        files=(
            File(
                "onnx/model_quantized.onnx",
                22_972_370,
                "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
            ),
            File(
                "tokenizer.json", 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"
            ),
        ),
        libraries=("onnxruntime", "tokenizers"),
    ),
    "photo": Encoder(
        name="photo",
        purpose="Compares photographs by what they show, so that ten of each class can be enough.",
        repository="facebook/dinov2-small",
        revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
        licence="Apache-2.0",
        width=384,
        files=(
            File(
                "model.safetensors",
                88_249_960,
                "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
            ),
        ),
        libraries=("safetensors",),
    ),
}


def named(name: str) -> Encoder:
    if name not in ENCODERS:
        raise InputError(f"There is no encoder called {quoted(name)}. The encoders are {listed(ENCODERS)}.")
    return ENCODERS[name]
