"""What a note must come to, worked out from who saw what and not from writers or times.

Each edit adds a word of its own to the text that its tab shows, and may delete the first word.
"""


class Edits:
    def __init__(self):
        self._ancestors = {}  # For each edit's word, the words of all the edits behind it.

    def edit(self, shown, deleting):
        words = list(dict.fromkeys(shown.split()))
        own = f"w{len(self._ancestors)}."
        self._ancestors[own] = set(words).union(*(self._ancestors[word] for word in words))
        return " ".join([*words[deleting:], own])

    def is_behind(self, text, others):
        """Whether any of the other texts was made from this one."""
        return any(text.split()[-1] in self._ancestors[other.split()[-1]] for other in others)

    def check(self, stored, result):
        standing = [text for text in stored if not self.is_behind(text, stored)]
        wanted, found = set(" ".join(standing).split()), set(result.split())
        assert wanted <= found, "a text was overwritten"
        assert found <= wanted, "a replaced text came back"
