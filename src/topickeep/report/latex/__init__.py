"""Text and tables as LaTeX. Each file opens with a comment that says what it needs."""

from topickeep.report.latex.tables import table
from topickeep.report.latex.text import escape, paragraph

__all__ = ["escape", "paragraph", "table"]
