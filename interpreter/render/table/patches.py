"""The difference between two scenes. `patched` in the page's scene.ts applies it."""

from ruleplay.render.table.things import Json


def patch(old: Json, new: Json) -> Json:
    """None if they are equal. `[value]` replaces, `[]` deletes, and an object has a patch for each
    key or index that differs."""
    if old is new or (old == new and type(old) is type(new)):
        return None
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    elif not (isinstance(old, dict) and isinstance(new, dict)):
        return [new]
    found = {key: patch(old[key], value) if key in old else [value] for key, value in new.items()}
    found |= {key: [] for key in old if key not in new}
    return {str(key): one for key, one in found.items() if one is not None}
