import pytest

from refkeeper_nb.conversation import read_file
from refkeeper_nb.conversation.encoding import decode
from refkeeper_nb.errors import InputError

WESTERN = "@article{a, author={Lefèvre, F. and Muñoz, I. and Sørensen, Å.}, title={Don’t stop}, pages={1–5}}\r\n"
CHINESE = "[1] 周志华. 机器学习[M]. 北京: 清华大学出版社, 2016.\n"


@pytest.mark.parametrize(
    ("text", "encoding", "mark"),
    [
        (WESTERN, "utf-8", ""),
        (WESTERN, "utf-8", "\ufeff"),
        (WESTERN, "cp1252", ""),
        (WESTERN, "utf-16-le", "\ufeff"),
        (CHINESE, "utf-16-be", "\ufeff"),
        (CHINESE, "gbk", ""),
        ("@article{a, author={周志华}, title={Deep learning}}", "gbk", ""),
        ("# coding: latin-1\né ╔══╗", "utf-8", ""),
    ],
)
def test_text_is_read_and_written_back_as_it_was_saved(text, encoding, mark):
    raw = (mark + text).encode(encoding)
    decoded = decode(raw, "a.bib")
    assert decoded.text == text
    assert decoded.encode(decoded.text) == raw


def test_a_guessed_encoding_is_named(tmp_path):
    (tmp_path / "a.bib").write_bytes(WESTERN.encode("cp1252"))
    assert "read as cp1252" in read_file(tmp_path / "a.bib").notes[-1]


def test_what_is_no_text_is_refused():
    with pytest.raises(InputError, match=r"a\.bib is not text"):
        decode(bytes(range(256)) * 4, "a.bib")
