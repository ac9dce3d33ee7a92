"""The forward pass of the text encoder, all-MiniLM-L6-v2: a vector for each token, in its context.

A text's vector is the mean of its tokens' vectors at unit length, as in Reimers and Gurevych (2019),
“Sentence-BERT”. So it is a sum over the tokens, and any linear score of it is one too.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from core.base.frozen import Array

WINDOW = 254
"""The tokens that the network reads at once, between its marks for the start and the end."""
MOST_TOKENS = 4 * WINDOW
_START, _END = 101, 102


class SentenceEncoder:
    """Runs the network on one text at a time. It is quantised, so a batch would change each text's vector."""

    def __init__(self, files: dict[str, bytes]) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            files["onnx/model_quantized.onnx"], options, providers=["CPUExecutionProvider"]
        )
        self._tokeniser = Tokenizer.from_str(files["tokenizer.json"].decode()).compile()
        self._token_ids = lru_cache(maxsize=50_000)(self._tokenise)
        # Typing leaves the windows before the caret as they were, and explaining follows predicting.
        self._token_vectors = lru_cache(maxsize=128)(self._run)

    def _tokenise(self, piece: str) -> list[int]:
        encodable = piece.encode(errors="replace").decode()
        return self._tokeniser.encode(encodable, add_special_tokens=False, padding=None, truncation=None).ids

    def _run(self, window: tuple[int, ...]) -> Array:
        ids = np.array([[_START, *window, _END]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.asarray(self._session.run(None, inputs)[0][0])

    def read(self, pieces: Iterable[str]) -> tuple[Array, Array, Array]:
        """Encode a text that is cut into pieces, such as words, as far as its first `MOST_TOKENS` tokens.

        Returns:
            The text's vector; each token's share of it, of shape (tokens, width); and the index of each
            token's piece. The shares leave out the marks for the start and the end. An empty text gives 0.
        """
        ids, owners = list[int](), list[int]()
        for place, piece in enumerate(pieces):
            own = self._token_ids(piece)[: MOST_TOKENS - len(ids)]
            ids += own
            owners += [place] * len(own)
            if len(ids) == MOST_TOKENS:
                break
        windows = [
            self._token_vectors(tuple(ids[at : at + WINDOW])) for at in range(0, len(ids) or 1, WINDOW)
        ]
        total = np.vstack(windows).sum(axis=0, dtype=float)
        scale = bool(ids) / np.linalg.norm(total)
        shares = np.vstack([window[1:-1] for window in windows]) * scale
        return total * scale, shares, np.array(owners, np.intp)
