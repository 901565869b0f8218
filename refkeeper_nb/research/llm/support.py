"""Asking the user's model whether a work's passages support a sentence or contradict it."""

import json
import re
from collections.abc import Sequence

from refkeeper_nb.claims.findings import CheckedClaim
from refkeeper_nb.claims.passages import WorkText
from refkeeper_nb.claims.statements import Statement, is_quotation
from refkeeper_nb.research import Report
from refkeeper_nb.research.llm.asking import ONLY_MATERIAL, Asker, concurrently

WORKERS = 4

_INSTRUCTIONS = f"""\
A sentence cites a work for a claim. Judge the claim by the work's passages alone. Reply in two lines:
Finding: supported, contradicted or unclear
Quotation: the words of one passage that show it, copied exactly
Say contradicted only if a passage says otherwise. If the passages are silent on the claim, say unclear. \
{ONLY_MATERIAL}"""
_FINDING = re.compile(r"(?im)^\W*(?:finding\W+)?(supported|contradicted|unclear)\b(?!,? (?:or|contradicted))")
_QUOTATION = re.compile(r"(?im)\bquotation\W*?:[\s*]*(.+)")


def judge_support(asker: Asker, claims: Sequence[tuple[CheckedClaim, Statement, WorkText]], report: Report) -> int:
    """Change the findings that the model can back with the work's own words. Gives how many it could not."""
    asked = [each for each in claims if each[0].passage and each[0].seen != "title"]

    def ask(item: tuple[CheckedClaim, Statement, WorkText]) -> str:
        claim, statement, _ = item
        passages = [claim.passage, *claim.other_passages]
        material = {"sentence": claim.sentence, "claim": statement.clause, "work": claim.title, "passages": passages}
        return asker.ask(_INSTRUCTIONS, json.dumps(material, ensure_ascii=False, indent=1), str)

    unbacked = 0
    for at, answer in concurrently(ask, asked, WORKERS, lambda *step: report("Asking the model", *step)):
        claim, _, work = asked[at]
        finding, quoted = _FINDING.search(answer), _QUOTATION.search(answer)
        if finding and finding[1].lower() == "unclear":
            continue
        if finding and quoted and is_quotation(quoted[1]) and (passage := work.quoting(quoted[1])):
            claim.finding = "supported" if finding[1].lower() == "supported" else "contradicted"
            claim.reason = f"In the judgement of {asker.model.name}."
            others = [each for each in (claim.passage, *claim.other_passages) if each != passage]
            claim.passage, claim.other_passages = passage, others
        else:
            unbacked += 1
    return unbacked
