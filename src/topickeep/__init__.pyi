from pathlib import Path

from topickeep import metrics as metrics
from topickeep import summarizers as summarizers
from topickeep.api import StudyFailed as StudyFailed
from topickeep.api import agree as agree
from topickeep.api import as_metric as as_metric
from topickeep.api import compare as compare
from topickeep.api import load as load
from topickeep.api import run as run
from topickeep.api import score as score
from topickeep.api import summarize as summarize
from topickeep.api import summarize_corpus as summarize_corpus
from topickeep.api.results import Results as Results
from topickeep.core.errors import InputError as InputError

HOME: Path
SNAKEFILE: str
