// The first screen: your own games and the shipped ones.

import "./gallery.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { link } from "../address";
import { ask, type Refusal } from "../connection";
import { TableList } from "../play/table_list";
import { say } from "../words";
import { useAnswer, useVisit } from "./asking";
import { Begin, type Beginning } from "./begin";

type Entry = {
  name: string;
  title: string;
  about: string;
  players?: string;
  group?: string;
  base?: string | null;
  broken?: boolean;
};

type Group = { title: string; games: Entry[] };

/** Pictures are asked for one at a time, so that a click never waits behind many. */
let drawing: Promise<unknown> = Promise.resolve();

function Picture({ game }: { game: Entry }) {
  const box = useRef<HTMLDivElement>(null);
  const [svg, setSvg] = useState("");
  const [isBroken, setBroken] = useState(game.broken);
  useEffect(() => {
    let wanted = !game.broken;
    const watcher = new IntersectionObserver((seen) => {
      if (!seen.some((one) => one.isIntersecting)) return;
      watcher.disconnect();
      drawing = drawing
        .then(async () => wanted && setSvg(await ask<string>("desk/picture", { game: game.name })))
        .catch((why: Refusal) => setBroken(why.code !== "offline"));
    });
    if (box.current) watcher.observe(box.current);
    return () => {
      wanted = false;
      watcher.disconnect();
    };
  }, [game.name, useVisit()]);
  return (
    <div ref={box} class="gallery-picture" data-group={game.group}>
      {isBroken && <span>{say("gallery/broken")}</span>}
      {svg && <img alt="" src={`data:image/svg+xml,${encodeURIComponent(svg)}`} />}
    </div>
  );
}

function Shelf({ games, onBegin }: { games: Entry[]; onBegin: (what: Beginning) => void }) {
  return (
    <ul class="gallery-shelf">
      {games.map((game) => {
        const from = { base: game.name, title: game.title };
        return (
          <li key={game.name}>
            <Picture game={game} />
            <h3>
              <a href={link("desk", game.name)}>{game.title}</a>
            </h3>
            <small>
              {game.base ? say("gallery/house-rule-for", { title: game.base }) : game.players}
            </small>
            {/\.rules$/i.test(game.name) && (
              <small title={game.name}>{game.name.split("/").at(-1)}</small>
            )}
            <p>{game.about}</p>
            {!game.broken && (
              <footer>
                <a href={link("new", game.name)}>{say("gallery/play")}</a>
                <button type="button" onClick={() => onBegin({ sort: "copy", ...from })}>
                  {say("gallery/copy")}
                </button>
                <button type="button" onClick={() => onBegin({ sort: "house-rule", ...from })}>
                  {say("gallery/house-rule")}
                </button>
              </footer>
            )}
          </li>
        );
      })}
    </ul>
  );
}

export function Gallery() {
  const own = useAnswer<{ folder: string; games: Entry[] }>("desk/own", {}).answer;
  const groups = useAnswer<Group[]>("desk/shipped", {}).answer;
  const [beginning, setBeginning] = useState<Beginning>();
  const [sought, setSought] = useState("");
  const fits = (game: Entry) =>
    `${game.title} ${game.name} ${game.about}`.toLowerCase().includes(sought.trim().toLowerCase());
  const shelf = ({ title, games }: Group) =>
    games.some(fits) && (
      <section key={title}>
        <h2 class="gallery-group">{title}</h2>
        <Shelf games={games.filter(fits)} onBegin={setBeginning} />
      </section>
    );
  const [mine, shipped] = [own && shelf({ ...own, title: say("gallery/own") }), groups?.map(shelf)];
  return (
    <div class="gallery">
      <header>
        <div>
          <h1>{say("gallery/heading")}</h1>
          <p class="gallery-about">{own && say("gallery/about", { folder: own.folder })}</p>
        </div>
        <input
          type="search"
          placeholder={say("gallery/search")}
          aria-label={say("gallery/search")}
          onInput={(event) => setSought(event.currentTarget.value)}
        />
        <button type="button" class="primary" onClick={() => setBeginning({ sort: "game" })}>
          {say("gallery/new")}
        </button>
      </header>
      {mine}
      {!sought && <TableList />}
      {shipped}
      <p role="status">
        {shipped ? !mine && !shipped.some(Boolean) && say("gallery/none") : say("gallery/loading")}
      </p>
      {beginning && <Begin {...beginning} onClose={() => setBeginning(undefined)} />}
    </div>
  );
}
