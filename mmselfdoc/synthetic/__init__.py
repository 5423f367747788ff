"""Generated pages with exact labels, for training, the demo and the tests. No torch."""

from mmselfdoc.synthetic.files import write_labelled_set, write_pages
from mmselfdoc.synthetic.generator import CLASSES, GeneratedPage, generate_page

__all__ = ["CLASSES", "GeneratedPage", "generate_page", "write_labelled_set", "write_pages"]
