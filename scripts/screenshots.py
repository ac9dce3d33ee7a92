"""Takes the manual's pictures from the real window. Needs a display of at least 1440×900."""

from pathlib import Path

from PIL import Image, ImageQt
from PySide6.QtCore import QPoint
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from benchmarks.desk import seated
from core.files.lessons import lessons
from gui.base import theme

FOLDER = Path(__file__).parent.parent / "docs" / "images"


def picture(user):
    user.settle()
    if focused := QApplication.focusWidget():
        focused.clearFocus()
    user.qtbot.wait(100)
    return ImageQt.fromqpixmap(user.window.grab()).convert("RGB")


def keep(user, name):
    picture(user).save(FOLDER / f"{name}.png", optimize=True)


def animate(user):
    """A perceptron, mistake by mistake."""
    user.click("start")
    frames = []
    while not user.controller.player.at_end and len(frames) < 12:
        user.click("mistake")
        frames.append(picture(user).resize((1080, 675), Image.Resampling.LANCZOS))
    frames[0].save(FOLDER / "training.gif", save_all=True, append_images=frames[1:], duration=1100, loop=0)


def main():
    FOLDER.mkdir(exist_ok=True)
    QApplication([]).setFont(QFont("Inter"))
    user = seated(keep_tabs=True)
    keep(user, "home")
    user.click("home-points", user.window)
    animate(user)

    user.window.experiments.setCurrentIndex(2)
    user.settle()
    canvas = user.find("canvas")
    seven = [(0.3, 0.26), (0.48, 0.24), (0.68, 0.23), (0.62, 0.38), (0.53, 0.56), (0.46, 0.78)]
    user.drag(canvas, [QPoint(round(x * canvas.width()), round(y * canvas.height())) for x, y in seven])
    keep(user, "digits")
    user.go("Evaluate")
    keep(user, "evaluate")
    user.window.experiments.setCurrentIndex(3)
    keep(user, "email")

    user.window.menus.course.open(next(each for each in lessons() if each.name == "backpropagation"))
    user.qtbot.waitUntil(lambda: len(user.window.tabs) == 4)
    user.click("next")
    keep(user, "lesson")

    theme.apply(dark=True)
    user.window.experiments.setCurrentIndex(1)
    user.choose("dataset", "Moons")
    user.choose("model", "Support vector machine")
    user.choose("kernel", "RBF")
    user.click("end")
    plane = user.find("plane")
    user.drag(plane, [QPoint(plane.width() * 2 // 5, plane.height() // 3)])
    keep(user, "boundary")
    user.leave()


if __name__ == "__main__":
    main()
