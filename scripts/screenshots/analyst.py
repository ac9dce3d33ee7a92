"""The steps of docs/analyst.md."""

from gui.widgets.more import More


def follow(user, camera):
    camera.import_data("customers.csv")
    camera.keep("summary")
    user.go("Data")
    user.click("Split")
    camera.keep("split")

    user.go("Try")
    for column, value in (("months", "5"), ("monthly_charge", "90"), ("support_calls", "3")):
        user.enter(column, value)
    user.click("Against average")
    camera.keep("reasons")

    user.go("Evaluate")
    user.click("more-recipe")
    user.click(next(each for each in user.tab.findChildren(More) if "Metric and costs" in each.text()))
    user.enter("Cost", "5")
    user.click("more-recipe")
    camera.keep("costs")
    user.click("Test")
    user.click("Open the test part")
    camera.keep("test")

    with camera.choosing("new-customers.csv"):
        camera.menu("File", "Predict a file…")
    user.enter("Top", "20", camera.dialog)
    camera.keep("predict", camera.dialog)
    user.click("Close", camera.dialog)
    camera.menu("File", "Export as", "SQL query…")
    camera.keep("export", camera.dialog)
    camera.dialog.close()
