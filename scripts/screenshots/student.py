"""The steps of docs/student.md."""

import re

import perceptory
from scripts.screenshots.camera import DOCS


def paste_problem(user, camera):
    """Start a typed problem, and paste the table that the guide prints."""
    table = re.search(r"(?s)```text\n(.*?)```", (DOCS / "student.md").read_text("utf-8"))[1]
    camera.menu("File", "New", "Type in a problem")
    camera.paste(user.tab.page.items.table, table)


def ask_about_a_day(user):
    user.go("Try")
    user.choose("sky", "rain")
    user.choose("wind", "calm")


def follow(user, camera):
    paste_problem(user, camera)
    camera.keep("table")
    ask_about_a_day(user)
    camera.keep("try")
    user.enter("k", "0")
    user.click("In full…")
    user.click("Fractions", camera.dialog)
    camera.keep("fractions", camera.dialog)
    camera.dialog.close()
    user.go("Model")
    camera.click_cell(user.find("Probabilities").table, 2, 2)
    camera.keep("model")

    camera.menu("Lessons", "New practice problem", "By its number…")
    user.click("Open", camera.dialog)
    camera.settle()
    user.enter(user.tab.page.fields[-1], "1/2")
    user.enter(user.tab.page.fields[0], "1/3")
    camera.keep("practice")

    perceptory.save(perceptory.assign("Week 3", ["Naive Bayes", "ID3"]), "Week 3.perceptory")
    with camera.choosing("Week 3.perceptory"):
        camera.menu("File", "Open…")
    user.enter("Your name", "Student 1")
    user.enter("Your ID", "1001")
    camera.settle()
    camera.keep("assignment")
