"""Checks that recording-format.md is enough to write a recording. ORRERY_PROGRAM is the path of the program."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

HEADER = b"\x89ORRERY\r\n\x1a\n" + struct.pack("<IB", 2, 0)
TYPE, BEGIN_FRAME, ROWS, REMOVE, DESTROY, END_SYSTEM, END_FRAME, END = 2, 4, 5, 6, 7, 9, 10, 15
NAME, PARENT, POSITION, HEALTH, UNIT, SCORE = 1, 2, 3, 4, 5, 300  # 300 takes two bytes.
HERO, SWORD, ORC, BAT = 1, 2, 3, 1 << 32 | 3  # The bat reuses the orc's slot.
MOTTO = "Héros ⚔ " * 20  # Its length takes two bytes, and differs from its count of characters.
UNIT_FIELDS = [
    {"name": "motto", "type": "string"},
    {"name": "bag", "type": "list", "of": "u16"},
    {"name": "mood", "type": "enum", "values": ["calm", "angry"]},
    {"name": "target", "type": "entity"},
]


def n(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + n(number >> 7)


def text(string):
    return n(len(string.encode())) + string.encode()


def u64(number):
    return struct.pack("<Q", number)


def message(tag, payload=b""):
    return n(tag) + n(len(payload)) + payload


def declare(number, role, name, **keys):
    return message(TYPE, n(number) + n(role) + text(json.dumps({"name": name, **keys})))


def rows(number, values):
    return message(ROWS, n(number) + b"".join(u64(entity) + value for entity, value in values.items()))


def unit(motto, bag, mood, target):
    return text(motto) + n(len(bag)) + struct.pack(f"<{len(bag)}HiQ", *bag, mood, target)


def play():
    """Yields the messages of five frames. Like a simple engine, it sends rows whether or not they have changed."""
    x, hp = 0.0, {HERO: 10, ORC: 6}

    def health():
        return rows(HEALTH, {entity: struct.pack("<i", value) for entity, value in hp.items()})

    for number, name in (NAME, "orrery.Name"), (PARENT, "orrery.Parent"), (POSITION, "Position"):
        yield declare(number, 3, name)
    yield declare(HEALTH, 0, "Health", fields=[{"name": "hp", "type": "i32"}])
    yield declare(UNIT, 0, "Unit", fields=UNIT_FIELDS)
    yield declare(SCORE, 1, "Score", fields=[{"name": "kills", "type": "u64"}])
    yield rows(NAME, {HERO: text("hero"), SWORD: text("sword"), ORC: text("orc")})
    yield rows(PARENT, {SWORD: u64(HERO)})
    yield rows(POSITION, {HERO: struct.pack("<ff", x, -2)})
    yield rows(UNIT, {HERO: unit(MOTTO, [7, 300], 1, ORC), SWORD: unit("sharp", [], 0, 0)})
    yield rows(SCORE, {0: u64(0)})
    yield health()
    for frame in range(1, 6):
        if frame == 5:  # A cheat from the console, which counts as part of the frame before.
            hp[HERO] = 99
            yield health()
        yield message(BEGIN_FRAME, n(frame))

        x += 1.5
        yield rows(POSITION, {HERO: struct.pack("<ff", x, -2)})
        yield message(END_SYSTEM, text("Move"))

        if ORC in hp:
            hp[ORC] -= 3
        yield health()
        yield message(END_SYSTEM, text("Fight"))

        if frame == 3:
            hp[HERO] -= 25  # The planted bug: the potion's sign is wrong.
            yield message(REMOVE, n(UNIT) + u64(SWORD))
        yield health()
        yield message(END_SYSTEM, text("Potion"))

        if hp.get(ORC) == 0:
            del hp[ORC]
            yield message(DESTROY, u64(ORC))
            yield rows(SCORE, {0: u64(1)})
        yield message(END_SYSTEM, text("Reap"))

        if frame == 4:
            hp[BAT] = 2
        yield health()
        yield message(END_SYSTEM, text("Spawn"))
        yield message(END_FRAME)
    yield message(END)


GAME = list(play())
HERO_HP = [(3, "Potion", 10, -15), (4, "user", -15, 99)]
HERO_X = [(frame, "Move", 1.5 * (frame - 1), 1.5 * frame) for frame in range(1, 6)]


class RecordingTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "plain.orrery"
        self.write(GAME)

    def write(self, messages):
        self.file.write_bytes(HEADER + b"".join(messages))

    def orrery(self, command, *arguments, status=0, complaint=r"\A\Z"):
        line = [os.environ["ORRERY_PROGRAM"], command, self.file, *arguments, "--json"]
        done = subprocess.run(line, capture_output=True, encoding="utf-8", timeout=60, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertRegex(done.stderr, complaint)
        return json.loads(done.stdout or "null")

    def blame(self, entity, field, **expected):
        changes = self.orrery("blame", entity, field, **expected)["changes"]
        return [(change["frame"], change["system"], change["old"], change["new"]) for change in changes]

    def test_blame_finds_the_bug_and_spares_systems_a_change_between_frames(self):
        self.assertEqual(self.blame("hero", "Position.x"), HERO_X)
        self.assertEqual(self.blame("hero", "Health.hp"), HERO_HP)

    def test_values_come_back(self):
        hero, sword = self.orrery("query", "Unit", "--frames", "1")
        self.assertEqual([hero[key] for key in ("id", "name", "parent")], ["1", "hero", None])
        self.assertEqual([sword[key] for key in ("id", "name", "parent")], ["2", "sword", "1"])
        self.assertEqual(hero["components"]["Position"], {"x": 1.5, "y": -2})
        self.assertEqual(hero["components"]["Unit"], {"motto": MOTTO, "bag": [7, 300], "mood": "angry", "target": "3"})
        self.assertEqual(sword["components"], {"Unit": {"motto": "sharp", "bag": [], "mood": "calm", "target": None}})

    def test_a_resource_comes_back(self):
        # A query's JSON shows no resources, but its condition can test one.
        self.assertEqual(self.orrery("query", "Unit, Score($) where Score.kills == 1", "--count", "--frames", "1"), 0)
        self.assertEqual(self.orrery("query", "Unit, Score($) where Score.kills == 1", "--count", "--frames", "2"), 2)
        self.assertEqual(self.blame("null", "Score.kills"), [(2, "Reap", 0, 1)])

    def test_remove_destroy_and_a_spawn_in_the_same_slot(self):
        self.assertEqual(self.blame("sword", "Unit.motto"), [(3, "Potion", "sharp", None)])
        self.assertEqual(self.blame("3", "Health.hp"), [(1, "Fight", 6, 3), (2, "Fight", 3, 0), (2, "Reap", 0, None)])
        self.assertEqual(self.blame("3v1", "Health.hp"), [(4, "Spawn", None, 2)])
        entities = [(entity["id"], entity["name"]) for entity in self.orrery("query", "")]
        self.assertEqual(entities, [("1", "hero"), ("2", "sword"), ("3v1", None)])

    def test_changes_just_before_the_end_are_kept(self):
        self.write([*GAME[:-1], rows(HEALTH, {HERO: struct.pack("<i", 1)}), GAME[-1]])
        self.assertEqual(self.blame("hero", "Health.hp"), [*HERO_HP, (5, "user", 99, 1)])

    def test_unknown_messages_are_skipped(self):
        # Its payload would end the recording if it were read as a message.
        self.write(message(1000, message(END)) + known for known in GAME)
        self.assertEqual(self.blame("hero", "Health.hp"), HERO_HP)

    def test_a_file_cut_short_opens_to_its_last_whole_moment(self):
        # Potion's rows are whole, but the message that ends their moment is not.
        potion = GAME.index(message(END_SYSTEM, text("Potion")), GAME.index(message(BEGIN_FRAME, n(3))))
        self.write([*GAME[:potion], GAME[potion][:-1]])
        self.assertEqual(self.blame("hero", "Position.x", complaint="cut short.* frame 3"), HERO_X[:3])
        self.assertEqual(self.orrery("query", "Position", complaint="cut short")[0]["components"]["Health"], {"hp": 10})

    def test_a_wrong_message_is_an_error_at_its_byte(self):
        at = GAME.index(message(BEGIN_FRAME, n(3)))
        self.write([*GAME[:at], rows(77, {HERO: b""}), *GAME[at:]])
        complaint = rf"error: .* byte {len(HEADER + b''.join(GAME[:at]))}\b.*no type has the number 77"
        self.assertEqual(self.blame("hero", "Position.x", status=2, complaint=complaint), HERO_X[:2])

    def test_the_packed_form_has_the_same_blame(self):
        self.orrery("convert", self.folder / "packed.orrery")
        self.file = self.folder / "packed.orrery"
        self.assertEqual(self.file.read_bytes()[:20], HEADER[:-1] + b"\x01OKEY")
        self.test_blame_finds_the_bug_and_spares_systems_a_change_between_frames()
        self.test_remove_destroy_and_a_spawn_in_the_same_slot()

    def test_a_clip_has_the_same_blame_for_its_frames(self):
        self.orrery("clip", self.folder / "clip.orrery", "--from", "2", "--to", "3")
        self.file = self.folder / "clip.orrery"
        self.assertEqual(self.blame("hero", "Position.x"), HERO_X[1:3])
        self.assertEqual(self.blame("hero", "Health.hp"), HERO_HP[:1])


if __name__ == "__main__":
    unittest.main()
