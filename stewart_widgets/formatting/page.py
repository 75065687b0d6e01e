"""A finished, self-contained HTML page, in light and dark, that loads nothing from outside."""

from html import escape

PAGE_STYLE = """
:root { color-scheme: light dark; }
body { max-width: 66rem; margin: 0 auto; padding: 1rem; background: #fff; color: #1f2328;
       font: 16px/1.5 system-ui, -apple-system, "Segoe UI", sans-serif; overflow-wrap: anywhere; }
h1 { font-size: 1.5rem; }
@media screen and (prefers-color-scheme: dark) { body { background: #14181e; color: #dde2e8; } }
@media (max-width: 540px) { body { padding: 0.5rem; } }
"""


def page_html(title: str, body: str, style: str = "") -> str:
    """`title` is text; `body` and `style` are markup."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title>'
        f"<style>{PAGE_STYLE}{style}</style></head><body><main>{body}</main></body></html>\n"
    )
