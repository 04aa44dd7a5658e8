import sys

from synie.commands import main

sys.exit(main())
