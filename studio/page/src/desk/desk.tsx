// `#/desk/GAME`: the rules and the tools on one side, and the game on the other.

import "./desk.css";
import { useEffect, useRef, useState } from "preact/hooks";
import { link } from "../address";
import type { Refusal } from "../connection";
import { Errands } from "../errands/panel";
import { say } from "../words";
import { useAnswer, useVisit } from "./asking";
import { Begin, type Beginning } from "./begin";
import { flipped, prepareBench, useBench } from "./bench";
import { Cards, type CardTable } from "./cards";
import type { Spot } from "./editor";
import { languageClient } from "./language";
import { drafted, openFile, saveAll } from "./open_file";
import { Divider, Tabs, useIsNarrow } from "./panes";
import { placesOf } from "./problem";
import { RuleFile } from "./rule_file";
import { useStamp } from "./stamp";
import { Switches } from "./switches";
import { Trial } from "./trial";
import { Turns } from "./turns";

type Contents = {
  title: string;
  /** Messages name a file as `cited`, and the language server by its `uri`. */
  files: { name: string; cited: string; uri: string }[];
  cards: CardTable[];
};

/** A file that has just been begun for an example opens at its end. */
let withExample: string | undefined;

export function Desk({ path }: { path: string[] }) {
  const [game, folder] = [path.join("/"), useAnswer<string>("desk/folder", {}).answer];
  return folder ? <GameDesk key={game} game={game} folder={folder} /> : null;
}

function GameDesk({ game, folder }: { game: string; folder: string }) {
  const [bench, changeBench] = useBench(folder, game);
  const { variant, players, options, house_rules } = bench;
  const rules = { game, variant, players, options, house_rules };
  const [chosenTab, setTab] = useState("rules");
  const [{ name: shown, spot }, setShown] = useState<{ name: string; spot?: Spot }>({
    name: game,
    spot: game === withExample ? { line: Infinity } : undefined,
  });
  const [opened, setOpened] = useState(() => [...new Set([game, ...drafted(folder)])]);
  const [watched, setWatched] = useState([game]);
  const [beginning, setBeginning] = useState<Beginning>();
  const [refusal, setRefusal] = useState<Refusal>();
  const [at, setAt] = useState("");
  const [isNarrow, visit, stamp] = [useIsNarrow(), useVisit(), useStamp(watched)];
  const read = useAnswer<Contents>("desk/files", stamp ? { game, house_rules } : null, stamp);
  const { title = game.split("/").at(-1), files = [], cards = [] } = read.answer ?? {};
  const names = [...new Set([...files.map((one) => one.name), ...opened])];

  useEffect(() => {
    const mentioned = [...cards, ...placesOf(read.refusal)].flatMap(({ file }) => file ?? []);
    setWatched((old) => [...new Set([...old, ...names, ...house_rules, ...mentioned])]);
  }, [read]);
  useEffect(() => {
    languageClient(visit).notification("workspace/didChangeWatchedFiles", { changes: [] });
  }, [stamp]);

  useEffect(() => {
    document.title = `${title} · ruleplay`;
    return () => {
      document.title = "ruleplay";
    };
  }, [title]);

  const show = (name: string, spot?: Spot) => {
    setOpened((old) => [...new Set([...old, name])]);
    setShown({ name, spot });
    setTab("rules");
  };
  const onPlace = (file: string, line: number) => {
    const known = files.find(({ name, cited, uri }) => [name, cited, uri].includes(file));
    if (known || /\.rules$/i.test(file)) show(known?.name ?? file, { line });
    else if (cards.length) setTab("cards");
  };
  const addExample = (example: string) => {
    const file = openFile(folder, game);
    if (file.isShipped) return setBeginning({ sort: "example", base: game, title, example });
    const before = `${file.text.trimEnd()}\n\n`;
    file.change(before + example);
    const [from, to] = [example.indexOf('"') + 1, example.indexOf('":')];
    show(game, { line: before.split("\n").length, from, to });
  };
  // The game in progress goes along, unless the new file could not take its house rules.
  const onBegun = (name: string) => {
    withExample = beginning?.example && name;
    const goesAlong = !house_rules.length || beginning?.sort !== "copy";
    prepareBench(folder, name, goesAlong ? bench : {});
    if (goesAlong) prepareBench(folder, game, { ...bench, table: null });
  };

  const tabs = [
    { name: "rules" },
    ...(isNarrow ? [{ name: "game" }] : []),
    ...(cards.length ? [{ name: "cards" }] : []),
    { name: "switches", count: flipped(rules) },
    { name: "turns" },
    { name: "errands" },
  ];
  const tab = tabs.some(({ name }) => name === chosenTab) ? chosenTab : "rules";
  // Out of sight, the errands need not compile the rules after every pause in typing.
  const errandsStamp = useRef<string>(undefined);
  if (tab === "errands") errandsStamp.current = stamp;
  const panel = (name: string) =>
    ({
      id: `panel-${name}`,
      role: "tabpanel",
      "aria-labelledby": `tab-${name}`,
      hidden: tab !== name,
    }) as const;
  const begins = (sort: "copy" | "house-rule") => (
    <button
      type="button"
      onClick={() => saveAll().then(() => setBeginning({ sort, base: game, title }))}
    >
      {say(`desk/${sort}`)}
    </button>
  );

  return (
    <div class="desk" data-tab={tab}>
      <header class="desk-bar">
        <h1>{title}</h1>
        <Tabs
          tabs={tabs}
          chosen={tab}
          onChoose={(name) => {
            saveAll();
            setTab(name);
          }}
        />
        <div class="desk-actions">
          {begins("copy")}
          {begins("house-rule")}
          <a href={link("new", game, JSON.stringify({ variant, players, options, house_rules }))}>
            {say("desk/playtest")}
          </a>
        </div>
      </header>
      <div class="desk-tools">
        <div class="desk-rules" {...panel("rules")}>
          {names.length > 1 && (
            <nav class="editor-files" aria-label={say("desk/files")}>
              {names.map((name) => (
                <button
                  key={name}
                  type="button"
                  aria-pressed={name === shown}
                  onClick={() => show(name)}
                >
                  {name
                    .split("/")
                    .at(-1)
                    ?.replace(/\.rules$/, "")}
                </button>
              ))}
            </nav>
          )}
          {opened.map((name) => (
            <div key={name} class="desk-file" hidden={name !== shown}>
              <RuleFile
                file={openFile(folder, name)}
                spot={name === shown ? spot : undefined}
                beginnings={name === game && begins("copy")}
                {...{ stamp, onPlace }}
              />
            </div>
          ))}
        </div>
        <div {...panel("cards")}>
          <Cards tables={cards} refusal={read.refusal ?? refusal} onPlace={onPlace} />
        </div>
        <div {...panel("switches")}>
          <Switches
            {...{ game, bench, stamp, onPlace }}
            isShown={tab === "switches"}
            onBench={changeBench}
          />
        </div>
        <div {...panel("turns")}>
          {tab === "turns" && (
            <Turns
              key={bench.table}
              table={bench.table}
              {...{ at, rules }}
              onExample={addExample}
            />
          )}
        </div>
        <div {...panel("errands")}>
          {errandsStamp.current && (
            <Errands
              rules={rules}
              stamp={errandsStamp.current}
              onPlace={onPlace}
              onOpen={(table) => {
                changeBench({ table, borrowed: true });
                if (isNarrow) setTab("game");
              }}
            />
          )}
        </div>
      </div>
      <Divider />
      <div class="desk-game" {...(isNarrow ? panel("game") : {})}>
        <Trial
          {...{ rules, bench, stamp, onPlace }}
          onBench={changeBench}
          onMove={setAt}
          onRefusal={setRefusal}
        />
      </div>
      {beginning && (
        <Begin {...beginning} onBegun={onBegun} onClose={() => setBeginning(undefined)} />
      )}
    </div>
  );
}
