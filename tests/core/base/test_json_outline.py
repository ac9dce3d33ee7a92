import json

from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.json_outline import outline


@settings(max_examples=100, derandomize=True, database=None)
@given(st.lists(st.text('\\",[{é', max_size=6), max_size=5), st.integers(1, 9))
def test_strings_are_left_out_wherever_the_text_is_cut(strings, size):
    data = json.dumps(strings, ensure_ascii=False).encode()
    pieces = (data[start : start + size] for start in range(0, len(data), size))
    assert b"".join(outline(pieces)).decode() == f"[{', '.join([''] * len(strings))}]"
