from cnscape.profiles.ids import format_percentage


def test_a_rare_change_is_not_printed_as_absent():
    assert [format_percentage(fraction) for fraction in (0, 0.002, 0.005, 0.126)] == ["0%", "<1%", "<1%", "13%"]
