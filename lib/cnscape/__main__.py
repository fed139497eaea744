"""`python -m cnscape`."""

import sys

from cnscape.cli.main import main

sys.exit(main())
