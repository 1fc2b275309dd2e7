def test_a_still_water_record_named_only_in_saved_choices_is_not_overwritten(command, tmp_path):
    table = "Time (s),Heave (cm)\n0,1\n1,1\n2,1\n"
    for name in ("run.csv", "still.csv"):
        (tmp_path / name).write_text(table)
    (tmp_path / "import.toml").write_text('format_version = 1\nzero_file = "still.csv"\n')
    done = command("convert", tmp_path / "run.csv", "--out", tmp_path / "still.csv")
    assert (done.returncode, "is read with the record" in done.stderr) == (1, True)
    assert (tmp_path / "still.csv").read_text() == table
