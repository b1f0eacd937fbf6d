from replay.session.spool import Spool


def test_text_comes_back_the_same_before_and_after_it_reaches_the_disk():
    spool, kept = Spool(), {}
    for number in range(300):
        text = f"é{number}\udcff " * (number * 3)
        kept[text] = spool.put(text)
        assert kept[text].text == text
    assert all(body.text == text for text, body in kept.items())
