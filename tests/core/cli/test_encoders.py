import shutil

from core.encoders import store


def test_an_encoder_is_listed_got_copied_and_removed(shell, hub):
    def here(line):
        return {each["name"]: each["installed"] for each in shell.json(line)}

    assert here("encoders") == {"meaning": False, "photo": False}
    listed = shell.text("encoders")
    assert "Apache-2.0" in listed and "perceptory encoders --get photo" in listed
    assert not hub.requests
    assert here("encoders --get photo") == {"meaning": False, "photo": True}
    assert "Downloading 1 MB from https://huggingface.co/" in shell.err
    shutil.copytree(store.root() / "photo", "stick")
    assert here("encoders --remove photo") == {"meaning": False, "photo": False}
    hub.stop()
    assert "no connection" in shell.refusal("encoders --get photo")
    assert here("encoders --get photo --from stick") == {"meaning": False, "photo": True}


def test_misuse_is_named(shell, hub):
    assert "The encoders are “meaning”, “photo”" in shell.refusal("encoders --get words")
    assert "--from needs --get" in shell.refusal("encoders --from .")
    assert "seeds.csv is not a folder" in shell.refusal("encoders --get photo --from seeds.csv")
    assert not hub.requests
