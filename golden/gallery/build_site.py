"""Builds the pages of a small site."""

import difflib
import json

import jinja2
import markdown
from pygments import formatters, highlight, lexers

SOURCE = "def total(cart):\n    return sum(line.price * line.count for line in cart)\n" * 12
TEXT = "## Prices\n\nA *cart* has [lines](lines.html), and each a `price`.\n\n" * 10
PAGE = jinja2.Template("{% for row in rows %}<li>{{ row.name | title }} {{ row.size | round }}{% endfor %}")


def count_words(text):
    counts = {}
    for word in (text * 40).split():
        counts[word] = counts.get(word, 0) + 1
    return counts


def render_index():
    rows = [{"name": f"page {number}", "size": number / 3} for number in range(300)]
    return PAGE.render(rows=json.loads(json.dumps(rows, indent=1)))


def render_article():
    return markdown.markdown(TEXT) + highlight(SOURCE, lexers.PythonLexer(), formatters.HtmlFormatter())


def find_changes(page):
    return difflib.SequenceMatcher(None, page[:1500], page[100:1600]).ratio()


def main():
    for _ in range(250):
        page = render_index() + render_article()
        count_words(page[:9000])
        find_changes(page)


main()
