"""`python -m refkeeper_nb` is the `refkeeper` command."""

import sys

from refkeeper_nb.ui.cli import main

sys.exit(main())
