import sys

from schulcrawler.cli.main import main

sys.exit(main())
