// The page's phrases. They come from ruleplay's catalogues, under the keys that begin with `studio/`.

/** For each key its wording, or its singular and plural. */
export type Wordings = Record<string, string[]>;

let wordings: Wordings = {};

export function speak(language: string, known: Wordings): void {
  wordings = known;
  document.documentElement.lang = language;
}

/** The fact `count` picks singular or plural. */
export function say(key: string, facts: Record<string, string | number> = {}): string {
  const forms = wordings[`studio/${key}`] ?? [key];
  const wording = forms[facts.count === 1 ? 0 : forms.length - 1] ?? key;
  return wording.replace(/\{(\w+)\}/g, (_, name: string) =>
    (facts[name] ?? "").toLocaleString(document.documentElement.lang),
  );
}
