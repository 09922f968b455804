"""Claims and steps as pytest's tests."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from ..audit.citations import Citations
from ..audit.deciding import Deciding
from ..audit.lock import NAME
from ..audit.options import Options
from ..audit.parts import Part, flattened
from ..audit.pool import local_pool
from ..audit.proof_status import Status
from ..audit.records import Records
from ..audit.results import Result
from ..audit.run import result_of
from ..audit.subjects import files_in, gather
from ..errors import BadInput
from ..paper.source.archives import is_paper
from ..report.evidence import printable, printable_error
from ..report.terminal import described
from ..verdicts import OPEN, Verdict


class Claims:
    """All files are read together, since a claim may cite another file's. Each is decided when its test runs."""

    def __init__(self, config: pytest.Config) -> None:
        self._config, self._cleanup = config, ExitStack()
        self._listings: dict[pytest.Collector, pytest.CollectReport] = {}
        self._reached: set[Path] | None = None  # a path with :: has its file read before this is known
        self._has_refused = False
        self.is_quick = bool(config.getoption("proofcheck_quick"))
        try:
            self._options = Options(
                budget=config.getoption("proofcheck_budget"),
                seed=config.getoption("proofcheck_seed"),
                fresh=config.getoption("proofcheck_fresh"),
                jobs=1 if hasattr(config, "workerinput") else None,  # xdist has a process on each core already
                is_quick=self.is_quick,
            )
        except BadInput as error:
            raise pytest.UsageError(str(error)) from None
        config.add_cleanup(self._cleanup.close)

    @cached_property
    def _paths(self) -> list[Path]:
        paths = (self._config.invocation_params.dir / each.partition("::")[0] for each in self._config.args)
        return [each.resolve() for each in paths if each.exists()]

    @cached_property
    def _files(self) -> dict[Path, None]:
        patterns = self._config.getini("python_files")
        listed = (file for path in self._paths for file in files_in(path))
        found = (
            each
            for each in listed
            if each.suffix.lower() in (".toml", ".py") or (is_paper(each) and each.suffix != ".txt")
        )
        return {each.resolve(): None for each in found if not any(map(each.match, patterns))}

    @pytest.hookimpl(wrapper=True, specname="pytest_make_collect_report")
    def pytest_walk_folders(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        """Has pytest list every folder before any file is read, so that what it ignores is never run."""
        report = yield
        if isinstance(collector, pytest.Session):
            self._reached = set(self._files_under(report))
        return report

    def _files_under(self, report: pytest.CollectReport) -> Iterator[Path]:
        for node in report.result:
            if isinstance(node, pytest.Directory):
                self._listings[node] = node.ihook.pytest_make_collect_report(collector=node)
                yield from self._files_under(self._listings[node])
            else:
                yield node.path.resolve()

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        return self._listings.get(collector)

    @cached_property
    def _contents(self) -> dict[Path, list[Part | str]] | BadInput:
        """Each file's claims, and the ids of its proofs that are gone. Those of a deleted file go to the lock file."""
        files = [each for each in self._files if self._reached is None or each in self._reached]
        try:
            subjects = gather(files, also_covers=[each for each in self._paths if each.is_dir()])
            self._citations = Citations(subjects.catalogue, flattened(subjects.claims))
            self.records = Records(subjects, ())
        except BadInput as error:
            return error
        contents: dict[Path, list[Part | str]] = defaultdict(list)
        for claim in subjects.claims:
            contents[claim.folder / claim.file_name].append(claim)
        for file, id in self.records.gone_proofs():
            contents[file if file.exists() else file.with_name(NAME)].append(id)
        return contents

    @cached_property
    def _deciding(self) -> Deciding:
        pool = self._cleanup.enter_context(local_pool(self._options.jobs))
        return Deciding(self._citations, self.records, self._options, pool)

    def result(self, claim: Part, part: Part) -> Result:
        self._deciding.decide([claim])
        return result_of(part, self._deciding, Status())

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> Generator[None, list[Any], list[Any]]:
        """Replaces pytest's own collector, which would import a lemma module named on the command line."""
        others = yield
        if file_path.resolve() not in self._files and file_path.name != NAME:
            return others
        return [ClaimFile.from_parent(parent, path=file_path, claims=self)]

    def tests_in(self, file: ClaimFile) -> Iterator[pytest.Item]:
        if isinstance(self._contents, BadInput):
            if not self._has_refused:
                self._has_refused = True
                raise file.CollectError(printable_error(self._contents))
            return
        for each in self._contents.get(file.path.resolve(), ()):
            if isinstance(each, str):
                yield GoneProof.from_parent(file, name=printable(each))
                continue
            for part in (each, *each.steps):
                yield ClaimTest.from_parent(file, name=printable(part.step.id), claims=self, claim=each, part=part)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        """Lists the warnings of the tests that did not fail. One that fails shows its own."""
        reports = [each for outcome in ("passed", "xfailed") for each in terminalreporter.getreports(outcome)]
        lines = [f"{each.nodeid}: {text}" for each in reports for key, text in each.user_properties if key == "warning"]
        if lines:
            terminalreporter.section("proofcheck warnings")
            terminalreporter.line("\n".join(lines))

    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """A pass is no proof, so -v gives the verdict."""
        verdict = dict(report.user_properties).get("verdict") if report.when == "call" and report.passed else None
        return ("passed", ".", f"PASSED ({verdict})") if verdict else None


class ClaimFile(pytest.File):
    def __init__(self, *, claims: Claims, **node: Any) -> None:
        super().__init__(**node)
        self._claims = claims

    def collect(self) -> Iterator[pytest.Item]:
        return self._claims.tests_in(self)


class _Test(pytest.Item):
    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class GoneProof(_Test):
    def runtest(self) -> None:
        pytest.fail("the lock file records this as proved, and it is gone", pytrace=False)


class ClaimTest(_Test):
    def __init__(self, *, claims: Claims, claim: Part, part: Part, **node: Any) -> None:
        super().__init__(**node)
        self._claims, self._claim, self._part = claims, claim, part

    def runtest(self) -> None:
        result = self._claims.result(self._claim, self._part)
        self.user_properties.append(("verdict", str(result.verdict)))
        self.user_properties += [("warning", printable(each)) for each in result.warnings]
        if self._claims.is_quick and result.verdict in (Verdict.UNREFUTED, Verdict.UNSUPPORTED):
            return  # no proof was looked for, so none is lost
        is_open = result.verdict in OPEN and not self._part.step.untested
        is_cut_short = is_open and not result.recorded and (self._claims.is_quick or result._finding.out_of_time)
        if is_cut_short and self._claims.records.unedited(self._part):
            pytest.skip("the work allowed did not suffice to reach the recorded verdict")
        if error := self._part.origin.bad_input:
            pytest.fail(printable_error(error), pytrace=False)
        if result._is_news or result.verdict == Verdict.ERROR:
            pytest.fail(described(result), pytrace=False)
        if result.verdict not in (Verdict.PROVED, Verdict.UNREFUTED):
            pytest.xfail(f"{result.verdict}, as the lock file records" if result.recorded else str(result.verdict))
