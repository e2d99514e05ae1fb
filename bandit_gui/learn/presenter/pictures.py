"""The presenter's two pictures, which are taken when the slide has time to spare."""

import time

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QWidget

from bandit_engine.lessons.beats import Beat
from bandit_gui.learn.slides.frames import stage_part
from bandit_gui.learn.slides.offstage import OffstageSlide, is_at_rest
from bandit_gui.learn.slides.presentation import Presentation
from bandit_gui.services.background import Background

_LULL_MS = 120
_LEAST_GAP_MS = 250
_SHARE_OF_PLAYBACK = 0.025  # Of the time, at most, goes on pictures of a slide that moves.


class SlidePictures(QObject):
    """Keeps `now`, which the class sees, and `coming`, which the next press brings.

    A press costs nothing here. The coming slide is opened offstage, once the real one is at rest.
    """

    now_changed = Signal()
    coming_changed = Signal()

    def __init__(self, view: QWidget, presentation: Presentation, background: Background) -> None:
        super().__init__(view)
        self.now, self.coming = QPixmap(), QPixmap()
        self._presentation, self._live = presentation, presentation.slide
        self._window = presentation.window()
        self._offstage = OffstageSlide(background, view)
        self._now_is_old = self._coming_is_old = True
        self._lull = QTimer(self, singleShot=True, interval=_LULL_MS)
        self._lull.timeout.connect(self._use_lull)
        self._meanwhile = QTimer(self, singleShot=True, interval=_LEAST_GAP_MS)
        self._meanwhile.timeout.connect(self._take_now)
        self._window.installEventFilter(self)
        self._offstage.installEventFilter(self)
        presentation.changed.connect(self._start_again)
        self._lull.start()

    @property
    def busy(self) -> bool:
        return self._lull.isActive()

    def stop(self) -> None:
        self._presentation.changed.disconnect(self._start_again)
        self._window.removeEventFilter(self)
        self._offstage.removeEventFilter(self)
        self._offstage.leave()
        self._lull.stop()
        self._meanwhile.stop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        if watched is self._window:
            self._now_is_old = True
            self._lull.start(_LULL_MS)
            if not self._meanwhile.isActive():
                self._meanwhile.start()
        else:
            self._coming_is_old = True
            if not self._lull.isActive():
                self._lull.start(_LEAST_GAP_MS)
        return False

    def _start_again(self) -> None:
        self._offstage.leave()  # Its experiment gives up the workers.
        self.coming, self._coming_is_old = QPixmap(), True
        self._lull.start(_LULL_MS)

    def _use_lull(self) -> None:
        """Do one piece of work, so that a press waits for no more than that."""
        live, offstage = self._live, self._offstage
        if not is_at_rest(live):
            self._lull.start(_LULL_MS)
            return
        if self._now_is_old:
            self._take_now()
        elif not live.stage or self._presentation.at_end or not (place := live.coming):
            return
        elif not offstage.stage or offstage.size() != live.size():
            self._open_offstage(*place)
        elif self._coming_is_old:
            self.coming, self._coming_is_old = offstage.picture(), False
            self.coming_changed.emit()
        else:
            return
        self._lull.start(1)

    def _take_now(self) -> None:
        began = time.perf_counter()
        # Behind a blank screen, the lecturer sees what will come back.
        self.now = (self._live if self._presentation.blank else self._window).grab()
        self._now_is_old = False
        self.now_changed.emit()
        spent = 1000 * (time.perf_counter() - began)
        self._meanwhile.stop()
        self._meanwhile.setInterval(max(_LEAST_GAP_MS, round(spent / _SHARE_OF_PLAYBACK)))

    def _open_offstage(self, index: int, beat: int) -> None:
        live, offstage = self._live, self._offstage
        offstage.forget()
        offstage.resize(live.size())
        offstage.show()
        offstage.open(live.lesson, index, beat)
        self._coming_is_old = True
        assert offstage.stage is not None
        # What the lecturer has played by hand stays, unless a beat says otherwise.
        shown = stage_part(live.beat())
        if index == live.index:
            before, after = (stage_part(live.frames[n].beat) for n in (live.beat_index, beat))
            wanted = shown if before == after else shown.then(after)
            if wanted != stage_part(offstage.beat()):
                offstage.stage.show_beat(wanted, playing=False)
        elif shown.pulls and offstage.step.scene is live.step.scene and not offstage.beat().pulls:
            offstage.stage.show_beat(Beat(pulls=shown.pulls), playing=False)
