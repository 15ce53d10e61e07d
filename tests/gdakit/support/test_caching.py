from gdakit.support.caching import cached_if_short


def test_a_short_text_is_worked_on_once_and_a_long_one_is_not_kept():
    seen = []
    length = cached_if_short(lambda text: seen.append(text) or len(text))
    long = "x" * 1_000_000
    assert [length(text) for text in ("ab", long, "ab", long)] == [2, len(long)] * 2
    assert seen == ["ab", long, long]
