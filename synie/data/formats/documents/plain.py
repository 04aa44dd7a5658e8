from synie.data.plain_text import plain_passages

__all__ = ["plain_passages"]
