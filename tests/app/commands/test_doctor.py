from foureyes.commands import checks


def test_the_doctor_removes_a_damaged_compiled_search_and_says_so(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    (damaged := tmp_path / "searches/search-0/entry.nbi").parent.mkdir(parents=True)
    damaged.touch()
    (before,), (after,) = checks._search(), checks._search()
    assert (before[0], after[0], damaged.exists()) == ("warning", "ok", False)
    assert "1 damaged file" in before[1]
