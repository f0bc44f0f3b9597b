from schulcrawler.readers.charset import decode_web_file as text_of

__all__ = ["text_of"]
