"""Reading role-marked examples as if they were messages, and comparing the commands with their marks.

An example is about no catalogue, so the names that it marks count as found.
"""

import time
from typing import NamedTuple

from storeops.dialogue import commands as c
from storeops.dialogue.frame import Frame
from storeops.dialogue.memory import Memory
from storeops.dialogue.stack import Stack
from storeops.language.mention import Mention
from storeops.language.text import fold
from storeops.sdk.roles import roles_of
from storeops.sdk.utterance import Utterance, choose_among
from storeops.understanding.embedded.lessons import Lessons
from storeops.understanding.examples import ANY_SKILL, REMARK, UNSUPPORTED, parse
from storeops.understanding.finding import nobody_in
from storeops.understanding.interpreter import Hearing
from storeops.understanding.notation import write_command
from tests.stores import DEMO_NOW

OPS = {c.Start: "", c.Set: "", c.Add: "+", c.Remove: "-"}


class Trial(NamedTuple):
    text: str
    wanted: list
    got: list
    confidence: float
    seconds: float

    @property
    def is_right(self):
        return self.wanted == self.got

    @property
    def misleads(self):
        """It acts on a wrong reading, and the user is shown no sign of doubt."""
        acts = [request for request in self.got if request[1] is not None]
        return not self.is_right and bool(acts) and not any("!" in dict.fromkeys(parts) for _, parts in acts)


class NoCatalogue:
    look_ups = ()

    def resolve(self, words, kinds, every=False):
        return None


class Trials:
    def __init__(self, assistant):
        services = assistant._services
        self._skills, self._declined = services.registry.skills, services.registry.declined
        self._interpreter, self._words = services.interpreters.embedded(), services.registry.phrases.words
        self._finder = services.understanding.finder(nobody_in(services.directory, None), DEMO_NOW)
        self._lessons = Lessons({}, services.interpreters._forms, self._finder)

    def of(self, files):
        """`files` gives the texts of each intent's example files. Picks need options, and are left out."""
        for intent, texts in files.items():
            lines = (
                (line for text in texts for line in parse(intent, text)) if intent not in (ANY_SKILL, "pick") else ()
            )
            yield from (self._trial(line) for line in lines if not line[0].is_plain or not line[0].marks)

    def _trial(self, line):
        text, found = "", []
        for example in line:
            for thing in self._lessons.marked(example).uses:
                start, end = thing.start + len(text), thing.end + len(text)
                if thing.is_name or thing.kinds[0] in ("order", "purchase", "approval", "case"):
                    words = example.text[thing.start : thing.end]
                    found.append(Mention(kind=thing.kinds[0], text=words, value=words, start=start, end=end))
            text += example.text + " "
        text = text.rstrip()
        figures = [m for m in self._finder.in_example(text) if not any(m.overlaps(n.start, n.end) for n in found)]
        said = Utterance(text, text, choose_among([*found, *figures]), [*found, *figures], self._words)
        hearing, started = Hearing(said, self._stack(line[0], text), FOCUSED, NoCatalogue()), time.process_time()
        heard = self._interpreter.interpret(hearing)
        seconds = time.process_time() - started
        wanted = [self._wanted(example) for example in line]
        return Trial(text, wanted, self._got(heard.commands, text), heard.by.confidence, seconds)

    def _stack(self, example, text):
        is_steering = example.intent in ("cancel", "hold", "resume", "more")
        if not (is_steering or (example.is_follow_up and example.intent in self._skills)):
            return Stack(self._skills, text)
        skill = self._skills["approval_list" if is_steering else example.intent]
        is_open = skill.change is not None or example.intent in ("cancel", "hold")
        return Stack(self._skills, text, Frame(skill=skill.name, words=""), is_open=is_open)

    def _wanted(self, example):
        if example.intent not in self._skills or example.choices.get("mood") == "negated":
            name = "negation" if example.choices else example.intent
            return "unsupported" if name in (*self._declined, "oos") else name, None
        roles = roles_of(self._skills[example.intent])
        parts = {f"{name}={value}" for name, value in example.choices.items() if name != "each"}
        parts = {"earlier" if ".earlier" in part else part for part in parts}
        things = self._lessons.marked(example).uses
        for mark in example.marks:
            role = roles.named(mark.role) if mark.op not in (REMARK, UNSUPPORTED) else None
            if role and mark.sense == "earlier":
                parts.add("earlier")
            elif role and not any(t.start < mark.end and mark.start < t.end for t in things) and role.part.kinds:
                parts.add("!")
            elif role:
                sense = mark.sense * (mark.sense != "to")
                parts.add(f"{role.part.name}.{sense}@{example.text[mark.start : mark.end]}")
            elif mark.op != REMARK:
                parts.add("!")
        if example.is_follow_up and not parts - {"!"}:
            return "unclear", None
        return example.intent, Parts(parts | ({"follows"} if example.is_follow_up else set()))

    def _got(self, commands, text):
        requests = []
        for command in commands:
            if isinstance(command, c.Filling):
                if isinstance(command, c.Start) or not requests:
                    requests.append((command.skill, Parts()))
                requests[-1][1].update(self._parts_of(command))
            elif isinstance(command, c.Unsupported) and command.qualifies and requests and requests[-1][1] is not None:
                requests[-1][1].add("!")
            else:
                requests.append((write_command(command)["do"], None))
        return requests or [("unclear", None)]

    def _parts_of(self, command):
        yield from ["follows"] if not isinstance(command, c.Start) else ["mood=question"] * command.asks_only
        for name, values in command.given.items():
            for value in values:
                for part, span in ({name: value} if isinstance(value, c.Span) else value).items():
                    if self._skills[command.skill].slots[name].choices:
                        yield f"{name}={span.words}"
                    else:
                        sense = span.sense * (span.sense != "to")
                        yield "earlier" if sense == "earlier" else f"{part}.{sense}@{fold(span.words)}"


class Parts(set):
    """Equal to another if each part has its like there. A span may be a little longer or shorter than its mark."""

    def __eq__(self, other):
        return isinstance(other, set) and _within(self, other) and _within(other, self)


def _within(parts, others):
    def is_like(one, other):
        (role, _, words), (other_role, _, other_words) = one.partition("@"), other.partition("@")
        return role == other_role and (words in other_words or other_words in words)

    return all(any(is_like(part, other) for other in others) for part in parts)


FOCUSED = Memory(focus={"product": [Mention(kind="product", text="", value="")]})
