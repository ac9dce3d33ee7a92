"""The steps of docs/messages.md."""

from PySide6.QtTest import QTest

from scripts.build_examples import mail_of_today


def follow(user, camera):
    camera.import_data("messages.csv")
    camera.keep("summary")
    user.go("Try")
    user.click("clear")
    user.enter("editor", "Your account is locked. Send the fee today to claim your parcel.")
    camera.keep("try")
    user.go("Data")
    user.click("Queue")
    for _ in range(10):
        shown = user.tab.page.queue.view.text.toPlainText()
        (truth,) = {each["class"] for each in mail_of_today() if each["body"] in shown}
        QTest.keyClick(user.tab.page.queue, "1" if truth == "safe" else "2")
        camera.settle()
    camera.keep("queue")
    user.click("Suspects")
    camera.keep("suspects")
    with camera.choosing("new-messages.csv"):
        camera.menu("File", "Predict a file…")
    camera.keep("predict", camera.dialog)
    camera.dialog.close()
