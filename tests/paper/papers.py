"""Small papers, read or decided in this process."""

from proofcheck.paper.claims import read_paper
from proofcheck.steps.decide import decide_step
from proofcheck.steps.flagged import without_flagged
from proofcheck.steps.job import StepJob
from proofcheck.verdicts import Finding, Verdict


def lemma(words, proof="", label="L"):
    statement = rf"\begin{{lemma}}\label{{{label}}} {words} \end{{lemma}}"
    return rf"{statement}\begin{{proof}}{proof}\end{{proof}}" if proof else statement


def write(folder, body, preamble="", **files):
    for name, text in files.items():
        (folder / name.replace("_", ".")).write_text(text, encoding="utf-8")
    text = f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    (folder / "paper.tex").write_text(text, encoding="utf-8")
    return folder / "paper.tex"


def steps(path):
    return {step.id: step for step, _ in read_paper(path).steps}


def goals(path):
    return [str(each.deduction.goal) if each.deduction else None for each in steps(path).values()]


def firm(step):
    return [str(each.term) for each in step.deduction.premises if not each.needs]


def findings(path):
    found = {}
    for id, step in steps(path).items():
        if step.untested:
            found[id] = Finding(Verdict.UNTESTED, reason=step.untested)
            continue
        kept, flagged = without_flagged(step.deduction, found)
        job = StepJob(step.statement, deduction=kept, flagged=flagged)
        found[id] = decide_step(job)
    return found


def verdicts(path):
    return [str(each.verdict) for each in findings(path).values()]
