"""The command line."""

# No `from __future__ import annotations`: Typer reads the annotations.
import json
import os
import shlex
import sys
from dataclasses import asdict, replace
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from .audit.changes import changes
from .audit.options import Options
from .audit.results import FORMAT
from .audit.run import Unrecorded, reading, run
from .audit.subjects import Target
from .errors import BadInput
from .read.paths import claim_files
from .read.written import read_claim
from .report.destination import destination
from .report.evidence import printable, printable_error
from .report.overwriting import refuse_to_replace
from .report.sarif import sarif
from .report.terminal import progress_bar, show, show_changes, show_step
from .storage import write_whole

app = typer.Typer(
    help="Audit the inequalities in a paper: each is proved, refuted by a certified counterexample, or left open.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_JSON_HINT = "give --json a file of its own, as in --json results.json"
_SARIF_HINT = "give --sarif a file of its own, as in --sarif findings.sarif"

Only = Annotated[list[str] | None, typer.Option(metavar="ID", help="Check only this claim or step. May be repeated.")]
Json = Annotated[str | None, typer.Option("--json", metavar="FILE|-", help="Write the results as JSON.")]
Report = Annotated[Path | None, typer.Option(metavar="DIR", help="Write reports, with explanations, into this folder.")]
Budget = Annotated[float | None, typer.Option(metavar="SECONDS", help="Time for each claim or step, not fixed work.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The seed of the search.")]
Jobs = Annotated[int | None, typer.Option(metavar="N", help="Worker processes.  [default: all cores]")]
Device = Annotated[str, typer.Option(metavar="auto|cpu|cuda", help="Whether a GPU adds to the search.")]
Cluster = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the jobs on this Dask scheduler.")]
Fresh = Annotated[bool, typer.Option("--fresh", help="Ignore cached verdicts and stored witnesses.")]
Accept = Annotated[bool, typer.Option("--accept", help="Record the verdicts in proofcheck.lock.")]
Brief = Annotated[bool, typer.Option("--brief", help="Leave the explanations out of the reports, which is faster.")]
Sarif = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the findings in SARIF, for editors and CI.")]
Watch = Annotated[bool, typer.Option("--watch", help="Check again whenever a file is saved, until Ctrl-C.")]
Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Papers, claim files, lemma modules or folders.")]


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version  # slow to import

        print("proofcheck", version("proofcheck"))
        raise typer.Exit


@app.callback()
def _common(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")] = False,
) -> None:
    pass


@app.command()
def check(
    paths: Paths,
    only: Only = None,
    json_to: Json = None,
    report: Report = None,
    budget: Budget = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    device: Device = "auto",
    cluster: Cluster = None,
    fresh: Fresh = False,
    accept: Accept = False,
    brief: Brief = False,
    sarif: Sarif = None,
    watch: Watch = False,
) -> None:
    """Check a paper's LaTeX, or the claims in files and folders."""
    options = Options(only or [], budget, seed, jobs, device, cluster, fresh, accept)
    if watch:
        _watch(paths, options)
    _finish(list(paths), options, json_to, report, brief, sarif)


def _watch(paths: list[Path], options: Options) -> None:
    from .watch import watch  # slow to import

    if options.accept:
        raise BadInput("--watch with --accept would record each slip as it is saved", "run --accept by itself")
    for each in paths:
        next(claim_files(each), None)  # refuses a path that does not exist
    try:
        watch(paths, [each for each in sys.argv[1:] if each != "--watch"])
    except KeyboardInterrupt:
        raise typer.Exit(130) from None


@app.command()
def explain(
    paths: Paths,
    only: Only = None,
    json_to: Json = None,
    report: Report = None,
    budget: Budget = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    device: Device = "auto",
    cluster: Cluster = None,
    fresh: Fresh = False,
) -> None:
    """Say where a claim fails, what its best constant is, which hypotheses it needs, and what would repair it."""
    options = Options(only or [], budget, seed, jobs, device, cluster, fresh, explains="on request")
    _finish(list(paths), options, json_to, report)


# A formula may start with a minus sign, and then an h anywhere in it would be taken for the option -h.
@app.command("try", context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
def try_(
    context: typer.Context,
    formula: Annotated[str, typer.Argument(metavar="FORMULA", help="A relation, or a chain such as a <= b < c.")],
    assume: Annotated[list[str] | None, typer.Option(metavar="F", help="A hypothesis. May be repeated.")] = None,
    declare: Annotated[list[str] | None, typer.Option(metavar="NAME:TYPE", help="As in T:int or g:vector[T].")] = None,
    define: Annotated[list[str] | None, typer.Option(metavar="F", help="As in m[t] = b*m[t-1] + g[t].")] = None,
    hint: Annotated[list[str] | None, typer.Option(metavar="F", help="A fact to prove first and then use.")] = None,
    constants: Annotated[str | None, typer.Option(metavar="NAMES", help="What an O may hide, as in L,sigma.")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Explain it too, as the command explain does.")] = False,
    only: Only = None,
    json_to: Json = None,
    report: Report = None,
    budget: Budget = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    device: Device = "auto",
    cluster: Cluster = None,
    fresh: Fresh = False,
    accept: Accept = False,
    brief: Brief = False,
) -> None:
    """Check one formula."""
    if formula == "-h":
        print(context.get_help())
        raise typer.Exit
    claim = read_claim(
        formula,
        assume=assume or [],
        declare=_declarations(declare or []),
        define=define or [],
        hints=hint or [],
        constants=None if constants is None else constants.replace(",", " ").split(),
    )
    options = Options(only or [], budget, seed, jobs, device, cluster, fresh, accept)
    _finish([claim], replace(options, explains="on request") if explain else options, json_to, report, brief)


@app.command()
def draft(
    paper: Annotated[Path, typer.Argument(metavar="PAPER", help="Its main file, in LaTeX or Markdown.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="[default: beside PAPER, ending in .toml]")
    ] = None,
) -> None:
    """Write a claim file to edit, from the statements and proofs in a paper's source."""
    from .paper.draft import draft_of, refuse_to_replace_edits  # slow to import

    found, output = draft_of(paper), output or paper.with_suffix(".toml")
    refuse_to_replace_edits(output)
    write_whole({output: found.text})
    for each in found.missing:
        print("warning:", printable(each), file=sys.stderr)
    print(printable(f"Wrote {output}. {found.counts}"))


@app.command()
def diff(
    old: Annotated[Path, typer.Argument(metavar="OLD", help="A run's JSON, or a lock file.")],
    new: Annotated[Path, typer.Argument(metavar="NEW", help="The same, of a later run.")],
    json_to: Json = None,
) -> None:
    """Say what is newly false, no longer proved, repaired or changed, and which results depend on it."""
    found = changes(old, new)
    if json_to is not None and Path(json_to).exists() and any(map(Path(json_to).samefile, (old, new))):
        raise BadInput(f"{json_to} is one of the runs to compare, and would be replaced", _JSON_HINT)
    _write_json({"format": FORMAT, "changes": list(map(asdict, found))}, json_to)
    show_changes(found, Console(stderr=json_to == "-", highlight=False))
    raise typer.Exit(int(any(each.is_loss for each in found)))


@app.command()
def init(
    path: Annotated[Path, typer.Argument(metavar="[PATH]", help="A new .toml or .tex file, or a folder.")] = Path(),
) -> None:
    """Write a commented claim file to start from, or a small paper with a slip in it."""
    file = path if path.suffix.lower() in (".toml", ".tex") else path / "claims.toml"
    if file.exists():
        raise BadInput(f"{file} exists already", "name another file")
    write_whole({file: files("proofcheck").joinpath(f"starter{file.suffix.lower()}").read_bytes()})
    print(printable(f"Wrote {file}. Now run: proofcheck check {shlex.quote(str(file))}"))


def _declarations(given: list[str]) -> dict[str, str]:
    declared: dict[str, str] = {}
    for each in given:
        name, colon, kind = (part.strip() for part in each.partition(":"))
        if not colon:
            raise BadInput(f"the declaration {each!r} has no type", "write NAME:TYPE, as in T:int or g:vector[T]")
        if declared.setdefault(name, kind) != kind:
            raise BadInput(f"{name} is declared in two different ways", "use two names")
    return declared


def _finish(
    targets: list[Target],
    options: Options,
    json_to: str | None,
    report: Path | None,
    brief: bool = False,
    sarif_to: Path | None = None,
) -> None:
    is_explained = options.explains == "on request"
    if report is not None and not brief and not is_explained:
        options = replace(options, explains="for a report")
    console = Console(stderr=json_to == "-", highlight=False)
    _check_json_path(json_to)
    _check_sarif_path(sarif_to, json_to)
    failure = None
    try:
        announce = partial(show_step, console, is_explained)
        with reading(targets, options, announce) as subjects:
            reports = None if report is None else destination(report, subjects, options.only)
        with progress_bar(Console(stderr=True), is_wanted=not subjects.papers) as progress:
            audit = run(subjects, options, progress, announce)
    except Unrecorded as error:
        audit, failure = error.audit, error
    except KeyboardInterrupt:
        print("proofcheck: interrupted; the next run takes the finished verdicts from the cache", file=sys.stderr)
        raise typer.Exit(130) from None
    # The files come first, since whoever reads the output may close it early.
    try:
        if reports is not None:
            from .report.files import write_reports  # Matplotlib is slow to import

            write_reports(audit, reports, options)
    finally:
        try:
            _write_json(audit.to_json(), json_to)
            if sarif_to is not None:
                _check_sarif_path(sarif_to, json_to)
                write_whole({sarif_to: json.dumps(sarif(audit), indent=1) + "\n"})
        finally:
            show(audit, console, is_explained)
    for name in (name for group, name in reports.names.items() if name != group) if reports else ():
        print(printable(f"The report on these claims is {name}. The fuller one is unchanged."), file=sys.stderr)
    for unread in audit._bad_input:
        _complain(unread)
    if failure:
        raise failure
    raise typer.Exit(audit.exit_status)


def _complain(error: BadInput) -> None:
    print("proofcheck:", printable_error(error), file=sys.stderr)


def _check_json_path(json_to: str | None) -> None:
    if json_to is not None and json_to != "-":
        refuse_to_replace(Path(json_to), ".json", _JSON_HINT)


def _check_sarif_path(sarif_to: Path | None, json_to: str | None) -> None:
    if sarif_to is not None:
        if json_to is not None and Path(json_to).resolve() == sarif_to.resolve():
            raise BadInput(f"--json and --sarif both name {sarif_to}", _SARIF_HINT)
        refuse_to_replace(sarif_to, ".sarif", _SARIF_HINT)


def _write_json(value: object, json_to: str | None) -> None:
    if json_to == "-":
        print(json.dumps(value), flush=True)
    elif json_to is not None:
        _check_json_path(json_to)
        write_whole({Path(json_to): json.dumps(value) + "\n"})


def run_command() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except BadInput as error:
        _complain(error)
        sys.exit(2)
    except OSError as error:
        print(f"proofcheck: {printable(str(error))}", file=sys.stderr)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # or what is left in its buffer fails again at exit
        sys.exit(2)
