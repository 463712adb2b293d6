"""The profile of a chat: an answer for each sender, and none for the whole."""

from collections.abc import Callable, Iterable, Mapping

from whowrote.analysis.answers import Profile, ProfileResponse, SenderProfile, abstention
from whowrote.text.text import text_sha256


def profile_senders(
    texts: Mapping[str, str], answer: Callable[[str], Profile], traits: Iterable[str], about: str, removed: list[str]
) -> ProfileResponse:
    """`about` says who is in the chat."""
    senders = [
        SenderProfile.model_construct(sender=name, text=text, **dict(answer(text))) for name, text in texts.items()
    ]
    declined = abstention("several_writers", f"This is {about}. Each has an answer of their own, in `senders`.")
    return ProfileResponse.model_construct(
        language=None,
        register_=None,
        words=sum(sender.words for sender in senders),
        text_sha256=text_sha256("\n".join(sorted(texts.values()))),
        predictions=dict.fromkeys(traits, declined),
        removed=removed,
        senders=senders,
    )
