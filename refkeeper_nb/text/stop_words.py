"""The words that say nothing about a subject, folded. Each longer list extends `SMALL`."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# All that can be left out of a title without changing what it says.
SMALL = word_set("a an and are as at be by for from in into is it of on or the to via with")
# The same in other languages, as the names of journals have them.
FOREIGN = word_set("das de der des di die du et fur la le les und y zur")

# What stays in lower case in a capitalised title.
UNCAPITALISED = (SMALL - {"it"} | FOREIGN) | word_set(
    """vs versus over under through using its not but nor without within between among across about after against beyond
    towards toward than en von am im e da do dos del della d l sur pour para voor van och"""
)
# What a citekey passes over at the start of a title.
OPENING = (SMALL | FOREIGN) | word_set(
    "do does can how what why when which toward towards ein eine zum uber un une sur el los las il"
)
# What a search of running text ignores.
COMMON = SMALL | word_set(
    """about above across after again against all along already also although always am among another any around
    because been before being below between both but can cannot could did do does doing done due during each either
    else etc even ever every few further had has have having he hence her here him his how however i if indeed
    instead its itself just least less many may me might more moreover most much must my neither no nor not now off
    often once one only onto other others our out over own per quite rather s same several shall she should since so
    some still such t than that their them themselves then there thereby therefore these they this those though
    through throughout thus too toward towards under until up upon us use used uses using very was we well were what
    when where whereas whether which while who whom whose why will within without would yet you your"""
)
