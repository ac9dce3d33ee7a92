"""Downloads an encoder's files from the Hugging Face Hub. No other module may touch the network."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import constants, hf_hub_download
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from tqdm import tqdm

from core.base.errors import InputError
from core.base.progress import report
from core.encoders.catalogue import Encoder, File

# The client takes no arguments for these.
constants.HF_HUB_DISABLE_TELEMETRY = True
constants.HF_HUB_DISABLE_XET = True  # Xet runs on threads of its own, where it could not be cancelled
constants.DOWNLOAD_CHUNK_SIZE = 1 << 17  # the usual 10 MB would make progress jump, and cancelling slow


def download(encoder: Encoder, folder: Path) -> Iterator[tuple[File, Path]]:
    """Download each of the encoder's files into `folder`, sending no token. Yield it with its path."""
    received = 0

    class Progress(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            received += int(n or 0)
            if received > encoder.size:
                raise ValueError("more arrived than its files hold")
            report("Downloading the encoder", received / encoder.size)

    for file in encoder.files:
        report("Downloading the encoder", received / encoder.size)
        try:
            path = hf_hub_download(
                encoder.repository,
                file.path,
                revision=encoder.revision,
                local_dir=folder,
                cache_dir=folder,
                token=False,
                force_download=True,  # or, with no network, the client retries for half a minute
                tqdm_class=Progress,
            )
        except Exception as error:
            if isinstance(error, OSError) and error.errno:
                raise
            raise InputError(
                f"The “{encoder.name}” encoder could not be downloaded: {_cause(error)}. Try again, or "
                f"copy it from a folder that holds its files from {encoder.source}."
            ) from error
        yield file, Path(path)


def _cause(error: BaseException) -> str:
    while error.__cause__ and not isinstance(error, HfHubHTTPError | httpx2.TransportError):
        error = error.__cause__
    if isinstance(error, HfHubHTTPError):
        return f"the Hugging Face Hub answered with error {error.response.status_code}"
    if isinstance(error, OfflineModeIsEnabled):
        return "HF_HUB_OFFLINE is set"
    if isinstance(error, httpx2.TransportError):
        return f"there is no connection to the Hugging Face Hub, or it broke ({str(error) or 'timed out'})"
    return str(error).splitlines()[0].rstrip(".") if str(error) else type(error).__name__
