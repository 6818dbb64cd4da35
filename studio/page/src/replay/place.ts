// Keeps the place in the address, so that a reload or a link comes back to it.

import { useEffect } from "preact/hooks";

// Browsers refuse a page that changes its address many times a second.
const SETTLING_MS = 120;

export function useAddress(fragment: string): void {
  useEffect(() => {
    const before = location.hash;
    const keep = () => location.hash === before && history.replaceState(null, "", fragment);
    const timer = setTimeout(keep, SETTLING_MS);
    return () => clearTimeout(timer);
  }, [fragment]);
}

export function stepIn(text = ""): number | null {
  return /^\d+$/.test(text) ? Number(text) : null;
}
