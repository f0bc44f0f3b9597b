"""The `schulcrawler` command. Its modules import late, so that `extract` starts without Scrapy."""
