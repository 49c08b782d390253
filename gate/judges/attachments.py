"""Images and other attachments in a message's list of parts, in OpenAI's or Anthropic's shape."""

from typing import Any

from gate.judges.question import NoVerdict
from gate.text import as_text, dig, quote

Part = dict[str, Any]

_IMAGES = ("image_url", "input_image", "image")
_ATTACHMENTS = (*_IMAGES, "input_audio", "audio_url", "video_url", "file", "input_file", "document")
_PAYLOADS = {*_ATTACHMENTS, "source", "file_id", "file_data", "file_url"}


def split_parts(content: Any) -> list[str | Part] | None:
    """The texts and attachments in order, or None where the content has no attachment."""
    if not isinstance(content, list) or not any(map(_is_attachment, content)):
        return None
    return [
        part if _is_attachment(part) else dig(part, "text", kind=str) or as_text(part) for part in content
    ]


def _is_attachment(part: Any) -> bool:
    return dig(part, "type") in _ATTACHMENTS and not _PAYLOADS.isdisjoint(part)


def as_image(part: Part) -> Part:
    """As an `image_url` part of a `Request`'s message."""
    image = part.get("image_url") or part.get("source")
    if data := dig(image, "data", kind=str):
        image = f"data:{dig(image, 'media_type')};base64,{data}"
    url = image if isinstance(image, str) else dig(image, "url", kind=str)
    if not url or part["type"] not in _IMAGES:
        raise NoVerdict(
            f"a judge can be shown images by address or data, but not this {quote(part['type'])} part"
        )
    detail = dig(image, "detail") or part.get("detail")
    return {"type": "image_url", "image_url": {"url": url} | ({"detail": detail} if detail else {})}
