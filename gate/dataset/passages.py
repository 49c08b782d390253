"""Retrieved passages and their ids, from plain objects and from LangChain's and LlamaIndex's documents."""

from typing import Any

from gate.text import as_text, dig

_TEXT_KEYS = ("text", "page_content", "pageContent", "content", "chunk", "snippet", "passage", "body")
_ID_PATHS = (
    *((key,) for key in ("id", "id_", "_id", "doc_id", "document_id", "node_id", "chunk_id", "source_id")),
    ("metadata", "id"),
    ("source",),
    ("metadata", "source"),
    ("url",),
)
# An object with any other field may hold facts outside its text, such as a price, so it is kept whole.
_BOOKKEEPING = {"title", "type", "metadata", "meta", "page", "rank", "embedding", "distance", "similarity"}
_BOOKKEEPING |= {path[0] for path in _ID_PATHS}


def read_passages(value: Any) -> tuple[list[str], list[str | None] | None]:
    """The text of each passage, and the id of each. The ids are None if no passage has one."""
    read = [_passage(item) for item in (value if isinstance(value, list) else [value]) if item is not None]
    ids = [source for _, source in read]
    return [text for text, _ in read], ids if any(ids) else None


def _passage(item: Any) -> tuple[str, str | None]:
    if isinstance(item, list) and len(item) == 2 and isinstance(item[0], dict) and type(item[1]) is float:
        item = item[0]  # a document with its score
    item = dig(item, "node", kind=dict) or item
    if not isinstance(item, dict):
        return as_text(item), None
    ids = (dig(item, *path, kind=str | int) for path in _ID_PATHS)
    source = next((str(found) for found in ids if found not in (None, "")), None)
    key = next((key for key in _TEXT_KEYS if isinstance(item.get(key), str)), None)
    if key is None:
        return dig(item, "text_resource", "text", kind=str) or as_text(item), source
    others = (name for name, held in item.items() if held is not None and name != key and "score" not in name)
    if "id_" not in item and not _BOOKKEEPING.issuperset(others):  # LlamaIndex's nodes have `id_`
        return as_text(item), source
    return "\n".join(filter(None, (dig(item, "title", kind=str), item[key]))), source
