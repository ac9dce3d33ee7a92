"""The steps of docs/photographs.md. Like the guide, they download the encoder."""

from pathlib import Path

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication


def follow(user, camera):
    user.click("home-photos", user.window)
    camera.keep("start")
    wall = user.tab.page.items.wall

    def line_of(name):
        return next(place for place, line in enumerate(wall.lines) if line.owner == name)

    for old, new in (("Class 1", "apple"), ("Class 2", "pear")):
        camera.click_cell(wall, line_of(old), 0)
        for letter in new:
            QTest.keyClick(QApplication.focusWidget(), letter)
        user.press("Return")
        name = wall.visualRect(wall.model().index(line_of(new), 0)).center()
        user.drop(wall.viewport(), sorted(Path("fruit", new).absolute().iterdir()), name)
        camera.settle()
    camera.keep("classes")

    user.click("Use the encoder")
    camera.keep("encoder", camera.dialog)
    user.click("Download", camera.dialog)
    user.qtbot.waitUntil(lambda: "photo" in user.controller.recipe.features, timeout=600_000)
    camera.settle()

    user.click("Try it")
    user.drop(user.find("photo"), [Path("new-fruit", "1.jpg").absolute()])
    camera.keep("try")
    user.go("Summary")
    camera.keep("summary")
    with camera.choosing("new-fruit"):
        camera.menu("File", "Predict a folder…")
    camera.keep("predict", camera.dialog)
    camera.dialog.close()
