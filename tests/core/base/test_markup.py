import pytest
from selectolax.lexbor import LexborHTMLParser

from core.base.markup import as_html, first_line, formula_html, plain_text


@pytest.mark.parametrize(
    ("note", "html"),
    [
        ("# Title\n\ntext", "<h2>Title</h2><p>text</p>"),
        ("a *b* **c d**", "<p>a <i>b</i> <b>c d</b></p>"),
        ("x_1 w_{ij} e^2 e^{−z}", "<p>x<sub>1</sub> w<sub>ij</sub> e<sup>2</sup> e<sup>−z</sup></p>"),
        ("**x_1**", "<p><b>x<sub>1</sub></b></p>"),
        ("- a\n- b", "<ul><li>a</li><li>b</li></ul>"),
        ("y* − 2*3*4 in file_name #1", "<p>y* − 2*3*4 in file_name #1</p>"),
        (r"\*a\* x\_1", "<p>*a* x_1</p>"),
    ],
)
def test_marks(note, html):
    assert as_html(note) == html


def test_a_note_can_neither_link_nor_load():
    note = '<img src="cat.png"> ![cat](cat.png) [a](b.html) **<a href="b.html">c</a>** x_{<style>}'
    page = LexborHTMLParser(as_html(note))
    assert {node.tag for node in page.body.traverse()} == {"body", "p", "b", "sub"}
    assert page.body.text().startswith('<img src="cat.png"> ![cat](cat.png) [a](b.html) <a href')


def test_the_first_line_names_a_note():
    assert first_line("\n## The *first* x_1\nmore") == "The first x1"


def test_a_formula_has_the_same_scripts_as_html_and_as_plain_text():
    formula = "h_{12} = W^1 w_y < H^{−1}"
    assert formula_html(formula) == "h<sub>12</sub> = W<sup>1</sup> w<sub>y</sub> &lt; H<sup>−1</sup>"
    assert plain_text(formula) == "h₁₂ = W¹ w[y] < H⁻¹"
