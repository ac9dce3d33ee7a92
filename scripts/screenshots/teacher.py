"""The steps of docs/teacher.md."""

from pathlib import Path

from gui.widgets.layout import Card
from scripts.screenshots.student import ask_about_a_day, paste_problem


def follow(user, camera):
    user.click("home-lesson", user.window)
    camera.keep("lessons")
    user.click("lesson-three-words", user.window)
    camera.settle()
    user.click("next")
    camera.keep("lesson")
    working = next(each for each in user.tab.findChildren(Card) if each.isAncestorOf(user.find("Notation")))
    user.tab.stage.fill(working)
    camera.keep("projector")
    user.press("Esc")
    camera.menu("File", "Close tab")

    paste_problem(user, camera)
    ask_about_a_day(user)
    camera.menu("Lessons", "Set an exercise…")
    user.choose("Question", "The posterior of yes", camera.dialog)
    user.click("Set it", camera.dialog)
    camera.keep("exercise")

    camera.menu("Lessons", "Set an assignment…")
    user.find("Title", camera.dialog).setText("Week 3")
    user.choose("Question to add", "Practice: Naive Bayes", camera.dialog)
    user.click("Add", camera.dialog)
    camera.keep("assignment", camera.dialog)
    with camera.choosing("Week 3.perceptory"):
        user.click("Save…", camera.dialog)

    Path("handed-in").mkdir()
    for number, answer in enumerate(("0.598", "6/11", "0.545"), 1):
        hand_in(user, camera, number, answer)
    with camera.choosing("Week 3.perceptory", "handed-in"):
        camera.menu("Lessons", "Mark an assignment…")
    camera.keep("marks", camera.dialog)
    camera.dialog.close()


def hand_in(user, camera, number, answer):
    """As one student, give this answer to the first question and the right one to the second, and save."""
    with camera.choosing("Week 3.perceptory"):
        camera.menu("File", "Open…")
    user.enter("Your name", f"Student {number}")
    user.enter("Your ID", f"100{number}")
    camera.settle()
    user.enter("P(yes | x)", answer)
    user.click("Next")
    camera.settle()
    for line in user.tab.page.posed.problem.answers:
        user.enter(line.name, f"{line.value[0]:.4f}")
    with camera.choosing(f"handed-in/{number}.perceptory"):
        user.click("Save to hand in")
