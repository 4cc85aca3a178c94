"""What holds of any commands applied to any conversation."""

from copy import deepcopy
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from storeops.dialogue import commands as c
from storeops.dialogue.frame import Frame
from storeops.dialogue.reading import Move
from storeops.dialogue.reducer import apply
from storeops.dialogue.stack import MOST_PARKED, Stack
from storeops.language.mention import Candidate, Mention, record
from tests.toolshed import SKILLS

IDS = {"tool": ["HAM", "LAD", "RAK"], "room": ["attic", "yard"], "number": ["1", "2", "5"], "store": ["S"]}
USED = ["tool_count", "tool_lend", "tool_move", "tool_scrap"]
THOROUGH = settings(max_examples=300)


def values(slot):
    if slot.fields:
        fields = {name: values(field) for name, field in slot.fields.items()}
        return st.fixed_dictionaries({}, optional=fields).filter(bool).map(record)
    known = [Mention(kind=slot.kind, text=id_, value=id_) for id_ in IDS[slot.kind]]
    candidates = tuple(Candidate(value=id_, label=id_) for id_ in IDS[slot.kind])
    return st.sampled_from([*known, Mention(kind=slot.kind, text="which", candidates=candidates)])


def slots_of(skill):
    fillable = {name: slot for name, slot in SKILLS[skill].slots.items() if slot.kind in IDS}
    held = {name: st.lists(values(slot), min_size=1, max_size=2 if slot.many else 1) for name, slot in fillable.items()}
    return st.fixed_dictionaries({}, optional=held)


FILLED = st.one_of(st.tuples(st.just(skill), slots_of(skill)) for skill in USED)


def filling(*kinds):
    return st.builds(lambda kind, filled: kind(filled[0], slots=filled[1]), st.sampled_from(kinds), FILLED)


STARTS = filling(c.Start)
ASIDES = st.sampled_from([c.Chat("greeting"), c.Chat("thanks"), c.Hold(), c.More(), c.Unsupported("fly")])
COMMANDS = st.one_of(
    filling(c.Start, c.Set, c.Add, c.Remove),
    filling(c.Set, c.Add),
    ASIDES,
    st.sampled_from([c.Cancel(), c.Resume(), c.Resume(1), c.Pick((0,)), c.Pick(which="all"), c.Pick((9,))]),
    st.just(c.Unsupported("at noon", qualifies=True)),
    st.builds(c.Clarify, st.tuples(STARTS, STARTS)),
)
MESSAGES = st.lists(COMMANDS, max_size=4)


@st.composite
def stacks(draw):
    """Each frame's words are a tag, which every frame that grows from it keeps."""

    def frame(tag):
        skill, slots = draw(FILLED)
        return Frame(skill=skill, words=f"<{tag}>", slots=slots)

    stack = Stack(SKILLS, "now")
    stack = replace(stack, parked=tuple(filter(stack.is_change, map(frame, range(draw(st.integers(0, 3)))))))
    state = draw(st.sampled_from(["new", "rivals", "open", "asked", "ended", "settled"]))
    if state in ("new", "rivals"):
        return replace(stack, rivals=(frame("a"), frame("b")) if state == "rivals" else ())
    last = frame("last")
    last = last.changed(settled_in="turn") if state == "settled" and stack.is_change(last) else last
    asked = next(iter(SKILLS[last.skill].slots)) if state == "asked" else ""
    return replace(stack, last=last, is_open=state in ("open", "asked"), asked=asked)


def contents(stack):
    return vars(stack) | {"skills": None}


@given(stacks(), MESSAGES)
def test_it_is_pure(stack, commands):
    before = deepcopy([contents(stack), commands])
    assert apply(stack, commands) == apply(stack, commands)
    assert [contents(stack), commands] == before


@THOROUGH
@given(stacks(), MESSAGES)
def test_at_most_one_change_is_due_after_the_questions_and_the_stack_stays_short(stack, commands):
    after = apply(stack, commands)
    assert not any(map(after.is_change, after.due[:-1]))
    assert len(after.parked) <= MOST_PARKED
    assert not (after.due and after.is_open)
    assert not any(frame.settled_in for frame in (*after.due, *after.parked))
    assert after.due or after.move is not Move.REQUEST


@THOROUGH
@given(stacks(), MESSAGES)
def test_a_waiting_change_is_in_just_one_place_afterwards(stack, commands):
    after = apply(stack, commands)
    everywhere = [*after.due, *after.parked, *after.dropped, *[after.last] * after.is_open]
    for frame in filter(stack.is_change, [*[stack.last] * stack.is_open, *stack.parked]):
        assert sum(frame.words in each.words for each in everywhere) == 1


@given(stacks(), st.lists(STARTS, max_size=7))
def test_every_new_request_is_due_parked_or_dropped_in_the_order_asked(stack, starts):
    after = apply(stack, [replace(start, words=str(at)) for at, start in enumerate(starts)])
    kept = [frame for frame in (*after.due, *after.parked, *after.dropped) if frame.words.isdigit()]
    in_order = sorted(range(len(starts)), key=lambda at: SKILLS[starts[at].skill].change is not None)
    assert [int(frame.words) for frame in kept] == in_order


@given(stacks(), st.lists(ASIDES | STARTS.filter(lambda start: start.skill == "tool_count"), max_size=3))
def test_a_question_or_an_aside_drops_nothing(stack, commands):
    assert apply(stack, commands).dropped == ()


@given(stacks(), st.data())
def test_set_changes_only_what_it_names(stack, data):
    if stack.last and (named := data.draw(slots_of(stack.last.skill))):
        [frame] = apply(stack, [c.Set(stack.last.skill, slots=named)]).due
        unnamed = {name: held for name, held in stack.last.slots.items() if name not in named}
        assert {name: held for name, held in frame.slots.items() if name not in named} == unnamed
        assert all(frame.slots[name] for name in named)
        assert frame.corrects == stack.last.settled_in


@given(st.permutations(IDS["tool"]), st.sampled_from(IDS["tool"]), st.sampled_from([c.Set, c.Add, c.Remove]))
def test_a_command_about_one_line_leaves_the_others(tools, meant, kind):
    def line(tool, count):
        parts = {"tool": ("tool", tool), "count": ("number", count)}
        return record({name: Mention(kind=of, text=value, value=value) for name, (of, value) in parts.items()})

    last = Frame(skill="tool_lend", words="lend", slots={"lines": [line(tool, "5") for tool in tools]})
    [frame] = apply(Stack(SKILLS, "now", last, True), [kind("tool_lend", slots={"lines": [line(meant, "2")]})]).due
    changed = {c.Set: "2", c.Add: "7", c.Remove: "3"}[kind]
    lines = [(each.fields["tool"].value, each.fields["count"].value) for each in frame.slots["lines"]]
    assert lines == [(tool, changed if tool == meant else "5") for tool in tools]


@given(stacks(), STARTS, st.lists(filling(c.Set, c.Add), max_size=3))
def test_words_that_cannot_be_applied_outlast_the_rest_of_their_message(stack, start, later):
    after = apply(stack, [replace(start, words="<new>"), c.Unsupported("at noon", qualifies=True), *later])
    [frame] = (each for each in (*after.due, *after.parked) if "<new>" in each.words)
    assert [mention.text for mention in frame.unused] == ["at noon"]


@given(stacks(), MESSAGES)
def test_readings_that_are_offered_are_never_run_unpicked(stack, commands):
    after = apply(stack, commands)
    assert after.due or not after.rivals or after.move not in (Move.REQUEST, Move.HOLD)
