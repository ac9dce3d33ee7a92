"""The steps of docs/tour.md."""

from PIL import Image

from gui.base import theme
from scripts.screenshots.camera import DOCS


def follow(user, camera):
    camera.keep("home")
    user.click("home-points", user.window)
    for _ in range(3):
        user.click("mistake")
    camera.keep("step")
    animate(user, camera)

    user.click("end")
    camera.stroke("curves", (0.6, 0.4), (0.4, 0.4), (0.275, 0.4))
    camera.keep("rewind")
    user.click("end")
    camera.stroke("plane", (0.4, 0.35))
    camera.keep("point")

    user.choose("dataset", "Moons")
    user.click("end")
    user.go("Evaluate")
    camera.keep("evaluate")
    user.go("Boundary")
    theme.apply(dark=True)
    user.choose("model", "k nearest neighbours")
    user.click("end")
    camera.keep("moons")
    theme.apply(dark=False)

    user.press("Ctrl+0")
    user.click("home-digit", user.window)
    camera.stroke("canvas", (0.3, 0.26), (0.48, 0.24), (0.68, 0.23), (0.62, 0.38), (0.53, 0.56), (0.46, 0.78))
    camera.keep("digit")
    user.press("Ctrl+0")
    user.click("home-email", user.window)
    camera.keep("email")


def animate(user, camera):
    """Record the perceptron, mistake by mistake, for the README."""
    user.click("start")
    frames = []
    while not user.controller.player.at_end and len(frames) < 10:
        user.click("mistake")
        frames.append(camera.picture().resize((1024, 576), Image.Resampling.LANCZOS))
    path = DOCS / "images" / "tour-training.gif"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=1100, loop=0)
