"""The page of lessons, and the reader's progress on it."""

from PySide6.QtWidgets import QAbstractButton

from core.files.lessons import lessons


def show_page(user):
    user.window.menus.lessons.actions()[0].trigger()
    user.settle()
    return user.window.experiments.currentWidget()


def click_to_open(user, name, within, title):
    user.click(name, within)
    user.qtbot.waitUntil(lambda: bool(user.tab and user.tab.document.title == title))
    user.settle()


def statuses(page):
    tiles = (each for each in page.findChildren(QAbstractButton) if each.objectName().startswith("lesson-"))
    return {tile.lesson.name: tile.status for tile in tiles if tile.status}


def test_progress_is_kept_between_launches_and_leads_to_the_first_unread_stop(user, qtbot):
    page = show_page(user)
    assert f"0 of {len(lessons())} read" in user.reads(page) and not statuses(page)
    click_to_open(user, "lesson-counting", page, "Learning by counting")
    user.click("next")
    user.click("lesson-counting", show_page(user))
    assert len(user.window.tabs) == 1 and user.controller.stops.place == 1
    user.leave()
    user.__init__(qtbot)
    page = show_page(user)
    assert statuses(page) == {"counting": "2 of 3"}
    click_to_open(user, "Continue: Learning by counting", page, "Learning by counting")
    assert user.controller.stops.place == 2
    click_to_open(user, "next", None, "Maximum likelihood")
    assert statuses(show_page(user)) == {"counting": "✓ Read", "maximum-likelihood": "1 of 3"}
    assert f"1 of {len(lessons())} read" in user.reads(page)
    user.click("Forget my progress…", page)
    user.click("Forget", page)
    assert not statuses(page)
    user.press("Ctrl+W")
    assert user.window.experiments.indexOf(page) < 0 and len(user.window.tabs) == 1


def test_trying_a_setting_does_not_leave_a_tab_behind_at_the_next_lesson(user):
    click_to_open(user, "lesson-counting", show_page(user), "Learning by counting")
    user.click("next")
    user.enter("k", "1")
    user.click("next")
    click_to_open(user, "next", None, "Maximum likelihood")
    assert len(user.window.tabs) == 1
