from pathlib import Path

from topickeep.api import agree as agree
from topickeep.api import score as score
from topickeep.api import summarize as summarize
from topickeep.api import summarize_corpus as summarize_corpus
from topickeep.core.errors import InputError as InputError

HOME: Path
SNAKEFILE: str
