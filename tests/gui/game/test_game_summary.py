def test_a_changing_worlds_summary_names_no_single_best_machine(launch):
    user = launch("--means 1 0 --change 3 0 1 --rounds 4")
    user.press(*"1111", "T")
    summary = "In 4 rounds each round's best machine pays 4.0 on average. You won 2: "
    assert summary in user.all_words()
