"""Keeps IPython's own syntax from changing what a `%refs` line means."""

import ast
import re

_QUESTION = re.compile(r"\s*(\w+\s*=\s*)?%refs\s+\S.*\?\s*$")
_IS_REFS_CALL = re.compile(r"get_ipython\(\)\.run_(line|cell)_magic\('refs',")
_SHOW = "get_ipython().find_line_magic('refs').__self__.show"


def keep_question_marks(lines: list[str]) -> list[str]:
    """IPython takes a line that ends in "?" as a call for help on its last word. A comment after it prevents that."""
    if lines and lines[0].startswith("%%") and not lines[0].startswith(("%%time", "%%capture")):
        return lines
    return [line.rstrip() + " #\n" if _QUESTION.match(line) else line for line in lines]


class ShowEveryResult(ast.NodeTransformer):
    """IPython shows only a cell's last value, but a verdict must be seen, once, wherever its `%refs` line stands."""

    def visit_Module(self, module: ast.Module) -> ast.Module:
        for node in ast.walk(module):
            if isinstance(node, ast.Expr) and _is_refs_call(node.value):
                arguments = [node.value, ast.Constant(node is module.body[-1])]
                node.value = ast.Call(ast.parse(_SHOW, mode="eval").body, arguments, [])
        return module


def _is_refs_call(node: ast.expr) -> bool:
    is_magic = isinstance(node, ast.Call) and getattr(node.func, "attr", "").endswith("_magic")
    return is_magic and bool(_IS_REFS_CALL.match(ast.unparse(node)))
