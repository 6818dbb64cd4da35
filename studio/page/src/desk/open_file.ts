// A rule file that is being edited. It saves itself, but only over the version that it was typed
// over. Until the hub has confirmed that, the browser keeps the text too.

import { ask, on, type Refusal } from "../connection";

type OnDisk = { text: string; version: string | null; uri: string };
/** `sent` may have been saved although no answer came. */
type Draft = { text: string; over: string | null; sent?: string };
type Listener = (isFromDisk: boolean) => void;

const PAUSE_BEFORE_SAVING = 600;
const THIS_PAGE = Math.random().toString(36).slice(2);
const files = new Map<string, OpenFile>();

export class OpenFile {
  text = "";
  /** Empty until it has been read. */
  uri = "";
  isShipped = false;
  /** What somebody else has saved while there was typing here. */
  theirs?: OnDisk;
  /** The file that has the text which gave way. */
  keptAs = "";
  problem = "";
  isOffline = false;
  isKeptByBrowser = true;
  private over: string | null = null;
  private saved: string | undefined = "";
  private sent?: string;
  private timer?: number;
  private queue: Promise<void> = Promise.resolve();
  private readonly listeners = new Set<Listener>();

  /** Each page keeps its draft under `home` and a name of its own. */
  constructor(
    readonly name: string,
    private readonly home: string,
  ) {
    const left = Object.keys(localStorage).find((key) => key.startsWith(home));
    if (left) {
      const draft: Draft = JSON.parse(localStorage.getItem(left) ?? "");
      [this.text, this.over, this.sent] = [draft.text, draft.over, draft.sent];
      this.saved = undefined;
      localStorage.removeItem(left);
      this.keepDraft();
    }
    this.settle();
  }

  get isSaved(): boolean {
    return this.text === this.saved && this.sent === undefined;
  }

  /** Gives the way to stop. */
  watch(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  change(text: string): void {
    this.text = text;
    this.tell();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.settle(), PAUSE_BEFORE_SAVING);
  }

  /** Takes in what is on the disk, or saves what is typed. */
  settle(): Promise<void> {
    return this.inTurn(async () => {
      // A file that has gone is saved again, if there is anything new to save.
      const disk = await ask<OnDisk>("desk/read", { name: this.name }).catch((why) => {
        if (this.isSaved || why.code !== "missing-file") throw why;
      });
      if (disk) this.meet(disk);
      if (this.isSaved || this.theirs) return;
      const { name, text, over } = this;
      this.sent = text;
      this.keepDraft();
      this.over = await ask<string>("desk/save", { name, text, over });
      [this.saved, this.sent] = [text, undefined];
      if (!disk) this.settle();
    });
  }

  /** Ends a conflict. The text that gives way is kept in a file. */
  decide(keepsMine: boolean): Promise<void> {
    this.inTurn(async () => {
      const { name, text, theirs } = this;
      if (!theirs) return;
      this.keptAs = await ask("desk/set-aside", { name, text: keepsMine ? theirs.text : text });
      if (keepsMine) this.buildOn(theirs, theirs.text);
      else if (text === this.text) this.take(theirs);
    });
    return this.settle();
  }

  keepDraft(): void {
    const draft: Draft = { text: this.text, over: this.over, sent: this.sent };
    try {
      if (this.isSaved) localStorage.removeItem(this.home + THIS_PAGE);
      else localStorage.setItem(this.home + THIS_PAGE, JSON.stringify(draft));
      this.isKeptByBrowser = true;
    } catch {
      this.isKeptByBrowser = false; // Its storage is full.
    }
  }

  private meet(disk: OnDisk): void {
    [this.uri, this.isShipped] = [disk.uri, disk.version === null];
    const ours = [this.text, this.sent, this.saved].find((one) => one?.normalize() === disk.text);
    if (ours !== undefined) this.buildOn(disk, ours);
    else if (disk.version !== null && disk.version === this.over)
      this.buildOn(disk, this.saved ?? disk.text);
    else if (this.isSaved) this.take(disk);
    else this.theirs = disk;
  }

  private buildOn(disk: OnDisk, saved: string): void {
    [this.over, this.saved, this.sent, this.theirs] = [disk.version, saved, undefined, undefined];
  }

  private take(disk: OnDisk): void {
    this.buildOn(disk, disk.text);
    this.text = disk.text;
    this.tell(true);
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    this.queue = this.queue
      .then(work)
      .then(
        () => undefined,
        (why: Refusal) => why,
      )
      .then((why) => {
        [this.problem, this.isOffline] = [why?.message ?? "", why?.code === "offline"];
        this.tell();
      });
    return this.queue;
  }

  private tell(isFromDisk = false): void {
    this.keepDraft();
    for (const listener of [...this.listeners]) listener(isFromDisk);
  }
}

/** It stays open, and goes on saving, when the desk is left. */
export function openFile(folder: string, name: string): OpenFile {
  const home = `draft ${JSON.stringify([folder, name])} `;
  const file = files.get(home) ?? new OpenFile(name, home);
  files.set(home, file);
  return file;
}

/** The files for which an earlier page has left a draft. */
export function drafted(folder: string): string[] {
  const homes = Object.keys(localStorage).flatMap((key) => key.match(/^draft (.*) /)?.[1] ?? []);
  return homes
    .map((home) => JSON.parse(home))
    .flatMap(([its, name]) => (its === folder ? name : []));
}

export async function saveAll(): Promise<void> {
  await Promise.all([...files.values()].map((file) => file.isSaved || file.settle()));
}

on("open", () => setTimeout(saveAll)); // After the greeting, which has the key.
addEventListener("beforeunload", (event) => {
  for (const file of files.values()) {
    file.keepDraft(); // Another page may have taken it over.
    if (!file.isKeptByBrowser) event.preventDefault();
  }
});
