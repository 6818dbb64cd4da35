// The parts of a result, as `errands/blocks.py` sends them.

import "./blocks.css";
import { createContext } from "preact";
import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import { ask, type Refusal } from "../connection";
import { say } from "../words";

type Place = { file: string; line: number; text: string; label: string };
export type FileBlock = {
  kind: "file";
  title: string;
  name: string;
  type: string;
  content: string;
};
export type Problem = {
  kind: "problem";
  severity: "error" | "warning";
  title: string;
  message: string;
  because: string;
  help: string;
  places: Place[];
  /** The games that show it, each with its last roll, deal or decision. */
  games: { trace: string; last: string }[];
};
export type Block =
  | { kind: "verdict"; text: string; good: boolean | null }
  | { kind: "note"; text: string }
  | { kind: "list"; items: string[]; ranked: boolean }
  | { kind: "table"; parts: string[][][] }
  | { kind: "bars"; title: string; rows: [label: string, share: number, text: string][] }
  | { kind: "tiles"; tiles: [label: string, value: string][] }
  | { kind: "places"; places: Place[] }
  | { kind: "folded"; title: string; blocks: Block[] }
  | { kind: "house-rule"; stem: string; text: string }
  | FileBlock
  | Problem;

/** Where the buttons of a result lead. */
export const Ways = createContext<{
  /** Null if that file cannot be shown. */
  toPlace: (file: string, line: number) => (() => void) | null;
  toTable?: (trace: string) => Promise<void>;
  toReplay?: (trace: string) => void;
}>({ toPlace: () => null });

export function Blocks({ blocks }: { blocks: Block[] }) {
  return (
    <div class="e-blocks">
      {blocks.map((block, at) => block && <BlockView key={at} block={block} />)}
    </div>
  );
}

export function signOf(good: boolean | null): string {
  return good === null ? "●" : good ? "✓" : "✕";
}

function BlockView({ block }: { block: Block }) {
  switch (block.kind) {
    case "verdict":
      return (
        <p class="e-verdict" data-good={String(block.good)}>
          <span aria-hidden="true">{signOf(block.good)}</span> {block.text}
        </p>
      );
    case "note":
      return <p class="e-note">{block.text}</p>;
    case "list": {
      const items = block.items.map((text, at) => <li key={at}>{text}</li>);
      return block.ranked ? <ol class="e-ranked">{items}</ol> : <ul class="e-list">{items}</ul>;
    }
    case "table":
      return <Figures parts={block.parts} />;
    case "bars":
      return (
        <table class="e-bars">
          <caption>{block.title}</caption>
          {block.rows.map(([label, share, text], at) => (
            <tr key={at}>
              <th scope="row">{label}</th>
              <td>
                <i style={{ width: `${100 * share}%` }} />
              </td>
              <td>{text}</td>
            </tr>
          ))}
        </table>
      );
    case "tiles":
      return (
        <dl class="e-tiles">
          {block.tiles.map(([label, value], at) => (
            <div key={at}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      );
    case "places":
      return <Places places={block.places} />;
    case "folded":
      return (
        <details class="e-folded">
          <summary>{block.title}</summary>
          <Blocks blocks={block.blocks} />
        </details>
      );
    case "house-rule":
      return <HouseRule key={block.text} stem={block.stem} text={block.text} />;
    case "file":
      return <FileView file={block} />;
    case "problem":
      return <ProblemView problem={block} />;
    default:
      return null;
  }
}

function Figures({ parts }: { parts: string[][][] }) {
  return (
    <div class="e-table" tabindex={0}>
      <table>
        {parts.map(([heads = [], ...rows], part) => (
          <tbody key={part}>
            <tr>
              {heads.map((head, at) =>
                head ? (
                  <th key={at} scope="col">
                    {head}
                  </th>
                ) : (
                  <td key={at} />
                ),
              )}
            </tr>
            {rows.map(([name, ...cells], row) => (
              <tr key={row}>
                <th scope="row">{name}</th>
                {cells.map((cell, at) => (
                  <td key={at}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        ))}
      </table>
    </div>
  );
}

function Places({ places }: { places: Place[] }) {
  const { toPlace } = useContext(Ways);
  return (
    <ul class="e-places">
      {places.map(({ file, line, text, label }, at) => {
        const [go, where] = [toPlace(file, line), `${file.split("/").at(-1)}:${line}`];
        return (
          <li key={at}>
            {go ? (
              <button type="button" onClick={go}>
                {where}
              </button>
            ) : (
              <cite>{where}</cite>
            )}{" "}
            {label}
            {text && <code>{text.trim()}</code>}
          </li>
        );
      })}
    </ul>
  );
}

/** Runs what a button asks of the hub, and keeps its refusal. */
export function useAttempt() {
  const [state, setState] = useState({ isBusy: false, refusal: "" });
  const attempt = async (work: () => Promise<unknown> | undefined) => {
    if (state.isBusy) return;
    setState({ isBusy: true, refusal: "" });
    try {
      await work();
      setState({ isBusy: false, refusal: "" });
    } catch (why) {
      setState({ isBusy: false, refusal: (why as Refusal).message || say("frame/lost") });
    }
  };
  const alert = state.refusal && (
    <p role="alert" class="e-refusal">
      {state.refusal}
    </p>
  );
  return { attempt, alert, isBusy: state.isBusy };
}

function ProblemView({ problem }: { problem: Problem }) {
  const { severity, title, message, because, help, places, games } = problem;
  const { toTable, toReplay } = useContext(Ways);
  const { attempt, alert } = useAttempt();
  return (
    <article class="e-problem" data-severity={severity}>
      <h4>
        <span aria-hidden="true">{severity === "error" ? "✕" : "!"}</span> <span>{title}</span>
      </h4>
      <p>{message}</p>
      <Places places={places} />
      {because && <p class="e-because">{because}</p>}
      {help && <p class="e-note">{help}</p>}
      {games.map(({ trace, last }, at) => (
        <p key={at} class="e-actions">
          {last && (
            <span class="e-last">
              {games[1] && `${say(at ? "errands/other-game" : "errands/one-game")} `}
              {say("errands/last-input")} <code>{last}</code>
            </span>
          )}
          <button type="button" class="primary" onClick={() => attempt(() => toTable?.(trace))}>
            {say("errands/to-table")}
          </button>
          <button type="button" onClick={() => toReplay?.(trace)}>
            {say("errands/to-replay")}
          </button>
        </p>
      ))}
      {alert}
    </article>
  );
}

function HouseRule({ stem, text }: { stem: string; text: string }) {
  const [name, setName] = useState("");
  const { attempt, alert } = useAttempt();
  const keep = () => attempt(() => ask<string>("errands/keep", { stem, text }).then(setName));
  return (
    <div class="e-actions">
      <button type="button" class="primary" aria-disabled={!!name} onClick={() => name || keep()}>
        {say("errands/keep")}
      </button>
      <span role="status">{name && say("errands/kept", { file: name })}</span>
      {alert}
    </div>
  );
}

export function addressOf({ content, type }: FileBlock): string {
  const bytes = Uint8Array.from(atob(content), (one) => one.charCodeAt(0));
  return URL.createObjectURL(new Blob([bytes], { type }));
}

function FileView({ file }: { file: FileBlock }) {
  const { title, name } = file;
  const address = useMemo(() => addressOf(file), [file.content]);
  useEffect(() => () => URL.revokeObjectURL(address), [address]);
  const suffix = name.split(".").at(-1);
  return (
    <div class="e-file">
      <span aria-hidden="true">{suffix}</span>
      <p>
        <b>{title}</b> <small>{name}</small>
      </p>
      {suffix !== "csv" && (
        <a
          href={address}
          target="_blank"
          aria-label={`${say("errands/open")}: ${title}`}
          rel="noopener"
        >
          {say("errands/open")}
        </a>
      )}
      <a href={address} download={name} aria-label={`${say("errands/download")}: ${title}`}>
        {say("errands/download")}
      </a>
    </div>
  );
}
