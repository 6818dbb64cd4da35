// Notices when a file of the game is saved, by whatever program.

import { useEffect, useState } from "preact/hooks";
import { ask } from "../connection";

const PAUSE = 500;

/** Changes when one of these files does, or one beside them. */
export function useStamp(names: string[]): string | undefined {
  const [stamp, setStamp] = useState<string>();
  useEffect(() => {
    let wanted = true;
    const watch = async () => {
      while (wanted) {
        const found = document.hidden
          ? undefined
          : await ask<string>("desk/stamp", { names }).catch(() => undefined);
        if (wanted && found) setStamp(found);
        await new Promise((resume) => setTimeout(resume, PAUSE));
      }
    };
    watch();
    return () => {
      wanted = false;
    };
  }, [JSON.stringify(names)]);
  return stamp;
}
