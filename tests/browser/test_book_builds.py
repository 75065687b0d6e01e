"""Runs first, so that the book is ready by the time that other tests need it."""


def test_the_book_builds_with_no_warning(built_book):
    assert "Seeing Collinearity" in (built_book / "index.html").read_text(encoding="utf-8")
