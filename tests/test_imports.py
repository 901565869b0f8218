"""import-linter compares siblings, so it misses a circle through a package's own __init__.py."""

from graphlib import TopologicalSorter

import grimp


def test_no_files_import_each_other_in_a_circle():
    graph = grimp.build_graph("refkeeper_nb", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) - {module} for module in graph.modules}
    assert "refkeeper_nb.commands" in TopologicalSorter(imports).static_order()  # which raises, and names the circle
