"""What is drawn under each machine."""

import math

import numpy as np
import pytest
from scipy import stats

from tests.gui import parts
from tests.gui.play.test_watch import go_to
from tests.gui.sight import extent, see, stretches

ROUNDS = 60


def watch(launch, policy):
    """The picture, the columns' middles, the player's ink, and pulls and wins from the log."""
    user = launch(f"--mode watch --means 0.55 0.85 0.3 --policy {policy}", size=(1280, 900))
    go_to(user, ROUNDS)
    [(picture, middles)] = parts.belief_rows(user)
    seen = parts.followed(user)
    choices, rewards = seen.choices[:ROUNDS], seen.rewards[:ROUNDS]
    record = zip(np.bincount(choices), np.bincount(choices, rewards), strict=True)
    ink = parts.chart(user).words[-1].ink
    return seen, picture, middles, picture.strength(ink), list(record)


def test_ucbs_intervals_averages_scores_and_next_pull(launch):
    _, picture, middles, ink, record = watch(launch, "ucb")
    y, dots = picture.y_axis(), picture.has(parts.colours().text)
    scores = []
    for x, (pulls, wins) in zip(middles.values(), record, strict=True):
        average, radius = wins / pulls, math.sqrt(3 * math.log(ROUNDS + 1) / (2 * pulls))
        scores.append(average + radius)
        top, bottom = extent(ink[:, x + 8] > 0.3, 4)
        assert top == pytest.approx(y(average + radius), abs=3)
        assert bottom == pytest.approx(y(max(average - radius, -0.25)), abs=4)
        assert np.mean(extent(dots[:, x], 8)) == pytest.approx(y(average), abs=2)
        assert np.mean(extent(ink[:, x + 18] > 0.9)) == pytest.approx(y(average + radius), abs=2)
    tinted = [bool(ink[2, x + 40] > 0.05) for x in middles.values()]
    assert tinted == [score == max(scores) for score in scores]
    assert np.argmax([np.sort(ink[:, x + 8])[-12] for x in middles.values()]) == np.argmax(scores)


def test_thompsons_posteriors_and_draws(launch):
    seen, picture, middles, ink, record = watch(launch, "thompson")
    y, values = picture.y_axis(), np.linspace(0.02, 0.98, 49)
    for (machine, x), (pulls, wins) in zip(middles.items(), record, strict=True):
        draw = seen.belief.scores[machine]
        assert np.mean(extent(ink[:, x + 18] > 0.9)) == pytest.approx(y(draw), abs=2)
        assert ink[int(y(draw)) - 3 : int(y(draw)) + 4, x].min() > 0.9  # Its diamond.
        shape = ink[:, x - 60 : x] > 0.3
        rows = y(values).astype(int)
        widths = np.array([60 - shape[row].argmax() if shape[row].any() else 0 for row in rows])
        density = stats.beta(1 + wins, 1 + pulls - wins).pdf(values)
        density /= density.max()
        widest = np.median(widths[density > 0.4] / density[density > 0.4])
        # Markers and the line of the score to beat lie over a few rows.
        assert widest > 20 and np.sum(np.abs(widths - density * widest) > 3) <= 4, (machine, widths)


def test_bars_are_as_tall_as_the_chances(launch):
    seen, picture, middles, ink, _ = watch(launch, "exp3")
    y, chances = picture.y_axis(), seen.belief.bars
    assert sum(chances) == pytest.approx(1) and np.diff(np.sort(chances)).min() > 0.02
    for x, chance in zip(middles.values(), chances, strict=True):
        assert extent(ink[:, x] > 0.3, 4) == pytest.approx((y(chance), y(0)), abs=2)


@pytest.mark.parametrize("count", [3, 40])
def test_true_means_appear_under_their_own_machines(launch, count):
    means = [(7 * machine + 2) % 10 / 10 for machine in range(count)]
    user = launch("--means " + " ".join(map(str, means)), size=(1280, 900))
    gold, checked = parts.colours().gold, []
    assert not any(picture.has(gold).any() for picture, _ in parts.belief_rows(user))
    user.click("Reveal truth")
    for picture, middles in parts.belief_rows(user):
        y, dashes = picture.y_axis(), picture.strength(gold) > 0.6
        for machine, x in middles.items():
            [line, *_] = stretches(dashes[:, x - 10 : x + 10].mean(axis=1) > 0.4)
            assert np.mean(line) == pytest.approx(y(means[machine]), abs=2)
            checked.append(machine)
    assert checked == list(range(count))


def test_a_dropped_machine_goes_dark(launch):
    user = launch("--mode watch --means 1 1 0 --rounds 19 --policy successive_rejects")

    def redness():
        pictures = (see(machine).pixels.astype(int) for machine in user.machines)
        return np.array([(rgb[..., 0] - rgb[..., 1] > 70).mean() for rgb in pictures])

    go_to(user, 11)
    assert (redness() > 0.05).all()
    go_to(user, 12)
    assert (redness() > 0.05).tolist() == [True, True, False]
