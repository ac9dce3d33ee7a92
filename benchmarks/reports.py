"""How long a report and a GIF take, each as a whole process that opens a saved experiment.

    python -m benchmarks.reports [--models NAME,NAME] [--sets NAME,NAME]
    python -m benchmarks.reports --growth

`--growth` times k nearest neighbours on ever more rows: its Summary and its report, beside the job itself,
which is to train the model and score its validation part.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import core
from core.files.report import report
from core.models import MODELS
from core.training.experiment import BUILT_IN
from core.views.summary.sentences import summarise

GIF = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QApplication
from core.files.storage import open_saved
from gui.base import theme
from gui.shell.files.animation import write_gif

application, saved = QApplication([]), Path(sys.argv[1])
write_gif([], True, theme.LIGHT, theme.font(14), open_saved(saved), False, saved.with_suffix(".gif"))
"""


def run(*arguments):
    """Run Python to its end, and return the wall-clock and processor times as text."""
    start, before = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    # A GIF is made in the window, which uses one BLAS thread.
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, *map(str, arguments)], env=environment, check=True, capture_output=True)
    processor = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return f"{time.perf_counter() - start:.1f} s ({processor:.1f} s on the processor)"


def whole_processes(sets, models, folder):
    saved = folder / "model.perceptory"
    for name in sets:
        for model in models:
            try:
                run("main.py", "train", name, "--out", saved, *["--model", model] * (model != "default"))
            except subprocess.CalledProcessError as refusal:
                print(f"{name}, {model}: {refusal.stderr.decode().strip()}", flush=True)
                continue
            page = run("main.py", "report", saved, "--out", folder / "report.html")
            print(f"{name}, {model}: report {page}; GIF {run('-c', GIF, saved)}", flush=True)
            saved.unlink()


def processor_time(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return f"{time.process_time() - start:.2f} s"


def growth():
    def trained(dataset):
        return core.train(dataset, model="knn")

    report(core.train("iris", model="knn"))  # so that no figure includes the imports
    for columns in (4, 20):
        for rows in (1000, 10_000, 50_000):
            random, labels = np.random.default_rng(0), np.arange(rows) % 2
            dataset = core.from_items(random.normal(size=(rows, columns)) + labels[:, None] / 2, labels)
            job = processor_time(lambda data: core.evaluate(trained(data)), dataset)
            summary = processor_time(lambda it: list(summarise(it.setup(), it.classifier)), trained(dataset))
            page = processor_time(report, trained(dataset))
            print(f"{rows:,} × {columns}: job {job}; Summary {summary}; report {page}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--models", default="default", help="“all”, or names with commas between")
    parser.add_argument("--sets", default=",".join(BUILT_IN), help="names with commas between")
    parser.add_argument("--growth", action="store_true")
    arguments = parser.parse_args()
    if arguments.growth:
        return growth()
    models = list(MODELS) if arguments.models == "all" else arguments.models.split(",")
    with tempfile.TemporaryDirectory() as folder:
        return whole_processes(arguments.sets.split(","), models, Path(folder))


if __name__ == "__main__":
    main()
