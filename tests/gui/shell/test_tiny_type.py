from bandit_gui.widgets.look import font


def test_type_that_rounds_to_nothing_is_one_pixel_high(qapp):
    assert font(0).pixelSize() == 1
