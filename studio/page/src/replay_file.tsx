// The player inside the one file that `replay --html` writes.

import "./theme.css";
import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Film } from "./replay/film";
import { stepIn, useAddress } from "./replay/place";
import { Player } from "./replay/player";
import { speak, type Wordings } from "./words";

function Page({ film }: { film: Film }) {
  const addressed = () => stepIn(location.hash.slice(1));
  const [step, setStep] = useState(addressed);
  useEffect(() => addEventListener("hashchange", () => setStep(addressed())), []);
  useAddress(`#${step ?? ""}`);
  return <Player film={film} step={step} onStep={setStep} />;
}

const { film, wordings }: { film: Film; wordings: Wordings } = JSON.parse(
  document.getElementById("data")?.textContent ?? "",
);
speak(document.documentElement.lang, wordings);
render(<Page film={film} />, document.querySelector("main") as Element);
