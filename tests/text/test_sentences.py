import pytest

from refkeeper_nb.text.ranking import rank
from refkeeper_nb.text.sentences import sentences_of


@pytest.mark.parametrize(
    "sentences",
    [
        ["See Fig. 2 and ref. 4 of Roe et al. (2020). ", "25% agree."],
        ["Depth helps. [1, 2] ", "Flows diverge.[3] ", "So it goes. (Roe, 2020)"],
        ["Depth helps. ", "[3] shows why, e.g. In E. coli. ", "mRNA decays."],
        ["第一句。", "第二句！"],
    ],
)
def test_where_sentences_end(sentences):
    assert sentences_of("".join(sentences)) == sentences


def test_a_gene_sequence_is_ranked_like_any_word():
    tail = "a" * 5000
    assert [position for position, _ in rank(tail, ["No match", f"The tail {tail}"])] == [1]
