// Steps through the films that render/replay/frames.py writes. Text only ever enters the page as
// textContent, or as a copy of markup that the template has escaped.
"use strict";

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const fragments = byId("fragments").children;
const slider = byId("slider");
const lastStep = Number(slider.max);
const calm = matchMedia("(prefers-reduced-motion: reduce)");
const PAUSE = 900;
const HOP = 130;
const LONGEST_MOVE = 1500;

function element(tag, style, text) {
  return Object.assign(document.createElement(tag), { className: style, textContent: text });
}

function pairs(flat) {
  return Array.from({ length: flat.length / 2 }, (_, at) => [flat[2 * at], flat[2 * at + 1]]);
}

function reasonOf(line) {
  return data.reasons[line?.dataset.reason ?? 0];
}

class Course {
  constructor(root, film) {
    this.root = root;
    this.stands = film.stands;
    this.items = root.querySelector(".trace").children;
    this.at = 0;
    this.targets = new Map();
    this.originals = new Map();
    for (const target of root.querySelectorAll("[data-target]")) {
      this.targets.set(Number(target.dataset.target), target);
      this.originals.set(target, target.cloneNode(true));
    }
    // Each change remembers what it replaces, so that the film also runs backwards.
    const contents = new Map();
    this.frames = film.frames.map(([turn, seat, flat, ...ways]) => {
      const changes = pairs(flat).map(([target, now]) => {
        const before = contents.get(target);
        contents.set(target, now);
        return { target, before, now };
      });
      return { turn, seat, changes, ways: new Map(ways.map(([t, ...way]) => [t, pairs(way)])) };
    });
  }

  get frame() {
    return this.frames[this.at];
  }

  // Gives how long the pieces will be moving.
  show(step, speed) {
    const from = this.at;
    const to = Math.min(step, this.frames.length - 1);
    const wanted = new Map();
    this.items[from].removeAttribute("aria-current");
    while (this.at < to) {
      for (const { target, now } of this.frames[++this.at].changes) wanted.set(target, now);
    }
    while (this.at > to) {
      for (const { target, before } of this.frames[this.at--].changes) wanted.set(target, before);
    }
    const moving = Math.abs(to - from) === 1 && !calm.matches;
    let longest = 0;
    for (const [number, content] of wanted) {
      const target = this.targets.get(number);
      if (target.dataset.piece === undefined) {
        this.fill(target, content);
      } else {
        const way = (to > from && this.frame.ways.get(number)) || [];
        longest = Math.max(longest, this.place(target, this.stands[content], moving && way, speed));
      }
    }
    this.stress();
    this.tell();
    return longest;
  }

  fill(target, content) {
    let source = content === undefined ? this.originals.get(target) : fragments[content].content;
    if (content !== undefined && target instanceof SVGElement) source = source.firstChild;
    target.replaceChildren(...source.cloneNode(true).childNodes);
  }

  place(piece, stand, way, speed) {
    const start = piece.dataset.field !== undefined && piece.transform.baseVal.consolidate().matrix;
    const first = start && [start.e, start.f, start.a];
    piece.getAnimations().forEach((animation) => animation.cancel());
    if (!stand) {
      delete piece.dataset.field;
      return 0;
    }
    const [field, x, y, scale] = stand;
    piece.dataset.field = field;
    piece.setAttribute("transform", `translate(${x},${y}) scale(${scale})`);
    if (!way || !first) return 0;
    const stops = [first, ...way.slice(1, -1), [x, y, scale]];
    const duration = Math.min(LONGEST_MOVE, 170 + HOP * stops.length) / speed;
    piece.animate(
      stops.map(([x, y, scale = 1]) => ({ transform: `translate(${x}px,${y}px) scale(${scale})` })),
      { duration, easing: "ease-in-out" },
    );
    return duration;
  }

  // Marks whose turn it is, and what this step changed.
  stress() {
    const { seat, changes, ways } = this.frame;
    for (const panel of this.root.querySelectorAll("[data-seat]")) {
      panel.classList.toggle("active", Number(panel.dataset.seat) === seat);
    }
    this.root.querySelectorAll(".fresh").forEach((cell) => cell.classList.remove("fresh"));
    for (const { target } of this.at ? changes : []) {
      this.targets.get(target).closest(".cell")?.classList.add("fresh");
    }
    const trails = this.root.querySelector(".trails");
    trails?.replaceChildren(
      ...[...ways.values()].map((way) => {
        const trail = document.createElementNS(trails.namespaceURI, "path");
        trail.setAttribute("class", "trail");
        trail.setAttribute("d", `M${way.join(" ")}`);
        return trail;
      }),
    );
    this.follow([...ways.values()].at(-1)?.at(-1));
  }

  // Keeps a point in sight while the board is zoomed.
  follow(point) {
    const board = this.root.querySelector(".zoomed .board");
    if (!board || !point) return;
    const { x, y, width } = board.firstElementChild.viewBox.baseVal;
    const scale = board.scrollWidth / width;
    board.scrollTo({
      left: (point[0] - x) * scale - board.clientWidth / 2,
      top: (point[1] - y) * scale - board.clientHeight / 2,
      behavior: calm.matches ? "auto" : "smooth",
    });
  }

  // The lines of this step, each run of them followed by the sentence of its rule.
  tell() {
    const item = this.items[this.at];
    const lines = [...item.children];
    const now = this.root.querySelector(".now");
    now.replaceChildren();
    lines.forEach((line, at) => {
      now.append(line.cloneNode(true));
      const [sentence, place] = reasonOf(line);
      if (sentence && sentence !== reasonOf(lines[at + 1])[0]) {
        now.appendChild(element("p", "reason", `${sentence} `)).append(element("cite", "", place));
      }
    });
    now.scrollTop = 0;
    item.setAttribute("aria-current", "step");
    const trace = item.parentElement;
    trace.scrollTop = item.offsetTop - trace.clientHeight / 3;
  }

  get lines() {
    return [...this.root.querySelectorAll(".now > :not(.reason)")];
  }
}

const courses = [...document.querySelectorAll(".course")].map(
  (root, at) => new Course(root, data.films[at]),
);
let step = 0;
let timer = null;

function speed() {
  return Number(byId("speed").value);
}

function markDifferences() {
  const parted = data.parting !== null && step >= data.parting;
  document.body.classList.toggle("parted", parted);
  for (const [one, other] of parted ? [courses, [...courses].reverse()] : []) {
    const theirs = new Set(other.lines.map((line) => line.textContent));
    one.lines.forEach((line) => line.classList.toggle("differs", !theirs.has(line.textContent)));
  }
}

function go(wanted) {
  step = Math.max(0, Math.min(lastStep, wanted));
  const moving = Math.max(...courses.map((course) => course.show(step, speed())));
  const turn = Math.max(...courses.map((course) => course.frame.turn));
  slider.value = step;
  byId("counter").value = `${turn ? `<replay/turn>` : "<replay/set-up>"} · <replay/step>`;
  byId("first").disabled = byId("back").disabled = step === 0;
  byId("last").disabled = byId("forward").disabled = step === lastStep;
  // Some browsers send no keys at all while a disabled button has the focus.
  if (document.activeElement.disabled) document.activeElement.blur();
  markDifferences();
  return moving;
}

function pause() {
  clearTimeout(timer);
  timer = null;
  byId("play").setAttribute("aria-pressed", false);
}

function playOn() {
  const moving = go(step === lastStep ? 0 : step + 1);
  timer = setTimeout(playOn, moving + PAUSE / speed());
  byId("play").setAttribute("aria-pressed", true);
  if (step === lastStep) pause();
}

function jump(wanted) {
  pause();
  go(wanted);
}

// The first step of the next turn; or of this one, or the one before if it has only just begun.
function turnStart(direction) {
  const { frames } = courses.reduce((a, b) => (b.frames.length > a.frames.length ? b : a));
  let at = step + direction;
  while (at > 0 && at < lastStep && frames[at].turn === frames[at - 1].turn) at += direction;
  return at;
}

const actions = {
  first: () => jump(0),
  back: () => jump(step - 1),
  play: () => (timer === null ? playOn() : pause()),
  forward: () => jump(step + 1),
  last: () => jump(lastStep),
  parting: () => jump(data.parting),
  zoom: () => {
    byId("zoom").setAttribute("aria-pressed", document.body.classList.toggle("zoomed"));
    courses.forEach((course) => course.stress());
  },
};
const keys = {
  Home: actions.first,
  ArrowLeft: actions.back,
  " ": actions.play,
  ArrowRight: actions.forward,
  End: actions.last,
  ArrowUp: () => jump(turnStart(-1)),
  ArrowDown: () => jump(turnStart(1)),
};

for (const [id, action] of Object.entries(actions)) byId(id)?.addEventListener("click", action);
slider.addEventListener("input", () => jump(Number(slider.value)));
document.addEventListener("keydown", (event) => {
  const taken = event.target.matches(event.key === " " ? "button, summary, select" : "select");
  if (!keys[event.key] || taken || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});
for (const course of courses) {
  course.root.querySelector(".trace").addEventListener("click", (event) => {
    const item = event.target.closest("li");
    if (item && getSelection().isCollapsed) jump([...course.items].indexOf(item));
  });
}
pause();
go(data.parting ?? 0);
