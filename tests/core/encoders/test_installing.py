import dataclasses
import errno
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import perceptory
from core.base.errors import InputError, MissingEncoder
from core.base.progress import Cancelled, watching
from core.encoders import store
from core.encoders.catalogue import ENCODERS

WEIGHTS, TOKENS = "onnx/model_quantized.onnx", "tokenizer.json"


def on_disk():
    """Every file among the encoders, hidden ones too, with its contents."""
    files = filter(Path.is_file, store.root().rglob("*"))
    return {path.relative_to(store.root()).as_posix(): path.read_bytes() for path in files}


def installed(hub):
    return {f"meaning/{path}": hub.files[path] for path in (WEIGHTS, TOKENS)}


def stick(hub, folder, place=lambda path: path):
    for path in (WEIGHTS, TOKENS):
        (folder / place(path)).parent.mkdir(parents=True, exist_ok=True)
        (folder / place(path)).write_bytes(hub.files[path])
    return folder


def refusal(*arguments):
    before = on_disk()
    with pytest.raises(InputError) as raised:
        perceptory.get_encoder("meaning", *arguments)
    assert on_disk() == before
    assert not list(store.root().glob(".*"))
    return str(raised.value)


def test_no_encoder_has_a_file_that_could_hold_code():
    suffixes = {Path(file.path).suffix for encoder in ENCODERS.values() for file in encoder.files}
    assert suffixes <= {".safetensors", ".onnx", ".json"}


def test_the_real_hub_serves_the_files_of_the_catalogue(encoders):
    assert [each["installed"] for each in perceptory.list_encoders()] == [True, True]


def test_a_download_shows_its_progress_and_happens_once(hub):
    fractions = []
    with watching(lambda _, fraction: fractions.append(fraction)):
        perceptory.get_encoder("meaning")
    assert on_disk() == installed(hub)
    *fractions, _ = fractions
    assert fractions == sorted(fractions) and (fractions[0], fractions[-1]) == (0, 1) and len(fractions) > 8
    asked = len(hub.requests)
    perceptory.get_encoder("meaning")
    assert [each["installed"] for each in perceptory.list_encoders()] == [True, False]
    assert len(hub.requests) == asked


def test_a_download_asks_for_one_revision_and_sends_nothing_of_the_user(hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_madeup")
    perceptory.get_encoder("meaning")
    encoder = ENCODERS["meaning"]
    wanted = {f"/{encoder.repository}/resolve/{encoder.revision}/{path}" for path in (WEIGHTS, TOKENS)}
    assert {path for path, _ in hub.requests} == wanted
    for _, headers in hub.requests:
        headers = {name.lower(): value for name, value in headers.items()}
        assert "hf_madeup" not in str(headers) and headers.keys().isdisjoint({"authorization", "cookie"})
        assert "agent/" not in headers["user-agent"] and "torch" not in headers["user-agent"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda body: body[:-1] + b"?", "tokenizer.json is damaged"),
        (lambda body: b"<html>Sign in to this network</html>", "tokenizer.json is damaged"),
        (lambda body: body * 3, "more arrived than its files hold"),
    ],
)
def test_a_wrong_download_installs_nothing(hub, spoil, cause):
    hub.files[TOKENS] = spoil(hub.files[TOKENS])
    assert cause in refusal()


def test_a_download_that_breaks_off_installs_nothing(hub, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda _: None)  # between the client's attempts
    hub.sends = 1000
    assert "or it broke" in refusal()


@pytest.mark.parametrize("status", [403, 404, 503])
def test_a_refusal_by_the_hub_is_reported_at_once(hub, status):
    hub.status = status
    assert f"answered with error {status}" in refusal()
    assert len(hub.requests) == 1


def test_with_no_network_the_other_way_is_named(hub):
    hub.stop()
    message = refusal()
    assert "no connection" in message and "copy it from a folder" in message


def test_a_cancelled_download_leaves_nothing(hub):
    def cancel(activity, fraction):
        if fraction > 0.7:
            raise Cancelled

    with pytest.raises(Cancelled), watching(cancel):
        perceptory.get_encoder("meaning")
    assert not list(store.root().iterdir())


def test_a_full_disk_is_named(hub, tmp_path, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with watching(lambda _, fraction: fraction and full()):
        assert "the disk is full" in refusal()
    monkeypatch.setattr(shutil, "copyfile", full)
    assert "the disk is full" in refusal(stick(hub, tmp_path / "stick"))


def test_what_a_killed_download_left_is_cleared_later(hub):
    (left := store.root() / ".meaning-abc.partial").mkdir(parents=True)
    (left / "half").write_bytes(b"...")
    os.utime(left, (0, 0))
    perceptory.get_encoder("meaning")
    assert on_disk() == installed(hub)


@pytest.mark.parametrize("place", [str, lambda path: Path(path).name, "meaning/{}".format])
def test_a_clone_a_plain_folder_or_other_encoders_are_copied_with_no_network(hub, tmp_path, place):
    perceptory.get_encoder("meaning", stick(hub, tmp_path / "stick", place))
    assert (on_disk(), hub.requests) == (installed(hub), [])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (Path.unlink, "does not hold tokenizer.json"),
        (lambda path: path.write_bytes(path.read_bytes()[:1000]), "is damaged, or is not the file"),
        (lambda path: path.write_bytes(path.read_bytes()[::-1]), "is damaged, or is not the file"),
        (lambda path: path.write_text("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"),
    ],
)
def test_a_wrong_folder_leaves_the_installed_encoder_alone(hub, tmp_path, spoil, cause):
    perceptory.get_encoder("meaning", folder := stick(hub, tmp_path / "stick"))
    spoil(folder / TOKENS)
    assert cause in refusal(folder)


@pytest.mark.parametrize("spoil", [lambda body: body[::-1], lambda body: body[:10]])
def test_a_file_damaged_later_is_never_loaded_and_is_mended_by_getting_it_again(hub, spoil):
    perceptory.get_encoder("meaning")
    encoder, path = ENCODERS["meaning"], store.root() / "meaning" / WEIGHTS
    assert store.loaded(encoder, dict)[WEIGHTS] == hub.files[WEIGHTS]
    path.write_bytes(spoil(path.read_bytes()))
    os.utime(path, (0, 0))
    with pytest.raises(MissingEncoder, match=r"is damaged.\n.*: perceptory encoders --get meaning"):
        store.loaded(encoder, dict)
    assert not perceptory.list_encoders()[0]["installed"]
    perceptory.get_encoder("meaning")
    assert store.loaded(encoder, dict)[WEIGHTS] == hub.files[WEIGHTS]


def test_missing_libraries_get_the_command_that_installs_them(hub):
    perceptory.get_encoder("photo")
    with pytest.raises(MissingEncoder) as raised:
        store.require(dataclasses.replace(ENCODERS["photo"], libraries=("a_library_that_is_absent",)))
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    project = Path(perceptory.__file__).parent
    assert str(raised.value).endswith(
        join([sys.executable, "-m", "pip", "install", "-e", f"{project}[encoders]"])
    )
