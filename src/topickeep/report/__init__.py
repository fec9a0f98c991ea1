"""Tables, figures and the page. They are made from finished results, and score nothing themselves."""

from pathlib import Path

TEMPLATES = Path(__file__).parent / "templates"
