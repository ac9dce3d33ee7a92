"""The forward pass of the photo encoder, DINOv2-small, in NumPy.

Oquab and others (2023), “DINOv2: Learning robust visual features without supervision”. It is a vision
transformer: each patch of 14 × 14 pixels becomes a token, and twelve layers let every token attend to all.
"""

from typing import TYPE_CHECKING

import numpy as np

from core.base.frozen import Array

if TYPE_CHECKING:
    from PIL.Image import Image

PATCH = 14  # pixels a side
_WIDTH, _HEADS, _LAYERS = 384, 6, 12
_TRAINED_GRID = 37  # patches a side, for which it has learnt positions
_MEAN, _DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)


class PhotoEncoder:
    """Gives a vector for each patch of a picture. Arrays hold one token in each column, which is fastest."""

    def __init__(self, files: dict[str, bytes]) -> None:
        from safetensors.numpy import load
        from threadpoolctl import ThreadpoolController

        self._threads = ThreadpoolController()
        self._weights: dict[str, Array] = load(files["model.safetensors"])

    def patches(self, image: "Image", rows: int, columns: int) -> Array:
        """Encode the whole of an RGB image, resized to this grid. The result is rows × columns × 384."""
        # More threads round differently, so that the window and a command would give different vectors.
        with self._threads.limit(limits=1):
            return self._forward(image, rows, columns)

    def _forward(self, image: "Image", rows: int, columns: int) -> Array:
        from PIL import Image

        resized = image.resize((columns * PATCH, rows * PATCH), Image.Resampling.BICUBIC)
        tokens = self._embedded((np.asarray(resized, np.float32) / 255 - _MEAN) / _DEVIATION, rows, columns)
        for number in range(_LAYERS):
            layer = f"encoder.layer.{number}"
            attended = self._attention(self._normalised(tokens, f"{layer}.norm1"), f"{layer}.attention")
            tokens += self._column(f"{layer}.layer_scale1.lambda1") * attended
            hidden = _gelu(self._linear(self._normalised(tokens, f"{layer}.norm2"), f"{layer}.mlp.fc1"))
            tokens += self._column(f"{layer}.layer_scale2.lambda1") * self._linear(hidden, f"{layer}.mlp.fc2")
        return self._normalised(tokens, "layernorm")[:, 1:].T.reshape(rows, columns, _WIDTH)

    def _embedded(self, pixels: Array, rows: int, columns: int) -> Array:
        """The class token and then the patches' tokens, each with its position added."""
        patches = pixels.reshape(rows, PATCH, columns, PATCH, 3).transpose(4, 1, 3, 0, 2)
        tokens = self._linear(patches.reshape(-1, rows * columns), "embeddings.patch_embeddings.projection")
        learnt = self._weights["embeddings.position_embeddings"][0]
        down = (_bicubic(rows) @ learnt[1:].reshape(_TRAINED_GRID, -1)).reshape(rows, _TRAINED_GRID, _WIDTH)
        tokens += (_bicubic(columns) @ down).reshape(-1, _WIDTH).T
        return np.hstack([self._column("embeddings.cls_token") + learnt[:1].T, tokens])

    def _attention(self, tokens: Array, name: str) -> Array:
        queries, keys, values = (
            self._linear(tokens, f"{name}.attention.{part}").reshape(_HEADS, _WIDTH // _HEADS, -1)
            for part in ("query", "key", "value")
        )
        scores = keys.transpose(0, 2, 1) @ queries / (_WIDTH // _HEADS) ** 0.5
        shares = np.exp(scores - scores.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True)
        return self._linear((values @ shares).reshape(_WIDTH, -1), f"{name}.output.dense")

    def _normalised(self, tokens: Array, name: str) -> Array:
        centred = tokens - tokens.mean(axis=0)
        centred /= np.sqrt((centred * centred).mean(axis=0) + 1e-6)
        return np.asarray(centred * self._column(f"{name}.weight") + self._column(f"{name}.bias"))

    def _linear(self, tokens: Array, name: str) -> Array:
        result: Array = self._weights[f"{name}.weight"].reshape(-1, len(tokens)) @ tokens
        result += self._column(f"{name}.bias")
        return result

    def _column(self, name: str) -> Array:
        return self._weights[name].reshape(-1, 1)


def _gelu(x: Array) -> Array:
    """GELU as x/2 · (1 + tanh(√(2/π) · (x + 0.044715 x³))), which is far faster than the error function."""
    y: Array = 0.0356774081 * x
    y *= x
    y += 0.7978845608
    y *= x
    np.tanh(y, out=y)
    y += 1
    y *= x
    y /= 2
    return y


def _bicubic(size: int) -> Array:
    """The matrix that resamples the learnt positions along one side to `size`, by cubic convolution."""
    centres = (np.arange(size)[:, None] + 0.5) * _TRAINED_GRID / size - 0.5
    taps = np.floor(centres) + np.arange(-1, 3)
    d, a = np.abs(taps - centres), -0.75
    weights = np.where(d <= 1, ((a + 2) * d - (a + 3)) * d * d + 1, a * (((d - 5) * d + 8) * d - 4))
    matrix = np.zeros((size, _TRAINED_GRID), np.float32)
    np.add.at(matrix, (np.arange(size)[:, None], taps.clip(0, _TRAINED_GRID - 1).astype(int)), weights)
    return matrix
