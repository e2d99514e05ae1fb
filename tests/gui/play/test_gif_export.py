import numpy as np
import pytest
from PIL import Image, ImageSequence
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QFileDialog, QGraphicsItem, QGraphicsView

from bandit_gui.play.gif_export import Clip
from bandit_gui.play.gif_page import GifPage
from bandit_gui.plots.gif import GifWriter
from bandit_gui.widgets.stepwise import StepwiseDialog


def frames_of(path):
    with Image.open(path) as gif:
        return [
            (np.asarray(frame.convert("RGB"), int), frame.info["duration"])
            for frame in ImageSequence.Iterator(gif)
        ]


def begin(user, first, last, speed):
    user.command("Export as an animated GIF…")
    for field, value in (("From round", first), ("To round", last), ("Rounds a second", speed)):
        user.type(field, str(value))
    user.dialog.accept()


def exported(user, path, *clip):
    begin(user, *clip)
    user.wait_until(lambda: isinstance(user.dialog, QFileDialog))
    user.pick_file(path)
    return frames_of(path)


def test_each_frame_shows_its_round_and_the_game_is_left_as_it_was(launch, tmp_path):
    user = launch("--mode watch")
    user.press("Right", "Right")
    snapshot, game = user.play.controller.snapshot, user.game
    frames = exported(user, tmp_path / "a.gif", 10, 13, "2,5")
    assert [duration for _, duration in frames] == [400, 400, 400, 2000]
    assert user.play.controller.snapshot is snapshot and (game.round, game.played) == (2, 2)
    assert [player.length for player in game.players] == [3, 3]

    user.press(*["Right"] * 12)
    [(start, _), *_] = exported(user, tmp_path / "b.gif", 12, 14, 1)
    wrong = [(np.abs(frame - start).max(axis=2) > 60).sum() for frame, _ in frames]
    assert start.shape == (720, 1280, 3) and wrong[2] < 100 and sorted(wrong)[1] > 1000
    red_cabinets = (start[..., 0] > 110) & (start[..., 1] < 60)
    assert red_cabinets[:360].sum() > 5000 and game.round == 14


def test_stop_ends_it_with_no_file(launch):
    user = launch("--mode watch")
    begin(user, 0, 300, 1)
    dialog = user.dialog
    assert isinstance(dialog, StepwiseDialog)
    user.wait_until(lambda: dialog.progress.value() > 0)
    user.click("Stop")
    assert user.dialog is None and user.game.played == 0


@pytest.mark.parametrize(
    ("clip", "cause"),
    [((5, 5, 2), "after the first"), ((0, 900, 2), "901 frames"), ((0, 1001, 2), "0 to 1,000")],
)
def test_a_bad_stretch_is_refused(launch, clip, cause):
    user = launch("--mode watch --rounds 1000")
    begin(user, *clip)
    assert cause in user.all_words(user.dialog)


def test_a_fast_film_skips_rounds_and_keeps_time():
    clip = Clip(0, 100, 30)
    assert clip.rounds[:3] == [0, 3, 6] and clip.rounds[-2:] == [99, 100]
    assert sum(clip.hundredths[:-1]) == 333


def test_the_encoder_keeps_what_did_not_change(application, tmp_path):
    images = [QImage(7, 3, QImage.Format.Format_RGB32) for _ in range(3)]
    for place, image in enumerate(images):
        image.fill(QColor("blue"))
        image.setPixelColor(place, 1, QColor("black"))
    writer = GifWriter(images)
    for image in images:
        writer.add(image, 5)
    (tmp_path / "dot.gif").write_bytes(writer.content())
    for place, (frame, duration) in enumerate(frames_of(tmp_path / "dot.gif")):
        wanted = np.tile([0, 0, 255], (3, 7, 1))
        wanted[1, place] = 0
        assert (frame == wanted).all() and duration == 50


def test_no_part_of_a_frame_is_enlarged_from_cached_pixels(launch, qtbot):
    user = launch("--mode watch")
    user.press("Right", "Right")
    qtbot.addWidget(page := GifPage(user.play.controller, user.play.controller.snapshot, []))
    frame = page.frame()
    for view in page.findChildren(QGraphicsView):
        for item in view.scene().items():
            item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    assert frame == page.frame()
