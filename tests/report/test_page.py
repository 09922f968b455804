"""The page, as a reader uses it in a browser."""

import subprocess
import sys

import pytest

from .conftest import MARKUP

pytestmark = pytest.mark.slow

AUDIT = "online_learning_meets_adam.html"
SCREEN = {"width": 1280, "height": 720}
# The elements that hide some of what they hold, or make it scroll.
CUT_OFF = """[...document.querySelectorAll("main *")]
    .filter(each => !each.matches(".unseen, .graph *, math, math *") && each.scrollWidth > each.clientWidth + 2)
    .filter(each => each.clientWidth).map(each => each.outerHTML.slice(0, 200))"""
SMALLEST_TEXT = """Math.min(...[...document.querySelectorAll("body *")]
    .filter(each => each.checkVisibility() && [...each.childNodes].some(e => e.nodeType == 3 && e.data.trim()))
    .map(each => parseFloat(getComputedStyle(each).fontSize)))"""

# The page's fonts, and the height in em of each bracket around a sum.
BRACKETS = """[[...document.fonts].map(each => each.status),
    [...document.querySelectorAll(".finding[open] .formula mo[form=prefix]:has(+ mrow > munderover)")]
    .map(each => each.getBoundingClientRect().height / parseFloat(getComputedStyle(each).fontSize))]"""


def opened(browser, path, viewport=SCREEN, hash=""):
    page = browser.new_page(viewport=viewport)
    page.goto(path.as_uri() + hash)
    page.evaluate("document.fonts.ready.then(() => null)")
    return page


def top(locator):
    return locator.bounding_box()["y"]


def test_it_loads_with_no_error_and_no_request_and_its_links_lead_somewhere(report, chromium):
    page, trouble = chromium.new_page(offline=True), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda each: trouble.append(each))
    page.on("request", lambda each: each.url.startswith("data:") or trouble.append(each.url))
    page.goto(report["html"].as_uri())
    assert page.evaluate("[...document.images].every(each => each.naturalWidth && each.src.startsWith('data:'))")
    assert page.evaluate("[...document.links].every(a => a.download || document.getElementById(a.hash.slice(1)))")
    assert page.locator("math [href], math [style], script").count() == 1
    assert trouble == [report["html"].as_uri()]


def test_markup_in_a_paper_or_a_claim_file_is_shown_as_text(out, paper, chromium):
    assert "</script><img src=" in opened(chromium, out / "...html").inner_text("h1")
    page = opened(chromium, paper / "squares.html")
    assert all(MARKUP in page.locator(each).first.inner_text() for each in ("h1", ".excerpt h3", ".proof .paragraph"))
    assert "</math></a><img" in page.locator(".proof math", has_text="</math>").first.text_content()


def test_the_first_screen_says_how_each_result_stands(paper, chromium):
    page = opened(chromium, paper / "squares.html")
    rows = page.locator("#_summary li")
    assert [each.get_attribute("data-state") for each in rows.all()] == ["false", "broken", "open", "holds"]
    assert "Theorem main" in rows.first.inner_text() and "has a counterexample" in rows.first.inner_text()
    assert top(rows.last) < top(page.locator(".finding").first) < SCREEN["height"] - 100
    headings = page.locator(".finding > summary b").all_inner_texts()
    assert headings[0] == "1. Theorem main is false" and headings[1].startswith("2. A step of Lemma")
    assert page.locator(".node.false").all_inner_texts()[0].strip().endswith("Theorem main")


def test_a_click_on_a_relation_sign_shows_why(paper, chromium):
    page = opened(chromium, paper / "squares.html")
    suspect, proved = (page.locator(f".excerpt .sign.{each}").last for each in ("suspect", "proved"))
    colours = {each.evaluate("each => getComputedStyle(each).backgroundColor") for each in (suspect, proved)}
    assert (suspect.text_content(), proved.text_content(), len(colours)) == ("=", "≥", 2)
    suspect.click()
    assert all(each in page.inner_text(".panel") for each in ("Fails at", "Sides", "in place of"))
    assert 0 < top(page.locator(".panel")) - top(suspect) < 100
    suspect.click()
    proved.click()
    assert "Proof" in page.inner_text(".panel") and page.locator(".panel").count() == 1


def test_back_returns_to_the_place_and_the_filter_stays(audit, chromium):
    page = opened(chromium, audit / AUDIT)
    page.uncheck("#_filter input[value=proved]")
    link = page.locator(".finding a.id[href*=repair]").first
    link.scroll_into_view_if_needed()
    place = top(link)
    link.click()
    page.locator(".row.proved:target").wait_for(state="visible")
    assert 0 <= top(page.locator(":target")) < SCREEN["height"] and page.locator(".row.proved:visible").count() == 1
    page.go_back()
    page.wait_for_timeout(200)
    assert abs(top(link) - place) < 3 and not page.is_checked("#_filter input[value=proved]")
    page.reload()
    assert not page.is_checked("#_filter input[value=proved]")
    assert page.locator(".row.proved:visible").count() == 0 < page.locator(".row.refuted:visible").count()


def test_a_step_shows_its_left_side_once_the_step_before_it_is_filtered_out(out, chromium):
    page = opened(chromium, out / "...html")
    left, dots = (page.locator(f"#mpmath-step-2 .{each}") for each in ("left", "dots"))
    assert (left.is_visible(), dots.is_visible()) == (False, True)
    page.uncheck("#_filter input[value=proved]")
    assert (left.is_visible(), dots.is_visible()) == (True, False)


def test_a_copied_link_opens_at_its_finding(audit, chromium):
    page = opened(chromium, audit / AUDIT)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    folded = page.locator(".finding:not([open])").last
    id = folded.get_attribute("id")
    folded.locator("summary").first.click()
    page.click(f"[id='{id}'] .copy")
    page.get_by_text("The link is copied").wait_for()
    assert page.evaluate("navigator.clipboard.readText()") == f"{(audit / AUDIT).as_uri()}#{id}"
    shared = opened(chromium, audit / AUDIT, hash=f"#{id}").locator(":target")
    assert shared.locator(".formula").is_visible() and -5 < top(shared) < 100


def test_the_page_alone_gives_its_scripts_and_its_patch(audit, paper, chromium, tmp_path):
    def downloaded(path, words):
        (alone := tmp_path / path.name).write_bytes(path.read_bytes())
        page = opened(chromium, alone)
        with page.expect_download() as download:
            page.get_by_text(words).first.click()
        download.value.save_as(saved := tmp_path / download.value.suggested_filename)
        return saved

    assert subprocess.run([sys.executable, downloaded(audit / AUDIT, "Download a script")]).returncode == 0
    assert (
        downloaded(paper / "squares.html", "Download the edits").read_bytes() == (paper / "squares.patch").read_bytes()
    )


def test_long_formulas_break_on_a_phone(report, chromium):
    page = opened(chromium, report["html"], {"width": 360, "height": 740})
    page.evaluate("document.querySelectorAll('details').forEach(each => { each.open = true })")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.evaluate(CUT_OFF) == []


def test_print_is_nine_point_or_more_with_nothing_cut_off(report, chromium):
    page = opened(chromium, report["html"], {"width": 680, "height": 900})  # A4 with margins of 15 mm
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(SMALLEST_TEXT) >= 12 and page.evaluate(CUT_OFF) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 680
    assert page.locator(".finding > .formula:visible").count() == page.locator(".finding").count() > 0


def test_brackets_stretch_with_the_pages_own_font_in_chromium(audit, chromium):
    fonts, heights = opened(chromium, audit / AUDIT).evaluate(BRACKETS)
    assert fonts == ["loaded"] and min(heights) > 2


def test_brackets_stretch_with_the_pages_own_font_in_firefox(audit, firefox):
    firefox.navigate((audit / AUDIT).as_uri())
    script = f"document.fonts.ready.then(() => arguments[0]({BRACKETS}))"
    fonts, heights = firefox.execute_async_script(script, sandbox=None)
    assert fonts == ["loaded"] and min(heights) > 2
