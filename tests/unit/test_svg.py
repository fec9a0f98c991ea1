import io
import re

from matplotlib.figure import Figure

from topickeep.report.figures._svg import compact


def drawn(left):
    figure = Figure()
    figure.add_axes((left, 0.1, 0.5, 0.5)).plot([1, 2], marker="o")
    text = io.StringIO()
    figure.savefig(text, format="svg", metadata={"Date": None})
    return compact(text.getvalue())


def test_the_last_bits_of_a_layout_change_nothing_and_each_figure_has_ids_of_its_own():
    svg = drawn(0.1)
    assert svg == drawn(0.1 + 1e-14)
    given_ids = set(re.findall(r' id="(\w+)"', svg))
    assert {*re.findall(r'"(?:url\(#|#)(f\w+n\d+)', svg)} == given_ids != set()
    assert given_ids.isdisjoint(re.findall(r' id="(\w+)"', drawn(0.2)))
