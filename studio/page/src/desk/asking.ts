// Questions to the hub whose answers a screen shows.

import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { ask, type Refusal } from "../connection";

/** Counts the hub's greetings: there is one after a lost connection, and for another language. */
export const Visit = createContext(0);
export const useVisit = () => useContext(Visit);

/** Asks again when anything changes, and keeps the last answer meanwhile and beside a refusal. */
export function useAnswer<Answer>(to: string, args: object | null, ...more: unknown[]) {
  const [state, setState] = useState<{ answer?: Answer; refusal?: Refusal }>({});
  useEffect(() => {
    let wanted = true;
    if (args)
      ask<Answer>(to, args).then(
        (answer) => wanted && setState({ answer }),
        (refusal: Refusal) =>
          wanted && refusal.code !== "offline" && setState((old) => ({ ...old, refusal })),
      );
    return () => {
      wanted = false;
    };
  }, [to, JSON.stringify(args), useVisit(), ...more]);
  return state;
}
