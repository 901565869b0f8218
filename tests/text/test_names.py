import pytest

from refkeeper_nb.records import Name
from refkeeper_nb.text.names import parse_name


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Daly, Christopher", Name(family="Daly", given="Christopher")),
        ("Christopher  Daly", Name(family="Daly", given="Christopher")),
        ("Daly CJ", Name(family="Daly", given="CJ")),
        ("Laurens van der Maaten", Name(family="van der Maaten", given="Laurens")),
        ("Jan Van der Spiegel", Name(family="Van der Spiegel", given="Jan")),
        ("Di Wang", Name(family="Wang", given="Di")),
        ("Quoc Le", Name(family="Le", given="Quoc")),
        ("King, Jr., Martin", Name(family="King", given="Martin", suffix="Jr.")),
        ("Martin Luther King Jr.", Name(family="King", given="Martin Luther", suffix="Jr.")),
        ("LIGO Scientific Collaboration", Name(literal="LIGO Scientific Collaboration")),
        ("国家统计局", Name(literal="国家统计局")),
        ("周志华", Name(family="周志华")),
        ("", Name()),
    ],
)
def test_parse_name(text, name):
    assert parse_name(text) == name
