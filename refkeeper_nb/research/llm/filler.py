"""Sentences in which a model only says that it was not told something, in English and Chinese.

"The abstract does not mention limitations" is one. "The study does not report its sample size" is about the work.
"""

import re

_MATERIAL = (
    r"(?:abstracts?|excerpts?|snippets?|passages?|conversation|context|texts?|titles?|materials?|lines?|citations?"
    r"|sentences?|information|input|prompt|notebook)"
)
_THE_MATERIAL = rf"(?:(?:the|this|these|its|provided|given|supplied|available|citing|researcher's|user's) )+{_MATERIAL}"
_WANTED = (
    r"(?:caveats?|limitations?|information|details?|context|abstract|summary|relevance|quotes?|quotations?|mentions?"
    r"|citing sentences?|citations?|excerpts?)"
)
_TOLD = (
    r"(?:mentioned|provided|given|stated|specified|available|discussed|described|noted|identified|found|included"
    r"|supplied|indicated|listed|cited|reported|present|apparent|evident|known|applicable|clear|explained)"
)
_TELL = (
    r"(?:mention|provide|give|state|specify|say|discuss|describe|note|identify|include|contain|indicate|list|cite"
    r"|explain|offer|elaborate|detail|address|refer|report|make clear)"
)
_NOT = r"(?: not|n't)(?: \w+ly)?"
_HERE = rf"(?: (?:here|(?:in|from|by|within) {_THE_MATERIAL}(?: \w+)?))"
_FILLER = re.compile(
    "|".join(
        (
            r"^(?:n/?a|none|null|nil|nothing|unknown|unclear|unspecified|unavailable|empty|tbd|not?)"
            rf"(?: (?:\w+ly )?{_TOLD})?{_HERE}?$",
            rf"^{_THE_MATERIAL}(?: \w+)? (?:(?:do|does|did){_NOT} {_TELL}|{_TELL}s? (?:no|nothing)\b|makes? no mention"
            rf"|lacks?\b|(?:is|are|was) (?:missing|silent|absent|unavailable|insufficient|not {_TOLD}))",
            rf"^(?:there (?:is|are|was|were) )?no (?:\w+ ){{0,3}}?{_WANTED}"
            r"(?: (?:of|about|on|regarding) [\w ]{1,60}?)?"
            rf"(?: (?:(?:is|are|was|were|can be) )?(?:\w+ly )?{_TOLD})?{_HERE}?$",
            rf"^no (?:\w+ )?evidence (?:(?:is|was) )?(?:provided|given|available|{_TOLD}{_HERE})$",
            rf"^(?:the )?{_WANTED} (?:(?:is|are|was|were) )?(?:not (?:\w+ly )?{_TOLD}|unknown|unclear|missing)$",
            rf"(?:{_NOT} {_TOLD}|\bno mention\b.{{0,60}}|\bunclear){_HERE}$",
            r"^(?:there is )?(?:insufficient|not enough|too little) (?:information|context|detail)",
            rf"^(?:it is )?(?:unclear|not clear){_HERE}",
            r"^(?:i |it is )?(?:am )?(?:cannot|can't|could not|unable to|not possible to|do not have|don't have) "
            r"(?:be )?(?:determine|tell|say|assess|summari[sz]e|infer|provide|find|enough|access)",
            rf"\bcannot be (?:determined|inferred|assessed){_HERE}",
            r"^(?:无|暂无|没有|未知|不详|不适用|未提及|未提供|未说明|信息不足|无法(?:确定|判断))(?:相关|明显|具体)?(?:信息|内容|局限性?|摘要)?$",
            r"^.{0,6}(?:摘要|对话|摘录|片段|上下文|材料|原文|文本)[中里内]?[并均也]?(?:未|没有?)(?:明确|具体)?(?:提|说明|给出|涉及|包含)",
        )
    )
)
_BUT = re.compile(r"[,;] (?:but|yet|although|though|however,?) |; |[，；]但")


def is_filler(sentence: str) -> bool:
    clauses = [clause.strip(' .。!-–—()[]"…') for clause in _BUT.split(sentence.lower().replace("’", "'"))]
    return all(not clause or _FILLER.search(re.sub(r"^(?:however|unfortunately), ", "", clause)) for clause in clauses)
