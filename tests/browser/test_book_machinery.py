"""The book's own extensions, on a small book that uses every feature."""

import io
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
import yaml
from playwright.sync_api import expect
from pypdf import PdfReader
from stewart_book import stamp

from book._ext.print_book import print_book
from tests.browser import page_checks
from tests.browser.book import PROJECT, SOURCE, build_book, open_page

SAMPLE = Path(__file__).parent / "sample_book"


def copy_sample(folder, repository=""):
    """Return the arguments with which `build_book` builds the sample under the real settings."""
    source = shutil.copytree(SAMPLE, folder / "book")
    shutil.copy(SOURCE / "references.bib", source)
    shutil.copytree(SOURCE / "_static", source / "_static")
    shutil.copytree(SOURCE / "_ext", source / "_ext")
    settings = yaml.safe_load((PROJECT / "_config.yml").read_text(encoding="utf-8"))
    settings["repository"]["url"] = repository
    (folder / "_config.yml").write_text(yaml.safe_dump(settings), encoding="utf-8")
    return {"folder": folder, "source": source, "config": folder / "_config.yml"}


def front_page(book):
    return (book / "index.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return build_book(**copy_sample(tmp_path_factory.mktemp("sample")))


@pytest.fixture(scope="module")
def probed(tmp_path_factory):
    """The sample with a repository's address, and a copy of the package that it can ask."""
    folder = tmp_path_factory.mktemp("probed")
    package = shutil.copytree(PROJECT / "stewart_widgets", folder / "source" / "stewart_widgets")
    (module := package / "probe.py").write_text("answer = 1111", encoding="utf-8")
    arguments = copy_sample(folder, "https://github.com/OWNER/NAME")
    with (arguments["source"] / "index.md").open("a", encoding="utf-8") as chapter:
        chapter.write("\nAnswer {eval}`__import__('stewart_widgets.probe').probe.answer`.\n")
        chapter.write("\nRun by {eval}`__import__('os').getpid()`.\n")

    def build():
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PYTHONPATH", str(package.parent), prepend=os.pathsep)
            return build_book(**arguments)

    return SimpleNamespace(book=build(), build=build, module=module)


def is_current(book):
    return stamp.is_current(book, book.parents[1] / "book")


def test_values_and_citations_read_as_prose(page, sample):
    open_page(page, (sample / "index.html").as_uri())
    text = page.locator("article").inner_text()
    assert "A third is 0.33 and it’s\u00a0small, says Stewart (1987)." in text
    assert "Twice a quarter is 0.5. It costs $5 or $6 (Golub et al., 1979; Hoerl and" in text
    assert page_checks.unrendered_mathematics(page) == []


def test_downloaded_notebook_reads_well_and_runs_in_jupyterlab(lab_page, jupyterlab, sample):
    jupyterlab.run(lab_page, nbformat.read(sample / "_sources" / "index.ipynb", as_version=4))
    notebook = lab_page.locator(".jp-Notebook")
    expect(notebook).to_contain_text("A third is 0.33")
    expect(notebook).to_contain_text("It costs $5 or $6")
    expect(notebook).to_contain_text("Proposition 1 (A bound)")
    expect(notebook.locator("mjx-container")).to_have_count(4)
    expect(notebook.locator("mjx-merror")).to_have_count(0)
    answer = notebook.locator("details p")
    expect(answer).to_have_text("The answer is two.")
    expect(answer).to_be_hidden()
    expect(notebook.locator(".jp-OutputArea-output").last).to_have_text("1.0")


def test_printed_book_has_contents_solutions_figures_and_no_local_links(page, sample):
    printed = PdfReader(io.BytesIO(print_book(page, sample, ["index", "appendix"])))
    texts = [" ".join(sheet.extract_text().split()) for sheet in printed.pages]
    assert f"Appendix {len(texts)}" in texts[0]
    assert "The penalty, λ" in texts[-1]
    assert "The answer is two." in " ".join(texts)
    assert printed.pages[1].images
    links = [link.get_object() for sheet in printed.pages for link in sheet.annotations or []]
    assert [link["/A"] for link in links if "127.0.0.1" in str(link.get("/A"))] == []


def test_no_launch_link_ships_before_the_address_is_set(sample):
    assert "mybinder.org" not in front_page(sample)
    assert "github.com" not in front_page(sample)


def test_setting_the_address_adds_the_links(probed):
    book = probed.book
    assert 'href="https://github.com/OWNER/NAME"' in front_page(book)
    notebook = "lab%2Ftree%2F_build%2Fhtml%2F_sources%2Findex.ipynb"
    assert f"https://mybinder.org/v2/gh/OWNER/NAME/main?urlpath={notebook}" in front_page(book)
    assert "mybinder.org" not in (book / "appendix.html").read_text(encoding="utf-8")


def test_a_figure_without_alt_text_fails_the_build(tmp_path):
    arguments = copy_sample(tmp_path)
    chapter = arguments["source"] / "index.md"
    text = chapter.read_text(encoding="utf-8").replace("alt: Two lines that cross.", "width: 50%")
    chapter.write_text(text, encoding="utf-8")
    with pytest.raises(RuntimeError, match="no alt text"):
        build_book(**arguments)
    assert not is_current(tmp_path / "_build" / "html")


def test_chapters_run_again_only_when_the_package_changes(probed):
    first = front_page(probed.book)
    assert "Answer 1111." in first
    assert front_page(probed.build()) == first
    probed.module.write_text("answer = 22", encoding="utf-8")
    assert "Answer 22." in front_page(probed.build())


@pytest.mark.parametrize("changed", ["_config.yml", "book/index.md", "book/_static/book.css"])
def test_a_build_is_current_until_a_file_changes(sample, changed):
    folder = sample.parents[1]
    assert is_current(sample)
    before = (folder / changed).stat()
    (folder / changed).touch()
    assert not is_current(sample)
    os.utime(folder / changed, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_build_is_not_current_with_another_version_of_a_library(sample, monkeypatch):
    upgraded = [each.replace("numpy==", "numpy==9") for each in stamp.installed_versions()]
    monkeypatch.setattr(stamp, "installed_versions", lambda: upgraded)
    assert not is_current(sample)


@pytest.mark.parametrize(
    ("check", "fault"),
    [
        (page_checks.overflowing, '<p style="width: 900px">Wide</p>'),
        (page_checks.unrendered_mathematics, r'<span class="math">\(x\)</span>'),
        (page_checks.dead_sliders, '<div class="stewart-widget"><input type="range"></div>'),
    ],
    ids=["wide", "raw", "dead"],
)
def test_each_page_check_notices_a_planted_fault(new_page, sample, check, fault):
    page = new_page(viewport=page_checks.PHONE)
    open_page(page, (sample / "index.html").as_uri())
    assert check(page) == []
    page.locator("article").evaluate("(a, html) => a.insertAdjacentHTML('beforeend', html)", fault)
    assert check(page) != []


FOR_AXE = [
    '<p style="color: #eee">Faint</p>',
    '<p style="color: #777; background: white">Just short of 4.5</p>',
    '<div style="opacity: 0.2"><p>Faded</p></div>',
    '<div style="background: #000c"><p>On a dark ground</p></div>',
    '<p style="color: #444; text-shadow: 0 0 8px black, 0 0 8px black, 0 0 8px black">Shaded</p>',
    '<div style="position: relative"><div style="position: absolute; inset: -9px;'
    ' background: #444"></div><p style="position: relative">Over a dark neighbour</p></div>',
    '<input aria-label="Box" value="Faint" style="color: #eee; background: white">',
    '<div><template shadowrootmode="open"><p style="color: #eee">In a widget</p></template></div>',
    '<p>A longer sentence, with <a href="#" style="all: unset; color: #003">a link</a> in it.</p>',
    "<button></button>",
]


def test_the_accessibility_check_notices_each_planted_fault(page, sample):
    open_page(page, (sample / "index.html").as_uri())
    assert page_checks.accessibility_faults(page) == []
    spot = page.evaluate_handle(
        "document.querySelector('article').appendChild(document.createElement('div'))"
    )
    for fault in FOR_AXE:
        spot.evaluate("(spot, html) => spot.setHTMLUnsafe(html)", fault)
        assert page_checks.accessibility_faults(page) != [], fault


def test_an_unknown_macro_counts_as_unrendered(page, sample):
    open_page(page, (sample / "index.html").as_uri())
    page.evaluate(r"() => { document.body.append(MathJax.tex2chtml('\\nosuchmacro')); }")
    assert page_checks.unrendered_mathematics(page) == [r"\nosuchmacro"]
