// Traces that are no file of the folder. The browser keeps them, so that a reload loses nothing.

export type Text = { name: string; text: string };

/** No file of the folder begins so. */
const PREFIX = ".trace-";
const known = new Map<string, Text>();

export const isText = (id: string) => id.startsWith(PREFIX);

export function textOf(id: string): Text | null {
  const stored = localStorage.getItem(id) ?? sessionStorage.getItem(id);
  return known.get(id) ?? (stored ? JSON.parse(stored) : null);
}

/** Gives false if the browser has no room. It then lasts only until the page is closed. */
export function store(id: string, text: Text, storage = localStorage): boolean {
  known.set(id, text);
  try {
    storage.setItem(id, JSON.stringify(text));
    return true;
  } catch {
    return false;
  }
}

/** As long as the tab is open, or for good once somebody types in it. Gives its id. */
export function keepText(text: Text): string {
  const id = PREFIX + Date.now().toString(36);
  store(id, text, sessionStorage);
  return id;
}

export function forget(id: string): void {
  known.delete(id);
  for (const storage of [localStorage, sessionStorage]) storage.removeItem(id);
}

/** The ids of those that were typed, the latest first. */
export function drafts(): string[] {
  return Object.keys(localStorage).filter(isText).sort().reverse();
}
