// The one line to the hub. It opens again by itself when it is lost.

/** A refusal, worded for people. `diagnostics` are as in the commands' JSON. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly code: string,
    readonly diagnostics: unknown[] = [],
  ) {
    super(message);
  }
}

type Listener = (data: never) => void;
type Waiting = { resolve: (result: never) => void; reject: (why: Refusal) => void };

/** In milliseconds. The server sends a pulse three times as often. */
const LONGEST_SILENCE = 12_000;

const listeners = new Map<string, Set<Listener>>();
const waiting = new Map<number, Waiting>();
let socket: WebSocket | undefined;
let asked = 0;

/** Asks the hub. Rejects with the code "offline" if the answer may have been lost. */
export function ask<Result>(to: string, args: object = {}): Promise<Result> {
  return new Promise((resolve, reject) => {
    if (socket?.readyState !== WebSocket.OPEN) return reject(new Refusal("", "offline"));
    waiting.set(++asked, { resolve, reject });
    socket.send(JSON.stringify({ id: asked, to, args }));
  });
}

/** Hears the hub's events, and "open" and "closed" of the line. Gives the way to stop. */
export function on<Data>(event: string, listener: (data: Data) => void): () => void {
  listeners.set(event, (listeners.get(event) ?? new Set()).add(listener));
  return () => listeners.get(event)?.delete(listener);
}

function tell(event: string, data?: unknown): void {
  for (const listener of [...(listeners.get(event) ?? [])]) listener(data as never);
}

export function connect(delay = 250): void {
  const line = new WebSocket(`${location.origin.replace("http", "ws")}/messages`);
  socket = line;
  let heard = Date.now();
  // By the clock, since a sleeping phone's timers stand still.
  const watch = setInterval(() => Date.now() - heard > LONGEST_SILENCE && lose(), 1000);
  function lose() {
    clearInterval(watch);
    line.onopen = line.onmessage = line.onclose = null;
    line.close();
    for (const one of waiting.values()) one.reject(new Refusal("", "offline"));
    waiting.clear();
    tell("closed");
    setTimeout(() => connect(Math.min(2 * delay, 3000)), delay);
  }
  line.onopen = () => {
    delay = 250;
    tell("open");
  };
  line.onmessage = ({ data }) => {
    heard = Date.now();
    const { id, result, error, event, ...rest } = JSON.parse(data);
    if (event) return tell(event, rest.data);
    if (error) waiting.get(id)?.reject(new Refusal(error.message, error.code, error.diagnostics));
    else waiting.get(id)?.resolve(result as never);
    waiting.delete(id);
  };
  line.onclose = lose;
}
