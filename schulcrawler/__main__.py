from schulcrawler.cli.main import main

main()
