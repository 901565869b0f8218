"""Keeps IPython's own syntax from changing what a `%refs` line means."""

import ast
import linecache
import re
import traceback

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

    _has_run = False

    def has_missed_the_caller(self, namespace: object) -> bool:
        """The cell that loads the extension was parsed too early. Is the running `%refs` line in it, and unassigned?"""
        if self._has_run:
            return False
        lines = (
            linecache.getline(frame.f_code.co_filename, number)
            for frame, number in traceback.walk_stack(None)
            if frame.f_globals is namespace
        )
        return bool(_IS_REFS_CALL.match(next(lines, "").lstrip()))

    def visit_Module(self, module: ast.Module) -> ast.Module:
        self._has_run = True
        for node in ast.walk(module):
            if isinstance(node, ast.Expr) and _is_refs_call(node.value):
                arguments = [node.value, ast.Constant(node is module.body[-1])]
                node.value = ast.Call(ast.parse(_SHOW, mode="eval").body, arguments, [])
        return module


def _is_refs_call(node: ast.expr) -> bool:
    is_magic = isinstance(node, ast.Call) and getattr(node.func, "attr", "").endswith("_magic")
    return is_magic and bool(_IS_REFS_CALL.match(ast.unparse(node)))
