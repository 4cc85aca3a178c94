"""What a turn checked, and how each check came out. It is kept in the turn's record."""


class Checks(dict[str, bool]):
    def note(self, name: str, passed: bool) -> bool:
        self[name] = passed
        return passed
