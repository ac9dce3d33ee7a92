"""Files of format 1 whose training would now go otherwise. They and their verdicts come from that release."""

import json
from pathlib import Path

import numpy as np
import pytest

from core.files.storage import open_saved, save
from core.training.timeline import fit

FOLDER = Path(__file__).parent / "formats" / "1-rules"
VERDICTS = json.loads((FOLDER / "verdicts.json").read_text())


@pytest.mark.parametrize("name", VERDICTS)
def test_it_predicts_and_replays_as_it_did_also_once_saved_again(name, tmp_path):
    first = open_saved(FOLDER / f"{name}.perceptory")
    save(first, tmp_path / "again.perceptory")
    for saved in (first, open_saved(tmp_path / "again.perceptory")):
        setup, items = saved.setup(), saved.dataset.items.take(np.arange(5))
        replayed = setup.classifier(fit(setup))
        assert replayed.model.step == saved.classifier.model.step
        for classifier in (saved.classifier, replayed):
            verdicts = classifier.predict(items)
            assert verdicts.labels.tolist() == VERDICTS[name]["labels"]
            np.testing.assert_allclose(verdicts.scores, VERDICTS[name]["scores"], rtol=1e-9, atol=1e-12)
