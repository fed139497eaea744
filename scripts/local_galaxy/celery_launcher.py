"""Start Galaxy's task queue with a cache of the EDAM ontology. Galaxy's interpreter runs this file.

Each upload and each job builds a registry of datatypes, which otherwise parses the ontology again. The worker
processes import this module too, so the cache is set up outside the main block.
"""

from functools import cache

from galaxy.tool_util import edam_util

edam_util.load_edam_tree = cache(edam_util.load_edam_tree)

if __name__ == "__main__":
    from celery.__main__ import main

    main()
