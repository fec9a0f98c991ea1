"""The one detector of junk: text that came with a scraped page and is no part of what the page says."""

from topickeep.text.junk.detector import Junk, find_junk
from topickeep.text.junk.left_out import LeftOut
from topickeep.text.junk.screening import screen
from topickeep.text.junk.unfit import unfit_for_summary
from topickeep.text.junk.wording import holds_furniture, is_furniture

__all__ = ["Junk", "LeftOut", "find_junk", "holds_furniture", "is_furniture", "screen", "unfit_for_summary"]
