from pathlib import Path
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mmselfdoc.core.output_names import OutputNames
from mmselfdoc.core.page import PageRef


def stems(*paths):
    names = OutputNames()
    return [names.stem(PageRef(Path(path))) for path in paths]


@pytest.mark.parametrize(
    ("path", "stem"),
    [
        ("scans/page-01.v2.png", "page-01.v2"),
        ("Report.PDF", "Report_p0001"),
        ("résumé 頁 हिन्दी.jpg", "résumé_頁_हिन्दी"),
        ('a:b*c?"d\\e\n.png', "a_b_c__d_e_"),
        ("bad\udcffbyte.png", "bad_byte"),
        ("--help.png", "help"),
        ("-...png", "page"),
        ("NUL.png", "NUL_"),
    ],
)
def test_stems_are_readable_and_safe(path, stem):
    assert stems(path) == [stem]


def test_pages_of_a_file_are_numbered_and_keep_their_stem():
    names = OutputNames()
    found = [names.stem(PageRef(Path("a.pdf"), index)) for index in (11, 0, 11)]
    assert found == ["a_p0012", "a_p0001", "a_p0012"]


def test_later_pages_with_the_same_stem_are_numbered():
    assert stems("x/a.png", "x/a.jpg", "y/A.png", "a~2.png") == ["a", "a~2", "A~3", "a_2"]
    assert stems("a.pdf", "a_p0001.png") == ["a_p0001", "a_p0001~2"]
    assert stems("\u00e9.png", "e\u0301.png") == ["\u00e9", "\u00e9~2"]


def test_long_names_keep_both_ends_and_fit_the_file_system(tmp_path):
    found = stems(*(f"start{'頁' * 40}{middle}{'頁' * 40}end.png" for middle in "ab"))
    for stem in found:
        assert stem.startswith("start") and "end" in stem and len(stem.encode()) < 130
        (tmp_path / f"{stem}.json").touch(exist_ok=False)


@given(st.sets(st.tuples(st.text("aA2~_ ßs.", max_size=2), st.integers(0, 1)), min_size=30))
def test_no_two_pages_share_a_stem(pages):
    names = OutputNames()
    found = [names.stem(PageRef(Path(f"{name}.png"), index)) for name, index in sorted(pages)]
    assert len({normalize("NFD", stem).casefold() for stem in found}) == len(pages)
