"""A lemma module's claims come from its own helpers, as they are on disk now."""

import os
import py_compile
import sys

import pytest

from proofcheck import check

MODULE = """from proofcheck import Claim, reals
{imports}
claim = Claim({id!r}, show=reals("x")**2 >= BOUND)
"""


def project(folder, helper, bound, imports=None):
    (folder / helper).parent.mkdir(parents=True, exist_ok=True)
    (folder / helper).write_text(f"BOUND = {bound}\n")
    name = helper.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
    (folder / "lemma.py").write_text(MODULE.format(imports=imports or f"from {name} import BOUND", id=folder.name))
    return folder


@pytest.mark.parametrize("helper", ["_common.py", "_common/__init__.py", "_common/deep/bounds.py"])
@pytest.mark.slow
def test_each_folder_has_its_own_helpers(tmp_path, helper):
    audit = check(project(tmp_path / "a", helper, 0), project(tmp_path / "b", helper, 1))
    assert [each.verdict for each in audit] == ["proved", "refuted"]


def test_a_helper_that_the_caller_has_imported_is_not_taken_for_another(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(project(tmp_path / "a", "_mine.py", 0))
    own = __import__("_mine")
    assert check(project(tmp_path / "b", "_mine.py", 1))["b"].verdict == "refuted"
    assert sys.modules.pop("_mine") is own


@pytest.mark.parametrize("place", ["a", "elsewhere"])
@pytest.mark.slow
def test_an_edit_counts_even_beside_stale_bytecode(tmp_path, place):
    helper = project(tmp_path / place, "_edited.py", 0) / "_edited.py"
    imports = f"import sys; sys.path.append({str(helper.parent)!r}); from _edited import BOUND"
    folder = project(tmp_path / "a", "_unused.py", 0, imports)
    py_compile.compile(helper)
    assert check(folder)["a"].verdict == "proved"
    written = helper.stat()
    helper.write_text("BOUND = 1\n")
    os.utime(helper, ns=(written.st_atime_ns, written.st_mtime_ns))
    assert check(folder)["a"].verdict == "refuted"
