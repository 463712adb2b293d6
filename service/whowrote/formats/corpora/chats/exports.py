"""The chats that Telegram, Slack and Discord export as JSON. Any field may be missing, or of another type."""

import html
import re
from collections.abc import Mapping
from typing import Any

from whowrote.formats.corpora.chats.messages import BOT, CODE, FORWARD, MEDIA, QUOTATION, SYSTEM, Chat, day_of

_Fields = dict[str, Any]

_TELEGRAM_NOT_OWN = {"blockquote": QUOTATION, "pre": CODE}
_SLACK_OWN = ("", "thread_broadcast", "me_message", "file_share", "file_comment")
_SLACK_MARKUP = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
_SLACK_QUOTE = re.compile(r"^((?:&gt;){3}|&gt;) ?", re.MULTILINE)


def read_export(data: object, name: str, conversation: str, slack_names: Mapping[str, str]) -> Chat | None:
    """`conversation` is for Slack, which keeps a channel as a folder with a file for each day."""
    if any("ts" in message and ("user" in message or "type" in message) for message in _objects(data)[:10]):
        return _slack(_objects(data), conversation, slack_names)
    whole = _object(data)
    chats = [whole, *(c for key in ("chats", "left_chats") for c in _objects(_object(whole.get(key)).get("list")))]
    keys = {key for each in chats for message in _objects(each.get("messages"))[:10] for key in message}
    if "date" in keys and keys & {"from", "from_id", "actor"}:
        return _telegram(chats, name)
    if {"author", "timestamp", "content"} <= keys:
        return _discord(_objects(whole.get("messages")), name)
    return None


def slack_users(data: object) -> dict[str, str]:
    """From `users.json`, each id's name."""
    return {
        _string(user, "id"): _slack_name(user) or _slack_name(_object(user.get("profile"))) or _string(user, "name")
        for user in _objects(data)
    }


def _slack_name(profile: _Fields) -> str:
    return _string(profile, "real_name") or _string(profile, "display_name")


def _telegram(conversations: list[_Fields], name: str) -> Chat:
    chat = Chat("Telegram")
    for number, conversation in enumerate(conversations):
        place = f"{name}[{number}]" if number else name
        for message in _objects(conversation.get("messages")):
            if message.get("type", "message") != "message":
                chat.removed[SYSTEM] += 1
            elif "forwarded_from" in message:
                chat.removed[FORWARD] += 1
            elif "via_bot" in message:
                chat.removed[BOT] += 1
            else:
                chat.removed[MEDIA] += not message.keys().isdisjoint(("photo", "file", "poll", "location_information"))
                chat.attachments.update(
                    _string(message, key).rpartition("/")[2] for key in ("photo", "file", "thumbnail")
                )
                day, sender, account = (_string(message, key) for key in ("date", "from", "from_id"))
                chat.add(place, day[:10], sender, _telegram_text(message.get("text"), chat), account)
    return chat


def _telegram_text(text: object, chat: Chat) -> str:
    pieces = [{"text": p} if isinstance(p, str) else _object(p) for p in (text if isinstance(text, list) else [text])]
    kinds = [_TELEGRAM_NOT_OWN.get(_string(piece, "type")) for piece in pieces]
    chat.removed.update({kind for kind in kinds if kind})
    return "".join("\n" if kind else _string(piece, "text") for piece, kind in zip(pieces, kinds, strict=True))


def _slack(messages: list[_Fields], conversation: str, names: Mapping[str, str]) -> Chat:
    def shown(markup: re.Match[str]) -> str:
        sign, target, label = markup.groups()
        return sign.replace("!", "@") + (label or names.get(target, target)).removeprefix("@")

    chat = Chat("Slack")
    for message in messages:
        if message.get("bot_id") or message.get("subtype") == "bot_message" or message.get("user") == "USLACKBOT":
            chat.removed[BOT] += 1
        elif _string(message, "subtype") not in _SLACK_OWN:
            chat.removed[SYSTEM] += 1
        else:
            shares = [bool(attached.get("is_share")) for attached in _objects(message.get("attachments"))]
            chat.removed[FORWARD] += any(shares)
            chat.removed[MEDIA] += bool(message.get("files")) or not all(shares)
            user = _string(message, "user")
            text = html.unescape(_SLACK_MARKUP.sub(shown, _SLACK_QUOTE.sub(r"\1 ", _string(message, "text"))))
            sender = names.get(user) or _slack_name(_object(message.get("user_profile")))
            chat.add(conversation, day_of(_string(message, "ts")), sender, text, user)
    return chat


def _discord(messages: list[_Fields], name: str) -> Chat:
    chat = Chat("Discord")
    for message in messages:
        author = _object(message.get("author"))
        if author.get("isBot"):
            chat.removed[BOT] += 1
        elif message.get("type", "Default") not in ("Default", "Reply"):
            chat.removed[SYSTEM] += 1
        else:
            chat.removed[MEDIA] += bool(message.get("attachments"))
            day, text = _string(message, "timestamp")[:10], _string(message, "content")
            chat.add(name, day, _string(author, "name"), text, _string(author, "id"))
    return chat


def _object(value: object) -> _Fields:
    return value if isinstance(value, dict) else {}


def _objects(value: object) -> list[_Fields]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _string(fields: _Fields, key: str) -> str:
    return str(value) if isinstance(value := fields.get(key), str | int | float) else ""
