"""Which parts of a web page are not the writer's, by the roles and names that the page gives them."""

import re
from collections import Counter

from whowrote.formats.documents.markup import Element

_COMMENTS, _QUOTATION = "readers' comments", "quotation"
_ROLES = {
    **dict.fromkeys(["navigation", "menu", "menubar", "search", "toolbar"], "navigation"),
    **dict.fromkeys(["dialog", "alertdialog", "alert"], "notice"),
    "banner": "page header",
    "contentinfo": "page footer",
    "complementary": "sidebar",
    "comment": _COMMENTS,
}
_WORDS = {
    word: what
    for what, words in {
        _COMMENTS: "comment comments commentlist comentarios disqus respond responses replies",
        _QUOTATION: "quote quotebox quoteheader quotetitle quotecontent blockquote",
        "navigation": "nav navbar navigation menu breadcrumb breadcrumbs pagination pager toc",
        "notice": "cookie cookies consent gdpr banner popup modal newsletter subscribe paywall",
        "advertisement": "ad ads advert advertisement promo sponsored",
        "links to share": "share sharing sharedaddy social",
        "sidebar": "sidebar related recommended blogroll",
        "page header": "masthead header",
        "page footer": "footer copyright colophon",
        "signature": "signature",
        "byline": "byline",
    }.items()
    for word in words.split()
}
# As in "has-sidebar", "tag-cookies" and "comments-open", which describe the writer's part.
_STATES = {"has", "with", "no", "is", "tag", "category", "format", "open", "closed", "enabled", "layout", "and", "on"}
_NAME_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+")
_BOXES = {"div", "section", "article", "ul", "ol", "li", "dl", "table", "tr", "td", "form", "p", "fieldset"}
_LETTER = re.compile(r"[^\W\d_]")


class Furniture:
    def __init__(self, root: Element) -> None:
        self._sizes: Counter[Element] = Counter()
        self._unlinked: Counter[Element] = Counter()
        self._links: Counter[Element] = Counter()
        self._holds_main: set[Element] = set()
        self._root = root
        # Children before their parents.
        for element in reversed(list(root.iter())):
            own = "".join([element.text or "", *(child.tail or "" for child in element)])
            letters = 0 if element.tag in ("script", "style") else len(_LETTER.findall(own))
            is_link = element.tag == "a" and element.get("href") is not None
            self._sizes[element] = letters + sum(self._sizes[child] for child in element)
            self._unlinked[element] = 0 if is_link else letters + sum(self._unlinked[child] for child in element)
            self._links[element] = is_link + sum(self._links[child] for child in element)
            if element.tag == "main" or element.get("role") == "main" or not self._holds_main.isdisjoint(element):
                self._holds_main.add(element)

    def kind(self, element: Element) -> str | None:
        if element in self._holds_main:
            return None
        if what := _ROLES.get(element.get("role", "")) or ("notice" if element.tag == "dialog" else None):
            return what
        share = self._sizes[element] / max(1, self._sizes[self._root])
        if element.tag == "blockquote":
            # Old pages indent their whole text with it.
            return _QUOTATION if element.attrib or share < 0.9 else None
        if element.tag not in _BOXES:
            return None
        # A box with most of the page in it is layout, whatever its name, but others' words can outweigh a post.
        if (what := _named(element)) and (share < 0.6 or what in (_COMMENTS, _QUOTATION)):
            return what
        return "navigation" if self._links[element] > 1 and not self._unlinked[element] else None


def _named(element: Element) -> str | None:
    for name in f"{element.get('id', '')} {element.get('class', '')}".split():
        words = [word.lower() for word in _NAME_WORDS.findall(name)]
        if _STATES.isdisjoint(words) and (what := next(filter(None, map(_WORDS.get, words)), None)):
            return what
    return None
