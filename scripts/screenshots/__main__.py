"""Remakes `docs/images/`, for every guide or for those that are named. It needs no display."""

import argparse
import contextlib
import shutil
import tempfile
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from scripts.screenshots.camera import DOCS, Camera

GUIDES = ("tour", "teacher", "student", "analyst", "messages", "photographs")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("guides", nargs="*", metavar="GUIDE", help=", ".join(GUIDES))
    guides = parser.parse_args().guides or GUIDES
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    screen = Path(__file__).with_name("screen.json")
    QApplication(["screenshots", "-platform", f"offscreen:configfile={screen}"]).setFont(QFont("Inter"))
    for guide in guides:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            shutil.copytree(DOCS / "examples", folder, dirs_exist_ok=True)
            camera = Camera(guide)
            import_module(f"scripts.screenshots.{guide}").follow(camera.user, camera)
            camera.user.leave()


if __name__ == "__main__":
    main()
