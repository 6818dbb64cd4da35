// Each browser remembers its language.

import { say } from "../words";

const LANGUAGES = { en: "English", de: "Deutsch" };

/** Until one is picked, the desk speaks as the command does, and a phone as its owner. */
export function chosenLanguage(key: string): string | null {
  const own = navigator.languages.map((one) => one.slice(0, 2)).find((one) => one in LANGUAGES);
  const isSeat = key.includes(".");
  return localStorage.getItem("language") ?? (isSeat ? own : null) ?? null;
}

export function LanguageSwitch() {
  return (
    <select
      class="language"
      aria-label={say("play/language")}
      value={document.documentElement.lang}
      onChange={({ currentTarget }) => {
        localStorage.setItem("language", currentTarget.value);
        location.reload();
      }}
    >
      {Object.entries(LANGUAGES).map(([code, name]) => (
        <option key={code} value={code} lang={code}>
          {name}
        </option>
      ))}
    </select>
  );
}
